// The first call of a kind, which compiles its kernels. Each is made in a new process with an empty
// kernel cache, once the device is open and has the input.
#include <algorithm>
#include <numeric>
#include <weft/creation.hpp>
#include <weft/reduce.hpp>
#include <weft/scan.hpp>
#include <weft/search.hpp>
#include <weft/sort.hpp>

#include "tests/bench/check.hpp"
#include "tests/bench/child.hpp"
#include "tests/bench/report.hpp"
#include "tests/bench/rows.hpp"
#include "tests/bench/timing.hpp"

namespace weft::bench {
namespace {

constexpr std::int64_t k_largest_size = 1 << 24;
constexpr std::int64_t k_copies = 16;
constexpr std::int64_t k_top = 100;

// Whole numbers from 0 as float32, each k_copies times, in a scattered order.
struct Keys {
  Keys() : values(std::min(large_size(), k_largest_size)) {
    constexpr std::size_t k_odd_step = 2654435761;
    for (std::size_t index = 0; index < values.size(); ++index) {
      values[index] = static_cast<float>(index * k_odd_step % (values.size() / k_copies));
    }
    array = from_host(Stream::retain(stream()), values);
  }

  std::vector<float> values;
  Array array;
};

double sorted_key(std::int64_t position) {
  const std::int64_t key = position / k_copies;
  return static_cast<double>(key);
}

// Gives the parent the time of a call, once `expected` has agreed with its result.
template <class Call>
void time_first_call(const Keys& keys, const Call& call, const Expected& expected) {
  Array result;
  const double seconds = wall_seconds(1, 1, [&] {
    result = call(keys.array);
    bench::check(WeftStream_Flush(stream()));
  });
  std::uint64_t compiled = 0;
  Weft_GetKernelCacheStats(&compiled, nullptr);
  if (compiled == 0) {
    throw std::runtime_error("no kernel was compiled, though the cache was empty");
  }
  const std::vector<float> values = result.to_vector<float>();
  check_values(values.data(), result.size(), expected);
  answer(std::to_string(seconds));
}

void first_reduction(const std::string& /*name*/) {
  const Keys keys;
  const double total = std::accumulate(keys.values.begin(), keys.values.end(), 0.0);
  time_first_call(
      keys, [](const Array& x) { return reduce(Reduction::sum, x); },
      [&](std::int64_t) { return total; });
}

void first_scan(const std::string& /*name*/) {
  const Keys keys;
  std::vector<double> totals(keys.values.begin(), keys.values.end());
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  time_first_call(
      keys, [](const Array& x) { return scan(Reduction::sum, x); },
      [&](std::int64_t i) { return totals[i]; });
}

void first_sort(const std::string& /*name*/) {
  time_first_call(Keys(), [](const Array& x) { return sort(x); }, sorted_key);
}

void first_top_k(const std::string& /*name*/) {
  const Keys keys;
  time_first_call(
      keys, [](const Array& x) { return top_k(x, k_top).values; },
      [&](std::int64_t i) { return sorted_key(keys.array.size() - 1 - i); });
}

// Each key is also its position among the distinct ones.
void first_unique(const std::string& /*name*/) {
  const Keys keys;
  time_first_call(
      keys, [](const Array& x) { return unique_inverse(x).inverse; },
      [&](std::int64_t i) { return keys.values[i]; });
}

double seconds_in_new_process(const std::string& name) {
  const EmptyCache cache;
  return std::stod(run_child(name).line);
}

AddRows first_call(const std::string& kind, double target, void (*child)(const std::string&)) {
  const auto measure = [target](const std::string& name) {
    // The very first process may also have to read NVRTC from the disk.
    report_cost(name, std::min(seconds_in_new_process(name), seconds_in_new_process(name)), target);
  };
  return {{"first call: " + kind, Group::costs, Needs::gpu, measure},
          {"first call: " + kind, Group::child, Needs::gpu, child}};
}

const AddRows k_rows[] = {
    first_call("reduction", 0.15, first_reduction),
    first_call("scan", 0.15, first_scan),
    first_call("sort", 0.4, first_sort),
    first_call("top-k", 0.4, first_top_k),
    first_call("unique with its inverse", 0.6, first_unique),
};

}  // namespace
}  // namespace weft::bench
