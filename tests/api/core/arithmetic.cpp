// Elementwise rules: broadcasting, scalars, destinations and the edges of integer arithmetic.

#include <cfenv>
#include <cfloat>
#include <cmath>
#include <vector>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "tests/support/layouts.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

TEST_CASE("operands broadcast against each other") {
  const Array column = upload<int>({10, 20}, {2, 1});
  const Array row = upload<int>({1, 2, 3});
  CHECK(holds<int>(column + row, {11, 12, 13, 21, 22, 23}, {2, 3}));
  CHECK(holds<int>(row[1] - row, {1, 0, -1}));
  CHECK(holds_one(row[1] * row[2], 6));
  CHECK(holds<int>(empty<int>(device(), {0, 3}) + 1, {}, {0, 3}));
  CHECK(holds<int>(row[{0, 0}] + column, {}, {2, 0}));
}

TEST_CASE("operands of any layouts add up") {
  const Shape shape = GENERATE(Shape{130, 67}, Shape{3, 34, 35});
  const auto a = noise<float>(size_of(shape), 1);
  const auto b = noise<float>(size_of(shape), 2);
  const auto expected = tabulate<float>(size_of(shape), [&](auto i) { return a[i] + b[i]; });
  for (const Layout first : k_layouts) {
    for (const Layout second : {Layout::row_major, Layout::stepped, Layout::column_major}) {
      CAPTURE(shape, first, second);
      const LaidOut x(first, a, shape);
      const LaidOut y(second, b, shape);
      CHECK(holds(x.view() + y.view(), expected, shape));
      x.view() += y.view();
      CHECK(holds(x.view(), expected, shape));
      CHECK(x.gaps_are_intact());
    }
  }
}

TEST_CASE("integer division rounds down and never traps") {
  const Array a = upload<int>({INT32_MIN, 7, -7, 7});
  const Array b = upload<int>({-1, 0, 2, -2});
  CHECK(holds<int>(floor_divide(a, b), {INT32_MIN, 0, -4, -4}));
  CHECK(holds<int>(a % b, {0, 0, 1, -1}));
}

TEST_CASE("shifts past the width give 0 or the sign") {
  const Array counts = upload<int>({31, 32, 33, -1});
  CHECK(holds<int>(5 << counts, {INT32_MIN, 0, 0, 0}));
  CHECK(holds<int>(-5 >> counts, {-1, -1, -1, -1}));
}

TEST_CASE("an integer to a negative power is 0 but for bases 1 and -1") {
  CHECK(holds<int>(pow(upload<int>({2, 0, 1, -1, -1}), upload<int>({-1, -1, -3, -3, -4})),
                   {0, 0, 1, -1, 1}));
}

TEST_CASE("mixed signs compare by value") {
  const Array four = upload<std::uint8_t>({4});
  CHECK(holds<bool>(upload<std::uint64_t>({4}) > upload<std::int64_t>({-2}), {true}));
  CHECK(holds<bool>(four < 1000, {true}));
  CHECK(holds<bool>(four > -1, {true}));
  CHECK(holds<bool>(four == 260, {false}));
  CHECK(fails([&] { return four + 1000; }, {"1000", "uint8"}));
}

TEST_CASE("only the kind of a weak scalar counts in promotion") {
  const Array bytes = upload<std::int8_t>({100});
  const Array floats = upload<float>({1});
  CHECK(holds<std::int8_t>(bytes + 100, {-56}));
  CHECK(holds<std::int8_t>(bytes + std::uint64_t{1}, {101}));
  CHECK(holds<std::int8_t>(bytes + true, {101}));
  CHECK(holds<double>(bytes + 0.5F, {100.5}));
  CHECK(holds<float>(floats * 0.1, {0.1F}));
  CHECK(holds<std::int64_t>(upload<bool>({true}) + 1, {2}));
  CHECK(holds<int>(bytes + scalar(100), {200}));
  CHECK(holds<double>(floats * scalar(0.1), {0.1}));
}

TEST_CASE("C++ numbers arrive exactly") {
  const Array zero = zeros<std::int64_t>(device(), {});
  for (const std::int64_t value : {INT64_MIN, INT64_MAX, (std::int64_t{1} << 53) + 1}) {
    CHECK(holds_one(zero + value, value));
  }
  CHECK(holds_one(zero.reinterpret<std::uint64_t>() + UINT64_MAX, UINT64_MAX));
  CHECK(fails([&] { return zero + UINT64_MAX; }, {"18446744073709551615", "int64"}));
  for (const double value : {0.1, -0.0, DBL_MAX, DBL_TRUE_MIN}) {
    CHECK(holds_one(ones<double>(device(), {}) * value, value));
  }
}

