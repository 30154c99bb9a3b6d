// Scans and linear recurrences: values, dtypes, accuracy, repeatability and memory.

#include <functional>
#include <iostream>
#include <limits>
#include <string_view>
#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

using Longs = std::vector<std::int64_t>;

constexpr float k_infinity = std::numeric_limits<float>::infinity();
constexpr float k_nan = std::numeric_limits<float>::quiet_NaN();

template <class T>
std::vector<T> running_sums(std::vector<T> values, const Shape& shape, int axis) {
  const std::int64_t pitch = pitch_of(shape, axis);
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    values[i] += i / pitch % shape[axis] > 0 ? values[i - pitch] : 0;
  }
  return values;
}

/** Sums of these are exact in float32, whatever their order. */
template <class T>
std::vector<T> small_whole_numbers(std::int64_t count) {
  const auto bits = noise<std::int8_t>(count);
  return tabulate<T>(count, [&](std::int64_t i) { return bits[i] % 8; });
}

template <class T>
void check_sums(const Shape& shape, int axis) {
  CAPTURE(shape, axis);
  const auto values = small_whole_numbers<T>(size_of(shape));
  CHECK(holds(cumsum(upload(values, shape), axis), running_sums(values, shape, axis), shape));
}

std::size_t hash_of(const Array& x) {
  const auto values = x.to_vector<float>();
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
}

std::vector<std::size_t> hashes_of_float_scans() {
  const Array x = upload(noise<float>(3'000'000));
  const Array offsets = upload<int>({0, 5, 70'000, 70'000, 2'500'001, 3'000'000});
  return {hash_of(cumsum(x)),
          hash_of(cumsum(x.reshape({-1, 3}), 0)),
          hash_of(cumsum(x.reshape({-1, 1000}), 0)),
          hash_of(cumsum(x.reshape({3, -1}), 1)),
          hash_of(linear_scan(0.9999, x)),
          hash_of(segmented_scan(Reduction::sum, x, offsets)),
          hash_of(segmented_reduce(Reduction::var, x, offsets))};
}

const ChildProgram k_print_scans("print-scans", [](const Arguments&) {
  for (const std::size_t hash : hashes_of_float_scans()) {
    std::cout << hash << '\n';
  }
  return 0;
});

}  // namespace

TEST_CASE("a scan is inclusive or exclusive, and runs either way") {
  const Array x = upload<int>({3, 1, 4, 2});
  CHECK(holds(cumsum(x), Longs{3, 4, 8, 10}));
  CHECK(holds(cumprod(x, 0, ScanOptions().exclusive()), Longs{1, 3, 3, 12}));
  CHECK(holds(cumsum(x, 0, ScanOptions().exclusive().reversed()), Longs{7, 6, 2, 0}));
  CHECK(holds<int>(cummax(x), {3, 3, 4, 4}));
  CHECK(holds<int>(cummin(x, 0, ScanOptions().exclusive()), {2147483647, 3, 1, 1}));
  CHECK(holds<bool>(cummin(x > 1, 0, ScanOptions().exclusive()), {true, true, false, false}));
  CHECK(holds<float>(cumsum(empty<float>(device(), {0, 3}), 0), {}, {0, 3}));
}

TEST_CASE("each named scan has a form with a destination") {
  const Array x = upload<int>({2, 1, 3});
  const Array into = empty<int>(device(), {4, 3});
  cumsum_into(x, into[0]);
  cumprod_into(x, into[1]);
  cummin_into(x, into[2]);
  cummax_into(x, into[3], 0, ScanOptions().reversed());
  CHECK(holds<int>(into, {2, 3, 6, 2, 2, 6, 2, 1, 1, 3, 3, 3}, {4, 3}));
}

TEST_CASE("scans keep signed zeros, and carry or skip NaN") {
  CHECK(holds<float>(cumsum(upload<float>({-0.0F, -0.0F, 0})), {-0.0F, -0.0F, 0}));
  CHECK(holds<float>(cummax(upload<float>({-0.0F, 0, -0.0F})), {-0.0F, 0, 0}));
  const Array x = upload<float>({1, k_nan, 2});
  CHECK(holds<float>(cummax(x, 0, ScanOptions().exclusive()), {-k_infinity, 1, k_nan}));
  CHECK(holds<float>(cumsum(x, 0, ScanOptions().skip_nan()), {1, 1, 3}));
}

