#include "capi/ops/core/computation.hpp"
#include "kernels/cuda/jit/kernel_source.hpp"
#include "kernels/cuda/search/plans.hpp"
#include "tests/codegen/small_gpu.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl::cuda {
namespace {

// Reads `count` elements of `stored` as `dtype`. Planning never looks through an address. The
// caller adds the second operand.
ElementwiseTask reading(DType stored, DType dtype, int64_t count) {
  const Array x = Array::empty(Device::host().default_stream(), stored, {1});
  Computation computation;
  return {computation.program(computation.cast(computation.input(x, "x"), dtype)),
          {{x.operand()}, {}},
          {{count}, {{1}, {1}}}};
}

void check_compiles(const KernelPlan& plan) {
  const CompiledModule module = compile(compile_request(plan, 75));
  CHECK(module.log.empty());
  CHECK_FALSE(module.image.empty());
  CHECK(std::ranges::max(plan.shared_bytes) <= small_gpu().local_mem_size);
}

TEST_CASE("histograms compile for every way of binning and of tallying", "[nvrtc]") {
  struct Case {
    Binning binning;
    Tally tally;
    DType stored;
    DType sample;
    DType weight;
    int64_t count;
    double margin = 0;
  };
  const auto [binning, tally, stored, sample, weight, count, margin] = GENERATE(
      Case{Binning::even, Tally::count, DType::float32, DType::float32, DType::float32, 1 << 24},
      Case{Binning::even, Tally::count, DType::float32, DType::float32, DType::float32, 1 << 24,
           0.25},
      Case{Binning::even, Tally::float_weights, DType::int16, DType::float64, DType::float16, 1000},
      Case{Binning::edges, Tally::integer_weights, DType::uint64, DType::uint64, DType::int8,
           1 << 24},
      Case{Binning::index, Tally::count, DType::uint8, DType::int64, DType::uint8, 1L << 33},
      Case{Binning::index, Tally::presence, DType::int32, DType::int64, DType::int32, 1000});
  HistogramTask task{.samples = reading(stored, sample, count),
                     .binning = binning,
                     .tally = tally,
                     .bins = GENERATE(256, 1 << 20),
                     .spacing = {.scale = 1, .margin = margin, .step = 1}};
  task.samples.operands.add_auxiliary({task.samples.operands[0].data, weight});
  ScratchLayout scratch;
  const KernelPlans plans = plan_histogram(task, small_gpu(), &scratch);
  const bool is_grouped = tally == Tally::count && task.bins > 256;
  REQUIRE((plans.size() > 1) == is_grouped);
  check_compiles(plans[0]);
  if (is_grouped) {
    check_compiles(plans[1]);
  }
}

TEST_CASE("histograms that set large weights aside compile", "[nvrtc]") {
  const Binning binning = GENERATE(Binning::index, Binning::even, Binning::edges);
  const DType sample = binning == Binning::index ? DType::int64 : DType::float32;
  HistogramTask task{.samples = reading(sample, sample, 1 << 24),
                     .binning = binning,
                     .tally = Tally::float_weights,
                     .bins = GENERATE(256, 1 << 20),
                     .spacing = {.scale = 1, .margin = 0, .step = 1}};
  task.samples.operands.add_auxiliary({task.samples.operands[0].data, DType::float64});
  REQUIRE(range_guard(task) == RangeGuard::set_aside);
  ScratchLayout scratch;
  check_compiles(plan_histogram(task, small_gpu(), &scratch).front());
  check_compiles(plan_large_values(task, small_gpu(), {}));
}

TEST_CASE("searches compile with and without a tree and a table", "[nvrtc]") {
  const auto [dtype, answer] =
      GENERATE(std::pair(DType::float32, Answer::below), std::pair(DType::int64, Answer::not_above),
               std::pair(DType::float16, Answer::contains));
  SearchTask task{.queries = reading(dtype, dtype, GENERATE(1000, 1 << 20, 1 << 23)),
                  .length = 1 << 20,
                  .answer = answer};
  task.queries.operands.add_output({task.queries.operands[0].data, DType::int64});
  ScratchLayout scratch;
  const KernelPlan plan = plan_search(task, small_gpu(), &scratch);
  CHECK((plan.blocks[1] > 0) == (task.queries.space.size() == 1 << 23));
  check_compiles(plan);
}

TEST_CASE("hashing compiles for both widths of key, with and without a list of slots", "[nvrtc]") {
  int32_t slot = 0;
  const HashTask task{.keys = {nullptr, GENERATE(DType::uint32, DType::uint64)},
                      .length = 1 << 24,
                      .slot_bits = 19,
                      .slots = GENERATE(false, true) ? &slot : nullptr};
  check_compiles(plan_hashing(task, small_gpu()));
}

}  // namespace
}  // namespace weft::impl::cuda
