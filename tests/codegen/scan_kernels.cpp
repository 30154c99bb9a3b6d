#include <string>

#include "kernels/cuda/jit/kernel_source.hpp"
#include "kernels/cuda/scan/plans.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl::cuda {
namespace {

// Along axis 1 of a row-major array of shape (outer, length, inner). Planning reads no memory.
ScanTask task_of(ScanKind kind, DType dtype, int64_t outer, int64_t length, int64_t inner) {
  static std::byte anywhere;
  ScanTask task;
  task.kind = kind;
  task.program.nodes = {{NodeKind::input, dtype}};
  task.operands = {{{&anywhere, dtype}}, {{&anywhere, dtype}}};
  task.lines = {{outer, inner}, {{length * inner, 1}, {length * inner, 1}}};
  task.lines.collapse(0);
  task.steps = {inner, inner};
  task.length = length;
  if (kind == ScanKind::totals) {
    task.offsets = {.operand = {&anywhere, DType::uint16}, .stride = 1, .count = 10};
  }
  return task;
}

ScanPlan plan_of(const ScanTask& task) {
  return {task, 40, 4 << 20};
}

std::string ptx_of(const KernelPlan& plan) {
  const CompiledModule module = compile(compile_request(plan, 75));
  CHECK(module.log.empty());
  return module.ptx;
}

std::string ptx_of(const ScanTask& task) {
  const ScanPlan plan = plan_of(task);
  std::array<std::byte, 1> scratch{};
  return ptx_of(plan.plan_batch(0, scratch.data()));
}

// Whether the compiled kernel waits for other tiles.
bool looks_back(const ScanTask& task) {
  return ptx_of(task).find("ld.volatile.global") != std::string::npos;
}

TEST_CASE("scans compile for each form of tile", "[nvrtc]") {
  CHECK(looks_back(task_of(ScanKind::inclusive, DType::float32, 1, 1 << 20, 1)));
  CHECK(looks_back(task_of(ScanKind::exclusive, DType::int64, 999, int64_t{1} << 24U, 3)));
  CHECK(looks_back(task_of(ScanKind::inclusive, DType::float32, 1, 4096, 4099)));
  CHECK_FALSE(looks_back(task_of(ScanKind::exclusive, DType::uint8, 1, 3, 1 << 20)));

  CHECK_FALSE(looks_back(task_of(ScanKind::inclusive, DType::float32, 9999, 9999, 1)));

  ScanTask linear = task_of(ScanKind::linear, DType::float64, 50, 1000, 1);
  linear.program.results = {0, 0, 0};
  CHECK(looks_back(linear));
}

TEST_CASE("the wide states of float scans fit a block's shared memory", "[nvrtc]") {
  const DType dtype = GENERATE(DType::float32, DType::float64);
  const bool is_linear = GENERATE(false, true);
  ScanTask task = task_of(is_linear ? ScanKind::linear : ScanKind::exclusive, dtype, 1, 9999, 4096);
  task.fold = is_linear ? Fold::sum : Fold::prod;
  task.program.nodes.push_back({NodeKind::uniform, dtype});
  task.program.results = {0, 1};
  CHECK(looks_back(task));
}

TEST_CASE("so do those of complex scans and segmented reductions", "[nvrtc]") {
  const ScanKind kind = GENERATE(ScanKind::exclusive, ScanKind::linear, ScanKind::totals);
  const int64_t inner = GENERATE(1, 4096);
  ScanTask task = task_of(kind, DType::complex128, 1, 99'999, inner);
  if (kind == ScanKind::linear) {
    task.program.results = {0, 0, 0};
  } else {
    task.fold = kind == ScanKind::totals ? Fold::std : Fold::prod;
    task.operands.output().dtype = task.folded_dtype();
  }
  CHECK(looks_back(task) == (kind != ScanKind::totals));
}

TEST_CASE("segmented reductions compile for each kind of state, and wait for no other block",
          "[nvrtc]") {
  const Fold fold = GENERATE(Fold::min, Fold::mean, Fold::std, Fold::argmax);
  const bool is_wide = GENERATE(false, true);
  ScanTask task =
      task_of(ScanKind::totals, DType::float64, 1, is_wide ? 8 : 5000, is_wide ? 999 : 1);
  task.fold = fold;
  task.skip_nan = true;
  task.operands.output().dtype = task.folded_dtype();
  CHECK_FALSE(looks_back(task));
}

TEST_CASE("aligned tiles move 16 bytes at a time, and look-back prefetches them", "[nvrtc]") {
  alignas(16) static std::array<std::byte, 2> memory;
  ScanTask task = task_of(ScanKind::inclusive, DType::uint8, 1, 1 << 20, 1);
  task.fold = Fold::max;
  const int offset = GENERATE(0, 1);
  task.operands[1].data = task.operands[0].data = memory.data() + offset;
  const std::string ptx = ptx_of(task);
  CHECK((ptx.find("ld.global.v4") != std::string::npos) == (offset == 0));
  CHECK((ptx.find("st.global.v4") != std::string::npos) == (offset == 0));
  CHECK(ptx.find("prefetch.global") != std::string::npos);
}

TEST_CASE("a segmented variance of bytes adds four at a time", "[nvrtc]") {
  ScanTask task = task_of(ScanKind::totals, DType::int8, 1, 1 << 20, 1);
  task.program.nodes.push_back({NodeKind::cast, DType::float64});
  task.program.results = {1};
  task.fold = Fold::var;
  task.operands.output().dtype = DType::float64;
  CHECK(ptx_of(task).find("dp4a") != std::string::npos);
}

TEST_CASE("a scan's scratch memory is under 1% of its input", "[nvrtc]") {
  const DType stored = GENERATE(DType::uint8, DType::float16, DType::int64);
  const int64_t inner = GENERATE(1, 3, 16, 100, 4096);
  const int64_t length = (int64_t{1} << 26U) / inner;
  CAPTURE(info(stored).name, inner);
  ScanTask task = task_of(ScanKind::inclusive, DType::int64, 1, length, inner);
  task.operands[0].dtype = stored;
  CHECK(plan_of(task).scratch_bytes() * 100 <
        static_cast<uint64_t>(length * inner * item_size(stored)));
}

TEST_CASE("so is that of a linear scan of bytes in floats", "[nvrtc]") {
  const DType dtype = GENERATE(DType::float32, DType::float64);
  const int64_t inner = GENERATE(1, 3, 1000);
  const int64_t length = (int64_t{1} << 23U) / inner;
  CAPTURE(info(dtype).name, inner);
  ScanTask task = task_of(ScanKind::linear, dtype, 1, length, inner);
  task.operands[0].dtype = DType::uint8;
  task.program.nodes.push_back({NodeKind::uniform, dtype});
  task.program.results.push_back(1);
  CHECK(plan_of(task).scratch_bytes() * 100 < static_cast<uint64_t>(length * inner));
}

TEST_CASE("so is that of a segmented reduction, however wide its state", "[nvrtc]") {
  const Fold fold = GENERATE(Fold::sum, Fold::var, Fold::argmax);
  const int64_t inner = GENERATE(1, 2, 3, 5, 100, 4096, 100'000);
  const int64_t length = (int64_t{1} << 26U) / inner;
  CAPTURE(fold, inner);
  ScanTask task = task_of(ScanKind::totals, DType::float64, 1, length, inner);
  task.fold = fold;
  task.operands[0].dtype = DType::uint8;
  CHECK(plan_of(task).scratch_bytes() * 100 < static_cast<uint64_t>(length * inner));
}

TEST_CASE("finding runs compiles for each kind of key", "[nvrtc]") {
  const DType dtype =
      GENERATE(DType::boolean, DType::int64, DType::bfloat16, DType::float32, DType::complex128);
  const KernelPlan plan = plan_runs({.keys = {nullptr, dtype}, .stride = 1, .length = 10});
  CHECK(ptx_of(plan).find("vote") != std::string::npos);
}

}  // namespace
}  // namespace weft::impl::cuda
