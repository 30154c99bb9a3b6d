// Reductions over any axes: their values, dtypes, accuracy and repeatability.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <limits>
#include <numeric>
#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

using Group = std::vector<std::int16_t>;

/** The elements that go into each result, in row-major order, and the shape of the results. */
struct Grouped {
  std::vector<Group> groups;
  Shape shape;

  Grouped(const Group& values, const Shape& whole, const std::vector<int>& axes) {
    std::vector<int> kept;
    for (int axis = 0; axis < whole.count(); ++axis) {
      if (std::ranges::count(axes, axis) == 0) {
        kept.push_back(axis);
        shape.push_back(whole[axis]);
      }
    }
    groups.resize(size_of(shape));
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      std::int64_t group = 0;
      for (const int axis : kept) {
        group = (group * whole[axis]) + (i / pitch_of(whole, axis) % whole[axis]);
      }
      groups[group].push_back(values[i]);
    }
  }

  [[nodiscard]] Outcome match(const Array& result, std::int64_t (*fold)(const Group&)) const {
    return holds(result,
                 tabulate<std::int64_t>(size_of(shape), [&](auto i) { return fold(groups[i]); }),
                 shape);
  }
};

/** A sum shows that each element is taken once, and an argmax with ties shows their order. */
void check_sum_and_argmax(const Shape& shape, const std::vector<int>& axes, Layout layout) {
  CAPTURE(shape, axes, layout);
  Group values = noise<std::int16_t>(size_of(shape));
  std::ranges::for_each(values, [](std::int16_t& value) { value /= 64; });
  const Grouped grouped(values, shape, axes);
  const LaidOut x(layout, values, shape);
  CHECK(grouped.match(sum(x.view(), axes), [](const Group& group) {
    return std::accumulate(group.begin(), group.end(), std::int64_t{0});
  }));
  CHECK(grouped.match(argmax(x.view(), axes), [](const Group& group) {
    return std::ranges::max_element(group) - group.begin();
  }));
}

/** Float results whose last bits depend on the order of the additions. */
std::vector<float> order_sensitive_results() {
  const Array x = upload(noise<float>(1200000));
  std::vector<Array> results{sum(x).reshape(1), mean(x).reshape(1), var(x).reshape(1)};
  for (const Shape& shape : {Shape{300000, 4}, Shape{4, 300000}, Shape{1200, 1000}}) {
    results.push_back(sum(x.reshape(shape), 0)[{0, 4}]);
    results.push_back(sum(x.reshape(shape), 1)[{0, 4}]);
  }
  return concat(results).to_vector<float>();
}

const ChildProgram k_print_sums("print-sums", [](const Arguments&) {
  for (const float value : order_sensitive_results()) {
    std::cout << std::hexfloat << value << '\n';
  }
  return 0;
});

constexpr float k_infinity = std::numeric_limits<float>::infinity();

}  // namespace

TEST_CASE("each reduction has NumPy's value and dtype") {
  const Array x = upload<std::int8_t>({4, -2, 0, 6, 6, -2});
  CHECK(holds_one<std::int64_t>(sum(x), 12));
  CHECK(holds_one<std::int64_t>(prod(x[Slice::from(3)]), -72));
  CHECK(holds_one<std::int8_t>(min(x), -2));
  CHECK(holds_one<std::int8_t>(max(x), 6));
  CHECK(holds_one(all(x), false));
  CHECK(holds_one(any(x), true));
  CHECK(holds_one<std::int64_t>(count_nonzero(x), 5));
  CHECK(holds_one(mean(x), 2.0));
  CHECK(close_to(var(x).item<double>(), 12, 1e-15));
  CHECK(close_to(std(x).item<double>(), std::sqrt(12.0), 1e-15));
  CHECK(holds_one<std::int64_t>(argmin(x), 1));
  CHECK(holds_one<std::int64_t>(argmax(x), 3));
}

