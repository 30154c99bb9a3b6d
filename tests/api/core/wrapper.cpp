// The C++ wrapper's own rules: ownership, conversions and lists.

#include <array>
#include <cmath>
#include <sstream>
#include <type_traits>
#include <utility>
#include <vector>

#include "tests/support/test.hpp"

namespace weft::test {

namespace {

template <class... Classes>
constexpr bool k_are_single_pointers =
    ((sizeof(Classes) == sizeof(void*) && std::is_nothrow_move_constructible_v<Classes>) && ...);

static_assert(k_are_single_pointers<Array, Device, Event, Expr, Graph, Stream, Text>);

// These would compile to something other than what they seem to say.
static_assert(!std::is_constructible_v<bool, Array>, "if (a == b)");
static_assert(!std::is_assignable_v<Array, Array>, "x[0] = y");
static_assert(!std::is_convertible_v<long double, Operand>, "a number that would be rounded");
static_assert(!std::is_convertible_v<double, Shape>, "a fractional extent");
static_assert(!std::is_assignable_v<decltype(Shape()[0]), int>, "x.shape()[0] = 1");

static_assert(dtype_of<bool>() == DType::boolean);
static_assert(dtype_of<const long long>() == DType::int64);
static_assert(dtype_of<unsigned short>() == DType::uint16);
static_assert(dtype_of<float16>() == DType::float16);
static_assert(dtype_of<bfloat16>() == DType::bfloat16);

/** Makes an array that tells when its last reference has gone. */
class Watcher {
 public:
  Array make() {
    return wrap(Device::cpu(), &value_, 1, {}, [this] { ++deletions_; });
  }

  [[nodiscard]] int deletions() const {
    Device::cpu().synchronize();
    return deletions_;
  }