TEST_CASE("narrow scans neither stall nor wrap") {
  CHECK(holds_one(cumsum(ones(device(), {5000, 3}, DType::float16), 0)[-1][2].cast<int>(), 5000));
  CHECK(holds_one(cumsum(ones(device(), {3, 5000}, DType::float16), 1)[2][-1].cast<int>(), 5000));
  CHECK(holds_one<std::int64_t>(cumsum(full<int>(device(), 3, 1 << 30))[-1], 3221225472));
  CHECK(holds<std::uint64_t>(cumsum(upload<std::uint8_t>({0, 2, 255})), {0, 2, 257}));
  CHECK(
      holds(cumsum(upload<std::uint8_t>({0, 2, 255}).reinterpret(DType::boolean)), Longs{0, 1, 2}));
}

TEST_CASE("float scans accumulate as a tree", "[large]") {
  constexpr std::int64_t k_length = 20'000'000;
  const int columns = GENERATE(1, 2);
  const Array tenths = full<float>(device(), {}, 0.1F).broadcast_to({k_length, columns});
  CHECK(close_to(cumsum(tenths, 0)[-1][0].item<float>(), k_length * double{0.1F}, 1e-6));
}

TEST_CASE("scans are right on both sides of each chain, tile, part and level", "[large]") {
  const std::int64_t edge = GENERATE(32, 64, 1024, 2048, 4096, 8192, 65536, 32 * 4096, 32 * 8192);
  for (const std::int64_t length : {edge - 1, edge, edge + 1}) {
    check_sums<float>({length}, 0);
    check_sums<std::int64_t>({3, length}, 1);
  }
}

TEST_CASE("a scan is right where its tree has three levels", "[large]") {
  check_sums<std::int64_t>({(1025 * 4096) + 1}, 0);
  check_sums<float>({(65 * 256) + 1, 32}, 0);
}

TEST_CASE("scans down columns are right for each form of tile", "[large]") {
  const std::int64_t columns = GENERATE(2, 3, 7, 8, 9, 16, 17, 32, 33, 255, 256, 257, 4097);
  for (const std::int64_t rows : {2, 32, 33, 256, 257, 2049}) {
    check_sums<float>({rows, columns}, 0);
  }
  check_sums<std::int64_t>({3, 300, columns % 1000}, 1);
}

TEST_CASE("scans read and write any layout") {
  const Layout from = GENERATE(from_range(k_layouts));
  const Layout to = GENERATE(Layout::offset, Layout::stepped, Layout::column_major);
  const int axis = GENERATE(0, 1);
  CAPTURE(from, to, axis);
  const Shape shape{70, 131};
  const auto values = small_whole_numbers<float>(size_of(shape));
  const LaidOut x(from, values, shape);
  const LaidOut into(to, values, shape);
  scan_into(Reduction::sum, x.view(), into.view(), axis);
  CHECK(holds(into.view(), running_sums(values, shape, axis), shape));
  CHECK(into.gaps_are_intact());
}

