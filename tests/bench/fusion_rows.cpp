// The host's cost of controlling fusion.
#include <weft/foreign.hpp>
#include <weft/fusion.hpp>
#include <weft/operators.hpp>

#include "tests/bench/check.hpp"
#include "tests/bench/input.hpp"
#include "tests/bench/report.hpp"
#include "tests/bench/rows.hpp"
#include "tests/bench/timing.hpp"

namespace weft::bench {
namespace {

constexpr std::int64_t k_size = 1024;

// It has the target of a view, the cheapest call that does anything.
void measure_empty_flush(const std::string& name) {
  const double seconds =
      wall_seconds(9, 50'000, [queue = stream()] { check(WeftStream_Flush(queue)); });
  report_cost(name, seconds, 60e-9);
}

// As an extension of another library would call Weft. The target is that the scope costs no more
// than it saves.
void measure_scope(const std::string& name) {
  const Stream queue = Stream::retain(stream());
  const auto wrapped = [&](const Input& input) {
    return wrap(queue, static_cast<float*>(WeftArray_GetData(input.get())), {k_size});
  };
  const Input a_values({k_size});
  const Input b_values({k_size});
  const Input out_values({k_size});
  const Array a = wrapped(a_values);
  const Array b = wrapped(b_values);
  const Array out = wrapped(out_values);

  const auto unscoped = [&] { out.assign((a + b) * (a - b)); };
  const auto scoped = [&] {
    FusionScope scope(queue);
    unscoped();
    scope.end();
  };
  const std::uint64_t usual_flags = queue.fusion_flags();
  queue.set_fusion_flags(usual_flags | WEFT_FUSION_AT_ONCE);
  scoped();
  check_values(out.data(), k_size, [&](std::int64_t i) {
    return (a_values[i] + b_values[i]) * (a_values[i] - b_values[i]);
  });
  unscoped();
  queue.set_fusion_flags(usual_flags);

  const auto [seconds, without] = seconds_in_turns(scoped, unscoped);
  report_cost(name, seconds, without, {{"with no scope", without}});
}

const AddRows k_rows = {
    {"flush with nothing pending", Group::costs, Needs::any_device, measure_empty_flush},
    {"scope of 4 calls on wrapped memory", Group::costs, Needs::any_device, measure_scope},
};

}  // namespace
}  // namespace weft::bench
