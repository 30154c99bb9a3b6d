// The expected texts are those of NumPy 2.4, except for bfloat16, which it lacks.

#include <limits>
#include <string>
#include <vector>

#include "tests/support/test.hpp"

namespace weft::test {
namespace {

const double k_inf = std::numeric_limits<double>::infinity();
const double k_nan = std::numeric_limits<double>::quiet_NaN();

std::string text(const std::vector<double>& values, DType dtype = DType::float64,
                 const FormatOptions& options = {}) {
  return to_string(upload(values).cast(dtype), options);
}

std::string alone(double value, DType dtype = DType::float64) {
  return to_string(upload<double>({value}, {}).cast(dtype));
}

Array counted(const Shape& shape) {
  return upload(counting<int>(size_of(shape)), shape);
}

}  // namespace

TEST_CASE("integers and bools print aligned") {
  CHECK(text({1, -20, 300}, DType::int16) == "[  1 -20 300]");
  CHECK(text({-128, 65}, DType::int8) == "[-128   65]");
  CHECK(to_string(upload<std::uint64_t>({18446744073709551615U})) == "[18446744073709551615]");
  CHECK(to_string(upload<std::int64_t>({std::numeric_limits<std::int64_t>::min()})) ==
        "[-9223372036854775808]");
  CHECK(text({1, 1}, DType::boolean) == "[ True  True]");
  CHECK(to_string(upload<std::uint8_t>({0, 2}).reinterpret(DType::boolean)) == "[False  True]");
}

TEST_CASE("floats print with their points aligned") {
  CHECK(to_string(upload<double>({1.5, -2.25, 100, 0.125}, {2, 2})) ==
        "[[  1.5    -2.25 ]\n"
        " [100.      0.125]]");
  CHECK(text({-0.0, 0, 1}) == "[-0.  0.  1.]");
  CHECK(text({1.0 / 3, 2.0 / 3}) == "[0.33333333 0.66666667]");
  CHECK(text({9.9999999999, 1}) == "[10.  1.]");
  CHECK(text({1.0 / 3, 0.1}, DType::float32) == "[0.33333334 0.1       ]");
  CHECK(text({0.1, 3.14159, 2}, DType::float16) == "[0.1  3.14 2.  ]");
  CHECK(text({0.1, 3.14159, 2}, DType::bfloat16) == "[0.1  3.14 2.  ]");
}

TEST_CASE("NaN and infinities print in the width of the other elements") {
  CHECK(text({1, k_nan, -k_inf}) == "[  1.  nan -inf]");
  CHECK(text({-k_nan, k_inf}) == "[nan inf]");
  CHECK(text({1e-5, k_nan, -k_inf}) == "[1.e-05    nan   -inf]");
}

TEST_CASE("large, small and far-apart floats print with exponents") {
  CHECK(text({1, 1000}) == "[   1. 1000.]");
  CHECK(text({1, 1001}) == "[1.000e+00 1.001e+03]");
  CHECK(text({1e-4, 0.01}, DType::float32) == "[0.0001 0.01  ]");
  CHECK(text({9e-5, 0.01}) == "[9.e-05 1.e-02]");
  CHECK(text({99999999}) == "[99999999.]");
  CHECK(text({1e8}) == "[1.e+08]");
  CHECK(text({999999}, DType::float32) == "[999999.]");
  CHECK(text({1e6}, DType::float32) == "[1.e+06]");
  CHECK(text({1e-100, -1.5e3, 0}) == "[ 1.0e-100 -1.5e+003  0.0e+000]");
  CHECK(text({9.9999999999e99, 1}) == "[1.e+100 1.e+000]");
  CHECK(text({0.1, 1e-5, 1.0 / 3}, DType::float32) ==
        "[1.0000000e-01 9.9999997e-06 3.3333334e-01]");
  CHECK(text({65504, 6e-8}, DType::float16) == "[6.55e+04 5.96e-08]");
}

TEST_CASE("a single value prints as a Python number") {
  CHECK(alone(3) == "3.0");
  CHECK(alone(-0.0) == "-0.0");
  CHECK(alone(1.0 / 3) == "0.3333333333333333");
  CHECK(alone(1e15) == "1000000000000000.0");
  CHECK(alone(1e16) == "1e+16");
  CHECK(alone(5e-324) == "5e-324");
  CHECK(alone(-k_inf) == "-inf");
  CHECK(alone(1e-4) == "0.0001");
  CHECK(alone(1e-4, DType::float32) == "1e-04");
  CHECK(alone(1.5e6, DType::float32) == "1.5e+06");
  CHECK(alone(0x1p-6, DType::float16) == "0.01563");
  CHECK(alone(0x1p-7, DType::float16) == "0.007812");
  CHECK(alone(1, DType::boolean) == "True");
  CHECK(to_string(scalar(-7)) == "-7");
  CHECK(to_string(weak_scalar(0.1)) == "0.1");
}

TEST_CASE("every 16-bit float prints with digits that read back", "[cpu]") {
  const DType dtype = GENERATE(DType::float16, DType::bfloat16);
  const Array all = upload(counting<std::uint16_t>(65536)).reinterpret(dtype);
  const auto read =
      tabulate<double>(65536, [&](std::int64_t i) { return std::stod(to_string(all[i])); });
  // Widened, so that any NaN matches any other.
  CHECK(same(upload(read).cast(dtype).cast<float>(), all.cast<float>()));
}

TEST_CASE("an empty array prints as two brackets") {
  CHECK(to_string(zeros<float>(device(), 0)) == "[]");
  CHECK(to_string(zeros<int>(device(), {4, 0, 2})) == "[]");
}

TEST_CASE("long rows wrap, and outer axes are set apart by blank lines") {
  CHECK(to_string(counted({2, 30})) ==
        "[[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n"
        "  24 25 26 27 28 29]\n"
        " [30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53\n"
        "  54 55 56 57 58 59]]");
  CHECK(text({0.125, 0.5, 1}, DType::float64, FormatOptions().line_width(13)) ==
        "[0.125 0.5\n 1.   ]");
  CHECK(to_string(counted({2, 2, 3})) ==
        "[[[ 0  1  2]\n  [ 3  4  5]]\n\n [[ 6  7  8]\n  [ 9 10 11]]]");
}

TEST_CASE("a large array is summarised") {
  CHECK(to_string(counted(1000)).find("...") == std::string::npos);
  CHECK(to_string(counted(1001)) == "[   0    1    2 ...  998  999 1000]");
  CHECK(to_string(counted({40, 50}).transpose()[Slice::every(-1)]) ==
        "[[  49   99  149 ... 1899 1949 1999]\n"
        " [  48   98  148 ... 1898 1948 1998]\n"
        " [  47   97  147 ... 1897 1947 1997]\n"
        " ...\n"
        " [   2   52  102 ... 1852 1902 1952]\n"
        " [   1   51  101 ... 1851 1901 1951]\n"
        " [   0   50  100 ... 1850 1900 1950]]");

  std::vector<double> ones(2000, 1);
  ones[1000] = 1e30;  // Hidden, and so with no say in the notation.
  CHECK(text(ones) == "[1. 1. 1. ... 1. 1. 1.]");
}

TEST_CASE("printing fetches only the elements shown") {
  const Array seven = upload<int>({7});
  CHECK(to_string(seven.broadcast_to(std::int64_t{1} << 50)) == "[7 7 7 ... 7 7 7]");

  std::vector<int> shape(32, 1);
  shape.back() = 2000;
  CHECK(to_string(counted(shape), FormatOptions().line_width(200)) ==
        std::string(32, '[') + "   0    1    2 ... 1997 1998 1999" + std::string(32, ']'));
  CHECK(fails([&] { return to_string(seven.broadcast_to(std::vector<int>(32, 2))); },
              {"4294967296 elements", "limit"}));
}

TEST_CASE("print options are NumPy's") {
  CHECK(text({3.14159, 2.5, 0.125}, DType::float64, FormatOptions().precision(2)) ==
        "[3.14 2.5  0.12]");
  CHECK(text({1234.5678, 0.001}, DType::float64, FormatOptions().precision(3)) ==
        "[1.235e+03 1.000e-03]");
  CHECK(text({3.6, 2.5, 0.125}, DType::float64, FormatOptions().precision(0)) == "[4. 2. 0.]");
  CHECK(text({1634.5, 0.001}, DType::float64, FormatOptions().precision(0)) == "[2.e+03 1.e-03]");
  CHECK(to_string(counted(10), FormatOptions().threshold(5).edge_items(2)) == "[0 1 ... 8 9]");
  CHECK(to_string(counted(10), FormatOptions().line_width(12)) == "[0 1 2 3 4\n 5 6 7 8 9]");
  CHECK(to_string(counted(3), FormatOptions().line_width(1)) == "[0\n 1\n 2]");
  CHECK(to_string(counted({3, 3, 3}), FormatOptions().threshold(5).edge_items(1)) ==
        "[[[ 0 ...  2]\n  ...\n  [ 6 ...  8]]\n\n ...\n\n [[18 ... 20]\n  ...\n  [24 ... 26]]]");

  const std::int64_t most = std::numeric_limits<std::int64_t>::max();
  CHECK(text({0.1, 1.0 / 3}, DType::float64,
             FormatOptions().precision(most).threshold(1).edge_items(most).line_width(most)) ==
        "[0.1                0.3333333333333333]");
}

TEST_CASE("negative print options are refused") {
  const auto refused = [](const FormatOptions& options, const std::string& field) {
    return fails([&] { return to_string(scalar(1), options); }, {"WeftArray_Format", field, "-2"});
  };
  CHECK(refused(FormatOptions().precision(-2), "precision"));
  CHECK(refused(FormatOptions().threshold(-2), "threshold"));
  CHECK(refused(FormatOptions().edge_items(-2), "edge_items"));
  CHECK(refused(FormatOptions().line_width(-2), "line_width"));
}

}  // namespace weft::test
