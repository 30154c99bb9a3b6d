// The host's cost of a view.
#include "tests/bench/check.hpp"
#include "tests/bench/input.hpp"
#include "tests/bench/report.hpp"
#include "tests/bench/rows.hpp"
#include "tests/bench/timing.hpp"

namespace weft::bench {
namespace {

void measure_view(const std::string& name) {
  const Input x({32, 32});
  check_values(make_array(WeftArray_Slice, x.get(), 0, 1, 31, 1),
               [&](std::int64_t i) { return x[32 + i]; });
  const double seconds = wall_seconds(9, 50'000, [array = x.get()] {
    WeftArray* view = nullptr;
    check(WeftArray_Slice(array, 0, 1, 31, 1, &view));
    WeftArray_Release(view);
  });
  report_cost(name, seconds, 60e-9);
}

const AddRows k_rows = {{"make and release a view", Group::costs, Needs::any_device, measure_view}};

}  // namespace
}  // namespace weft::bench