TEST_CASE("any set of axes of any layout can be reduced") {
  const std::vector<std::vector<int>> sets{{}, {0}, {1}, {2}, {0, 1}, {2, 0}, {1, 2}, {0, 1, 2}};
  for (const Layout layout : k_layouts) {
    for (const std::vector<int>& axes : sets) {
      check_sum_and_argmax({6, 35, 40}, axes, layout);
    }
  }
}

TEST_CASE("tall, wide and narrow shapes are reduced", "[large]") {
  for (const Shape& shape :
       {Shape{100003, 4}, Shape{3, 100003}, Shape{701, 643}, Shape{9001, 33}, Shape{1, 5000}}) {
    for (const Layout layout : {Layout::row_major, Layout::column_major}) {
      check_sum_and_argmax(shape, {0}, layout);
      check_sum_and_argmax(shape, {1}, layout);
    }
  }
  for (const int power : {1, 3, 5, 8, 10, 12, 14, 16, 21}) {
    for (const int nudge : {-1, 0, 1}) {
      check_sum_and_argmax((1 << power) + nudge, {0}, Layout::row_major);
    }
  }
}

TEST_CASE("reductions of nothing give the identity or an error") {
  const Array no_rows = empty<float>(device(), {0, 3});
  const Array nothing = empty<float>(device(), 0);
  CHECK(holds<float>(sum(no_rows + 1, 0), {0, 0, 0}));
  CHECK(holds_one<float>(prod(nothing), 1));
  CHECK(holds_one(all(nothing), true));
  CHECK(holds_one(any(nothing), false));
  CHECK(holds_one<float>(mean(nothing), NAN));
  CHECK(holds<float>(max(no_rows, 1), {}));
  CHECK(fails([&] { return max(nothing); }, {"WeftArray_Reduce", "max"}));
  CHECK(fails([&] { return argmin(no_rows, 0); }, {"argmin"}));
}

TEST_CASE("min and max know infinity, NaN and the sign of zero") {
  CHECK(holds_one(min(full<float>(device(), 3, k_infinity)), k_infinity));
  CHECK(holds_one(max(full<float>(device(), 3, -k_infinity)), -k_infinity));
  CHECK(holds_one<std::int64_t>(argmax(full<float>(device(), 3, -k_infinity)), 0));

  const Array x = upload<float>({1, NAN, 7, NAN});
  CHECK(holds_one<float>(max(x), NAN));
  CHECK(holds_one<std::int64_t>(argmax(x), 1));
  CHECK(holds_one(min(upload<float>({0.0, -0.0, 0.0})), -0.0F));
  CHECK(holds_one(max(upload<float>({-0.0, 0.0, -0.0})), 0.0F));
}

TEST_CASE("NaNs can be skipped") {
  const Array x = upload<float>({NAN, 1, 5, NAN, NAN, NAN}, {2, 3});
  const ReduceOptions skip = ReduceOptions().skip_nan();
  CHECK(holds<float>(sum(x, 1, skip), {6, 0}));
  CHECK(holds<float>(mean(x, 1, skip), {3, NAN}));
  CHECK(holds<float>(var(x, 1, skip), {4, NAN}));
  CHECK(holds<float>(min(x, 1, skip), {1, NAN}));
  CHECK(holds<std::int64_t>(argmax(x, 1, skip), {2, -1}));
}

TEST_CASE("options keep axes, set the dtype and correct the variance") {
  const Array x = upload<std::uint8_t>({200, 100, 1, 3}, {2, 2});
  CHECK(holds<std::uint64_t>(sum(x, -1, ReduceOptions().keep_dims()), {300, 4}, {2, 1}));
  CHECK(holds<std::uint8_t>(sum(x, {}, ReduceOptions().keep_dims().dtype(DType::uint8)), {48},
                            {1, 1}));
  CHECK(holds<double>(var(x, 1, ReduceOptions().correction(1)), {5000, 2}));
  CHECK(fails([&] { return mean(x, 0, ReduceOptions().dtype(DType::int32)); }, {"int32"}));
  CHECK(fails([&] { return sum(x, -3); }, {"-3"}));

  const LaidOut into(Layout::stepped, noise<float>(2), 2);
  sum_into(x, into.view(), 0);
  CHECK(holds<float>(into.view(), {201, 103}));
  CHECK(into.gaps_are_intact());
}

