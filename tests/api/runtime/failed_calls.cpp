// A call that fails at a later step leaves its destinations as they were.

#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/mock_driver.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

/** Makes the call with ever more room until it works, and checks the arrays after each failure. */
void check_until_memory_suffices(const std::vector<Array>& written,
                                 const std::function<void()>& call) {
  std::vector<Array> before;
  before.reserve(written.size());
  for (const Array& array : written) {
    before.push_back(array.copy());
  }
  for (std::int64_t room = 0;; room += 512 + (room / 2)) {
    CAPTURE(room);
    try {
      const PoolLimit limit(room);
      call();
    } catch (const Error& error) {
      REQUIRE(error.code() == ErrorCode::out_of_memory);
      for (std::size_t i = 0; i < written.size(); ++i) {
        REQUIRE(holds_one(all(written[i] == before[i]), true));
      }
      continue;
    }
    CHECK(room > 0);
    CHECK(holds_one(any(written[0] != before[0]), true));
    return;
  }
}

/** Calls that write a destination with one kernel and go on with another. */
std::map<std::string, std::function<void()>> calls_of_several_kernels() {
  const auto array = [](const Shape& shape, DType dtype) { return empty(device(), shape, dtype); };
  const Array x = array(100, DType::int16);
  const Array y = array(100, DType::int16);
  const Array mask = array(100, DType::boolean);
  const Array wide = array(200, DType::float32);
  const Array count = array({}, DType::int32);
  return {{"concat", [=] { concat_into({x[{0, 50}], mask[{0, 50}]}, y); }},
          {"differences", [=] { adjacent_difference_into(x[Slice::every(-1)], y); }},
          {"select", [=] { select_into(x, mask, y, count); }},
          {"top-k", [=] { top_k_into(x, 100, {y, wide[{0, 100}]}); }}};
}

// Each attempt loads one kernel more than the last, so the final failure is of the final kernel.
const ChildProgram k_fail_loads("fail-loads", [](const Arguments& arguments) {
  const auto call = calls_of_several_kernels().at(arguments.at(0));
  tell_mock("mock_print_calls");
  for (int successes = 0;; successes = 1) {
    tell_mock("mock_fail_load", successes);
    std::cout << "attempt\n";
    try {
      call();
      return 0;
    } catch (const Error&) {
      std::cout << "failed\n";
    }
  }
});

}  // namespace

TEST_CASE("nothing is written before a call's last kernel has loaded", "[process][cpu][nvrtc]") {
  const auto [name, launches_into_scratch] = GENERATE(
      table<std::string, int>({{"concat", 0}, {"differences", 0}, {"select", 2}, {"top-k", 0}}));
  const Finished child = run_child("fail-loads", on_mock_gpu(), {name});
  CAPTURE(name, child.output);
  REQUIRE(child.status == 0);
  const std::size_t end = child.output.rfind("failed");
  const std::size_t start = child.output.rfind("attempt", end);
  CHECK(occurrences(child.output, "failed") >= 2);
  CHECK(occurrences(child.output.substr(start, end - start), "cuLaunchKernelEx") <=
        launches_into_scratch);
  CHECK(occurrences(child.output.substr(end), "cuLaunchKernelEx") >= launches_into_scratch + 2);
}

TEST_CASE("a permutation that runs out of memory leaves the counter") {
  const Random random(device(), 1);
  const Array into = zeros<int>(device(), 50'000);
  check_until_memory_suffices({random.counter()}, [&] { return random.permutation(50'000); });
  check_until_memory_suffices({into, random.counter()}, [&] { random.permutation_into(into); });
}

TEST_CASE("a graph that runs out of memory in a later call leaves all its arrays", "[cpu]") {
  const Stream stream = Stream::create(device());
  const Array x = Random(stream, 1).uniform<double>(50'000);
  const Array order = zeros<std::int64_t>(stream, x.size());
  const Graph graph = capture(stream, [&] {
    x += 1;
    argsort_into(x, order);
  });
  check_until_memory_suffices({x, order}, [&] { graph.launch(); });
}

TEST_CASE("a sort by halves that runs out of memory leaves its destination", "[large]") {
  // The CPU needs no scratch memory for the first row, whose keys span little.
  const Array x = Random(device(), 1).integers<std::int64_t>({1 << 20, 2}, 0, INT64_MAX);
  x.index(1, 0).assign(x.index(1, 0) % 1000);
  const Array order = zeros<std::int64_t>(device(), x.shape());
  check_until_memory_suffices({order}, [&] { argsort_into(x, order, 0); });
  check_until_memory_suffices({x}, [&] { sort_into(x, x, 0); });
}

TEST_CASE("calls with several results or passes that run out of memory leave them all") {
  const Array x = Random(device(), 1).uniform<float>({3, 20'000});
  const Array values = zeros<float>(device(), {3, 9000});
  const Array positions = zeros<int>(device(), {3, 9000});
  check_until_memory_suffices({values, positions},
                              [&] { top_k_into(x, 9000, {values, positions}); });
  const auto fractions = tabulate<double>(20, [](std::int64_t i) { return 0.05 * double(i); });
  const Array found = zeros<float>(device(), {20, 3});
  check_until_memory_suffices({found}, [&] { quantiles_into(x, fractions, found, 1); });
}

}  // namespace weft::test