 private:
  int value_ = 0;
  int deletions_ = 0;
};

struct Half {
  std::uint16_t bits;
};

template <class Value>
std::string printed(const Value& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

}  // namespace
}  // namespace weft::test

template <>
struct weft::DTypeOf<weft::test::Half> : DTypeConstant<DType::float16> {};

namespace weft::test {

TEST_CASE_METHOD(Watcher, "a copy retains and a move steals") {
  std::array<Array, 3> handles{make()};
  const WeftArray* raw = handles[0].get();
  handles[1] = handles[0];
  handles[2] = std::move(handles[0]);
  CHECK(handles[0].get() == nullptr);
  CHECK(handles[1].get() == raw);
  CHECK(handles[2].get() == raw);

  handles[1] = Array();
  Array& alias = handles[2];
  handles[2] = alias;
  handles[2] = std::move(alias);
  CHECK(deletions() == 0);
  handles[2].reset();
  CHECK(deletions() == 1);
}

TEST_CASE_METHOD(Watcher, "references cross to C and back") {
  Array owner = make();
  const WeftArray* raw = owner.release();
  CHECK_FALSE(owner.has_value());
  CHECK(Array::retain(raw).size() == 1);
  CHECK(deletions() == 0);
  CHECK(Array::adopt(raw).size() == 1);
  CHECK(deletions() == 1);
}

TEST_CASE("an empty handle has no facts and refuses work") {
  const Array none;
  const Array x = upload<int>({1});
  CHECK(none.nbytes() == 0);
  CHECK(none.shape().empty());
  CHECK(Device().name().empty());
  CHECK(Text().str().empty());
  CHECK(fails([&] { return x + none; }, {"NULL"}));
  CHECK(fails([&] { return none.to_vector<int>(); }, {"NULL"}));
  CHECK(fails([&] { return zeros<int>(Device(), 1); }, {"NULL"}));
  // In these places the C function would take NULL for "none".
  CHECK(fails([&] { return clip(x, none, 1); }, {"empty handle"}));
  CHECK(fails([&] { return linear_scan_from(none, x, x); }, {"empty handle"}));
  CHECK(fails([&] { return Access(x, AccessMode::read, Stream()); }, {"empty handle"}));
}

TEST_CASE("shapes come from numbers and containers of any integer type") {
  const std::size_t rows = 2;
  const Shape shape{rows, 3};
  CHECK(shape == Shape(std::vector<short>{2, 3}));
  CHECK(shape != Shape{2, 3, 1});
  CHECK(Shape{0}.size() == 1);
  CHECK(Shape(counting<int>(100))[99] == 99);
  CHECK(printed(shape) == "(2, 3)");
  CHECK(printed(Shape(5)) == "(5,)");
  CHECK(printed(Shape()) == "()");
  CHECK(fails([] { return Shape(UINT64_MAX); }, {"18446744073709551615", "int64"}));
  CHECK(fails([] { return Axes(std::int64_t{1} << 32); }, {"4294967296", "int32"}));

  Shape changed = shape;
  changed[1] = 7;
  CHECK(changed == Shape{2, 7});

  const Array x = empty<int>(device(), shape);
  CHECK(x.shape(-1) == 3);
  CHECK(fails([&] { return x.shape(2); }, {"axis 2", "rank 2"}));
}

TEST_CASE("values come back to C++ in the type asked for") {
  const Array x = from_host(device(), std::array{1.5, 0.0, -3.0});
  CHECK(x.to_vector<double>() == std::vector{1.5, 0.0, -3.0});
  CHECK(x.to_vector<int>() == std::vector{1, 0, -3});
  CHECK(x.to_vector<bool>() == std::vector{true, false, true});
  CHECK(x[{0, 0}].to_vector<double>().empty());
  CHECK(x[{0, 1}].item<int>() == 1);
  CHECK(x[2].item<bool>());
  CHECK(x[0].item<Half>().bits == 0x3E00);
  CHECK(from_host(device(), {Half{0xC000}}).item<float>() == -2);
  CHECK(fails([&] { return x.item<double>(); }, {"3 elements"}));
  CHECK(fails([&] { return x.data<float>(); }, {"float32", "float64"}));
}

TEST_CASE("a value outside the range of the type asked for is an error") {
  const auto one = [](auto value) { return from_host(device(), {value}); };
  CHECK(fails([&] { return one(6000000000).item<int>(); }, {"6000000000", "int32"}));
  CHECK(fails([&] { return scalar(6000000000).item<int>(); }, {"6000000000", "int32"}));
  CHECK(fails([&] { return one(-1).item<std::uint64_t>(); }, {"-1", "uint64"}));
  CHECK(fails([&] { return one(UINT64_MAX).item<std::int64_t>(); }, {"18446744073709551615"}));
  CHECK(fails([&] { return upload<int>({1, 128}).to_vector<std::int8_t>(); }, {"128", "int8"}));
  CHECK(fails([&] { return one(0x1p63).item<std::int64_t>(); }, {"int64"}));
  CHECK(fails([&] { return one(-1.0F).item<unsigned>(); }, {"-1", "uint32"}));
  CHECK(fails([&] { return one(NAN).item<int>(); }, {"nan", "int32"}));
  CHECK(fails([&] { return one(-1e300).item<float>(); }, {"e+300", "float32"}));
  CHECK(fails([&] { return one(70000).item<Half>(); }, {"70000", "float16"}));

  CHECK(one(std::int64_t{INT32_MIN}).item<int>() == INT32_MIN);
  CHECK(one(INT64_MAX).item<std::uint64_t>() == INT64_MAX);
  CHECK(one(-0x1p63).item<std::int64_t>() == INT64_MIN);
  CHECK(upload<float>({-0.9F, 255.9F}).to_vector<std::uint8_t>() ==
        std::vector<std::uint8_t>{0, 255});
  CHECK(upload<double>({0.1, -HUGE_VAL}).to_vector<float>() == std::vector{0.1F, -HUGE_VALF});
}

TEST_CASE("arrays, dtypes and devices print") {
  CHECK(printed(from_host<int>(device(), {1, 2, 3, 4}, {2, 2})) == "[[1 2]\n [3 4]]");
  CHECK(to_string(from_host(device(), {1.0 / 3}), FormatOptions().precision(2)) == "[0.33]");
  const FormatOptions always_summarised = FormatOptions().threshold(0).edge_items(1);
  CHECK(to_string(arange(device(), 4, DType::int8), always_summarised) == "[0 ... 3]");
  CHECK(printed(DType::boolean) == "bool");
  CHECK(printed(Device::cpu()) == "cpu");
}

TEST_CASE("comparison and logical operators are elementwise") {
  const Array x = upload<int>({0, 1, 2});
  CHECK(holds<bool>(x == 1, {false, true, false}));
  CHECK(holds<bool>(x != 1, {true, false, true}));
  CHECK(holds<bool>(x < 1, {true, false, false}));
  CHECK(holds<bool>(x <= 1, {true, true, false}));
  CHECK(holds<bool>(1 > x, {true, false, false}));
  CHECK(holds<bool>(x >= 1, {false, true, true}));
  CHECK(holds<bool>(x && (x - 2), {false, true, false}));
  CHECK(holds<bool>(!x || (x - 1), {true, false, true}));
}

TEST_CASE("compound assignment writes through every name and view") {
  const Array x = upload<int>({1, 2, 3, 4});
  const Array tail = x[Slice::from(2)];
  CHECK(holds<int>(tail += 5, {8, 9}));
  CHECK(holds<int>(tail -= 2, {6, 7}));
  CHECK(holds<int>(tail *= 3, {18, 21}));
  CHECK(holds<int>(tail %= 11, {7, 10}));
  CHECK(holds<int>(tail <<= 2, {28, 40}));
  CHECK(holds<int>(tail >>= 1, {14, 20}));
  CHECK(holds<int>(tail |= 6, {14, 22}));
  CHECK(holds<int>(tail &= 28, {12, 20}));
  CHECK(holds<int>(tail ^= 5, {9, 17}));
  x[0] += 10;
  CHECK(holds<int>(x, {11, 2, 9, 17}));
  CHECK(holds<float>(upload<float>({1}) /= 4, {0.25}));
}

TEST_CASE("a text with a zero byte is refused, not cut short") {
  using namespace std::string_literals;
  CHECK(fails([] { return load(device(), "a\0b"s); }, {"path", "zero byte"}));
  CHECK(fails([] { return Device::open("cpu\0b"s); }, {"selector", "zero byte"}));
  CHECK(fails([] { return Expr("a\0 + 1"s, {"a"}); }, {"formula", "zero byte"}));
  CHECK(fails([] { return op_from_name("add\0b"s); }, {"name", "zero byte"}));
}

TEST_CASE("a flag of an options chain can be turned off again") {
  CHECK(ReduceOptions().keep_dims().skip_nan().keep_dims(false).get()->flags ==
        WEFT_REDUCE_SKIP_NAN);
  CHECK(ScanOptions().exclusive().reversed().exclusive(false).get()->flags == WEFT_SCAN_REVERSED);
  CHECK(QuantileOptions().keep_dims().skip_nan().keep_dims(false).get()->flags ==
        WEFT_QUANTILE_SKIP_NAN);
  CHECK(ScatterOptions(IndexMode::wrap).repeatable().repeatable(false).flags() == WEFT_INDEX_WRAP);
  CHECK(ScatterOptions().unique().flags() == WEFT_INDEX_UNIQUE);
}

}  // namespace weft::test