TEST_CASE("a scan in place takes under 1% of its input as scratch", "[large]") {
  const Shape shape = GENERATE(Shape{2'000'003}, Shape{1500, 1400}, Shape{500'000, 4});
  const auto values = noise<std::int16_t>(size_of(shape));
  const Array x = upload(values, shape);
  CHECK(peak_bytes_of([&] { scan_into(Reduction::sum, x, x, 0); }) < size_of(shape) * 2 / 100);
  CHECK(holds(x, running_sums(values, shape, 0), shape));
}

TEST_CASE("a scan's destination may overlap its inputs in any way") {
  constexpr std::int64_t k_length = 200'000;
  const Array x = ones<std::int64_t>(device(), k_length + 1);
  scan_into(Reduction::sum, x.slice(0, {0, k_length}), x.slice(0, {1, k_length + 1}));
  CHECK(holds(x.slice(0, {1, k_length + 1}) - 1, counting<std::int64_t>(k_length)));

  const Array y = ones<std::int64_t>(device(), k_length);
  scan_into(Reduction::sum, y, y, 0, ScanOptions().exclusive());
  CHECK(holds(y, counting<std::int64_t>(k_length)));
  linear_scan_from_into(y[-1], 1, 1, y);
  CHECK(holds(y - k_length, counting<std::int64_t>(k_length)));
}

TEST_CASE("float scans give the same bits on each run", "[large]") {
  const auto first = hashes_of_float_scans();
  for (int run = 0; run < 3; ++run) {
    CHECK(hashes_of_float_scans() == first);
  }
}

TEST_CASE("scans give the same bits with any number of threads", "[cpu][process]") {
  const Finished serial = run_child("print-scans", {{"WEFT_NUM_THREADS", "1"}});
  REQUIRE(serial.status == 0);
  REQUIRE_FALSE(serial.output.empty());
  for (const char* threads : {"2", "5"}) {
    CHECK(run_child("print-scans", {{"WEFT_NUM_THREADS", threads}}).output == serial.output);
  }
}

TEST_CASE("a linear scan solves its recurrence") {
  const Array b = upload<float>({4, 2, 8, 1, 0, 0}, {2, 3});
  CHECK(holds<float>(linear_scan(0.5, b), {4, 4, 10, 1, 0.5, 0.25}, {2, 3}));
  CHECK(holds<float>(linear_scan(2, b, 0, ScanOptions().reversed()), {6, 2, 8, 1, 0, 0}, {2, 3}));
  CHECK(holds<float>(linear_scan_from(upload<float>({2, -2}), 0.5, b), {5, 4.5, 10.25, 0, 0, 0},
                     {2, 3}));
  CHECK(holds<int>(linear_scan(10, upload<int>({1, 2, 3})), {1, 12, 123}));
  CHECK(holds<double>(linear_scan_from(0.5, upload<int>({2, 3}), 1), {2, 7}));
}

TEST_CASE("a linear scan makes no NaN that single steps would not") {
  CHECK(holds<float>(linear_scan(upload<float>({k_nan, 1, k_nan}), 0), {0, 0, k_nan}));
  const Array nothing = zeros<float>(device(), 100'000);
  CHECK(same(linear_scan(2, nothing), nothing));
}

TEST_CASE("scans can be captured and replayed") {
  const Stream stream = Stream::create(device());
  const Array x = zeros<std::int64_t>(stream, 100'000);
  Array sums;
  Array steps;
  const Graph graph = capture(stream, [&] {
    sums = cumsum(x, 0, ScanOptions().exclusive());
    steps = linear_scan_from(-x[0], 1, x);
  });
  for (const int value : {1, 5, 2}) {
    x.assign(value);
    graph.launch();
    const Longs wanted = tabulate<std::int64_t>(x.size(), [&](auto i) { return i * value; });
    CHECK(holds(sums, wanted));
    CHECK(holds(steps, wanted));
  }
}

TEST_CASE("scans refuse what they cannot do, and change nothing") {
  const Array x = upload<float>({1, 2, 3});
  const Array whole = upload<int>({7, 8, 9});
  CHECK(fails([&] { scan(Reduction::mean, x); }, {"WeftArray_Scan", "mean", "sum, prod"}));
  CHECK(fails([&] { cumsum(x, 1); }, {"axis"}));
  CHECK(fails([&] { cummax(x, 0, ScanOptions().dtype(DType::int8)); }, {"options->dtype"}));
  CHECK(fails([&] { scan_into(Reduction::sum, x, whole); }, {"same_kind"}));
  CHECK(fails([&] { scan_into(Reduction::sum, whole.slice(0, {0, 2}), whole); }, {"(2,)", "(3,)"}));
  CHECK(fails([&] { linear_scan(1, 2); }, {"WeftArray_LinearScan", "no axis"}));
  CHECK(fails([&] { linear_scan(x > 0, x > 1); }, {"bool"}));
  CHECK(fails([&] { linear_scan(1, x, 0, ScanOptions().exclusive()); }, {"options->flags"}));
  CHECK(fails([&] { linear_scan_from(x, 1, x); }, {"initial", "(3,)"}));
  CHECK(holds<int>(whole, {7, 8, 9}));
}

TEST_CASE("scans and reductions are exact past 2^32 elements", "[gpu][large][greedy]") {
  constexpr std::int64_t k_length = (std::int64_t{1} << 32U) + 12345;
  const Array x = ones<std::uint8_t>(device(), k_length);
  x[-2].assign(3);
  CHECK(holds_one<std::uint64_t>(sum(x), k_length + 2));
  CHECK(holds_one<std::int64_t>(argmax(x), k_length - 2));
  const Runs runs = run_length_encode(x);
  CHECK(holds(runs.counts, Longs{k_length - 2, 1, 1}));
  CHECK(holds<std::uint64_t>(segmented_reduce(Reduction::sum, x, runs.offsets),
                             {k_length - 2, 3, 1}));

  // The wrapped sums are right everywhere if the first is, and each step between them.
  const Array sums = cumsum(x, 0, ScanOptions().dtype(DType::uint8));
  CHECK(holds_one<std::int64_t>(count_nonzero(adjacent_difference(sums) != x), 0));
  if (device().free_mem_size() > std::uint64_t{k_length} * 9) {
    CHECK(holds<std::uint64_t>(cumsum(x).slice(0, {k_length - 3, k_length}),
                               {k_length - 2, k_length + 1, k_length + 2}));
  } else {
    WARN("skipped the 64-bit sums: the GPU has too little memory");
  }
}

}  // namespace weft::test