TEST_CASE("narrow sums do not stall") {
  const Array halves = ones(device(), {5000, 3}, DType::float16);
  const std::vector<float> totals(3, 5000);
  CHECK(sum(halves, 0).dtype() == DType::float16);
  CHECK(sum(halves, 0).to_vector<float>() == totals);
  CHECK(sum(halves.reshape({3, 5000}), 1).to_vector<float>() == totals);
  CHECK(sum(ones(device(), 4096, DType::bfloat16)).item<float>() == 4096);
  CHECK(mean(full(device(), 5000, 60000, DType::float16)).item<float>() == 60000);
  CHECK(holds_one<std::int64_t>(sum(full<int>(device(), 3, 1 << 30)), 3221225472));
}

TEST_CASE("float sums accumulate as a tree") {
  // Added one by one in float32, these would be off by several percent.
  constexpr std::int64_t k_size = 1 << 22;
  const Array tenths = full<float>(device(), {k_size, 2}, 0.1);
  const double expected = k_size * static_cast<double>(0.1F);
  CHECK(close_to(sum(tenths).item<double>(), 2 * expected, 1e-5));
  CHECK(close_to(sum(tenths, 0)[1].item<double>(), expected, 1e-5));
}

TEST_CASE("variance stays accurate when the mean is large") {
  constexpr std::int64_t k_size = 300000;
  const auto around = [](double centre) {
    return [centre](auto i) { return centre + static_cast<double>((i % 3) - 1); };
  };
  const Array floats = upload(tabulate<float>(k_size, around(1e6)));
  CHECK(close_to(var(floats).item<double>(), 2.0 / 3, 1e-3));
  CHECK(close_to(var(floats.reshape({-1, 4}), 0)[3].item<double>(), 2.0 / 3, 1e-3));
  CHECK(
      close_to(var(upload(tabulate<double>(k_size, around(1e12)))).item<double>(), 2.0 / 3, 1e-6));
  CHECK(holds_one<float>(var(full<float>(device(), k_size, 1e30)), 0));
}

TEST_CASE("reductions take under 1% of their input as scratch") {
  const Array x = ones<float>(device(), {2048, 2048});
  const Array into = empty<float>(device(), 2048);
  const auto limit = static_cast<std::int64_t>(x.nbytes() / 100);
  CHECK(peak_bytes_of([&] { var_into(x, into[0]); }) < limit);
  CHECK(peak_bytes_of([&] { sum_into(x, into, 0); }) < limit);
  CHECK(peak_bytes_of([&] { sum_into(x, into, 1); }) < limit);
}

TEST_CASE("a sum counts past 2^32 elements", "[large]") {
  const Array many = ones<std::uint8_t>(device(), 1).broadcast_to((std::int64_t{1} << 32) + 3);
  CHECK(holds_one<std::uint64_t>(sum(many), 4294967299));
}

TEST_CASE("reductions give the same bits on each run") {
  const std::vector<float> first = order_sensitive_results();
  for (int run = 0; run < 5; ++run) {
    CHECK(order_sensitive_results() == first);
  }
}

TEST_CASE("reductions give the same bits with any number of threads", "[cpu][process]") {
  const Finished serial = run_child("print-sums", {{"WEFT_NUM_THREADS", "1"}});
  REQUIRE(serial.status == 0);
  REQUIRE(std::ranges::count(serial.output, '\n') == 27);
  for (const char* threads : {"2", "5"}) {
    CHECK(run_child("print-sums", {{"WEFT_NUM_THREADS", threads}}).output == serial.output);
  }
}

}  // namespace weft::test
