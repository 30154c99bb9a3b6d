// For tests of the kernel cache. Each runs in a child process with an empty cache on disk, on the
// GPU if that is the device under test, and else on the mock driver.
#pragma once

#include <source_location>
#include <stdexcept>
#include <string>

#include "capi/ops/core/computation.hpp"
#include "kernels/cuda/elementwise/plans.hpp"
#include "kernels/cuda/queue.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/mock_driver.hpp"

namespace weft::impl::cuda {

// A child cannot use Catch2's assertions.
inline void expect(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) {
    throw std::runtime_error(text_of(where.file_name(), ':', where.line(), " does not hold"));
  }
}

// Returns the child's output.
inline std::string check_child(const std::string& name, const test::Arguments& arguments = {},
                               bool must_mock = false) {
  const test::TempFolder cache;
  test::Variables variables =
      test::on_gpu() && !must_mock ? test::Variables() : test::on_mock_gpu();
  variables["WEFT_CACHE_DIR"] = cache.path();
  variables["WEFT_CACHE_SIZE"] = "64M";
  const test::Finished child = test::run_child(name, variables, arguments);
  INFO(child.output);
  CHECK(child.status == 0);
  return child.output;
}

// A GPU with a cache of its own, and any number of different kernels that all negate one int32.
class CacheFixture {
 public:
  explicit CacheFixture(int capacity = jit_tuning::k_most_loaded_kernels)
      : gpu(0, account_, capacity) {}

  // The same task, for a kernel that depends on `op`.
  [[nodiscard]] ElementwiseTask task_of(Op op) const {
    Array array = Array::empty(Device::host().default_stream(), DType::int32, {1});
    array.offset = data_ - array.data();
    Computation computation;
    const Value result = computation.apply(op, computation.input(array, "x"));
    ElementwiseTask task{computation.program(result),
                         {{array.operand()}, {array.operand()}},
                         {array.shape, {array.strides, array.strides}}};
    task.normalize();
    return task;
  }

  [[nodiscard]] KernelPlan plan(int variant, const char* setting = "variant") const {
    KernelPlan plan = plan_elementwise(task_);
    plan.spec.settings.push_back({setting, variant});
    return plan;
  }

  bool prepare(const KernelPlan& plan) { return gpu.kernels.prepare(plan); }
  bool prepare(int variant) { return prepare(plan(variant)); }

  KernelCache::Pin find(const KernelPlan& plan) {
    return gpu.kernels.find({*plan.spec.kernel, plan.spec.digest(), 0},
                            gpu.kernels.request_maker(plan, 0));
  }
  KernelCache::Pin find(int variant) { return find(plan(variant)); }

 private:
  PoolAccount account_;

 public:
  Gpu gpu;
  CudaQueue queue{gpu, 0};

 private:
  std::byte* data_ = queue.allocate(256);
  ElementwiseTask task_ = task_of(Op::negative);
};

}  // namespace weft::impl::cuda