TEST_CASE("a new scalar value or shape compiles nothing", "[gpu]") {
  const Stream stream = Stream::create(device());
  stream.set_fusion_flags(WEFT_FUSION_OFF);
  const Array x = ones<float>(stream, 4096);
  const Expr line("a*x + b", {"a", "x", "b"});
  const auto modules = [] {
    return kernel_cache_stats().compiled + kernel_cache_stats().read_from_disk;
  };
  CHECK(line(2, x * 0.5, 0.25)[0].item<float>() == 1.25);
  const std::uint64_t warm = modules();
  CHECK(warm > 0);
  for (int i = 3; i < 20; ++i) {
    CHECK(line(i, x[Slice::from(64 * i)] * (i + 0.5), -0.75)[0].item<float>() ==
          (i * (i + 0.5)) - 0.75);
  }
  CHECK(modules() == warm);
}

TEST_CASE("any nonzero byte is true") {
  const Array flags = upload<std::uint8_t>({0, 2, 255}).reinterpret<bool>();
  CHECK(holds_one<std::int64_t>(sum(flags), 2));
  CHECK(holds<int>(flags.cast<int>(), {0, 1, 1}));
  CHECK(holds<bool>(flags == true, {false, true, true}));
  CHECK(holds<bool>(flags & upload<bool>({true}), {false, true, true}));
  CHECK(holds<bool>(~flags, {true, false, false}));
  CHECK(flags.to_vector<bool>() == std::vector{false, true, true});
}

TEST_CASE("a destination takes a result of the same kind") {
  const Array a = upload<int>({100, 200});
  const Array narrow = empty<std::int8_t>(device(), 2);
  const Array wide = empty<double>(device(), {2, 2});
  add_into(a, 1, narrow);
  CHECK(holds<std::int8_t>(narrow, {101, -55}));
  floor_divide_into(a, 3, wide);
  CHECK(holds<double>(wide, {33, 66, 33, 66}, {2, 2}));
  multiply_into(2, 3.5, wide);
  CHECK(holds<double>(wide, {7, 7, 7, 7}, {2, 2}));
  CHECK(fails([&] { a /= 2; }, {"float64", "int32"}));
  CHECK(fails([&] { negative_into(a, a.reinterpret<unsigned>()); }, {"int32", "uint32"}));
  CHECK(fails([&] { negative_into(wide, wide[0]); }, {"(2, 2)", "(2,)"}));
}

TEST_CASE("where chooses by any nonzero condition") {
  const Array condition = upload<float>({0, 0.5, NAN, -0.0});
  const Array x = upload<std::int16_t>({1, 2, 3, 4});
  CHECK(holds<std::int16_t>(where(condition, x, -1), {-1, 2, 3, -1}));
  CHECK(holds<double>(where(x > 2, 1, 0.5), {0.5, 0.5, 1, 1}));
  where_into(x % 2, 0, x, x);
  CHECK(holds<std::int16_t>(x, {0, 2, 0, 4}));
}

TEST_CASE("clip takes either bound or both") {
  const Array x = upload<float>({-2, 0.5, NAN, 9});
  CHECK(holds<float>(clip(x, 0, 1), {0, 0.5, NAN, 1}));
  CHECK(holds<float>(clip(x, 0, {}), {0, 0.5, NAN, 9}));
  CHECK(holds<float>(clip(x, {}, x[1]), {-2, 0.5, NAN, 0.5}));
  CHECK(holds<float>(clip(x, {}, {}), {-2, 0.5, NAN, 9}));
  CHECK(holds<float>(clip(x, 3, 1), {1, 1, NAN, 1}));

  const Array bytes = upload<std::uint8_t>({0, 7, 255});
  CHECK(holds<std::uint8_t>(clip(bytes, -5, 1000), {0, 7, 255}));
  clip_into(bytes, 1, 200, bytes);
  CHECK(holds<std::uint8_t>(bytes, {1, 7, 200}));
}

TEST_CASE("tiny values are not flushed to zero") {
  CHECK(holds<float>(upload<float>({FLT_MIN}) / 4, {FLT_MIN / 4}));
  CHECK(holds<double>(upload<float>({FLT_TRUE_MIN}).cast<double>(), {FLT_TRUE_MIN}));
}

TEST_CASE("the caller's floating-point mode changes no result, and is left as it was") {
  const std::int64_t size = GENERATE(3, 1 << 20);
  const Array tiny = full<float>(device(), size, FLT_MIN);
  const Array one = ones<float>(device(), size);
  const Array four = one * 4;
  const Array zero = one * 0;
  std::fenv_t usual;
  std::fegetenv(&usual);
  std::fesetround(FE_UPWARD);
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
  feenableexcept(FE_DIVBYZERO);
#endif
  const Array quarter = tiny / four;
  const Array rounded = one + tiny;
  const Array infinite = one / zero;
  volatile float own_sum = 1;
  own_sum = own_sum + FLT_MIN;
  std::fesetenv(&usual);

  CHECK(own_sum > 1);
  CHECK(holds(quarter, std::vector<float>(size, FLT_MIN / 4)));
  CHECK(same(rounded, one));
  CHECK(holds(infinite, std::vector<float>(size, INFINITY)));
}

}  // namespace weft::test
