#include "kernels/cuda/index/operand_plans.hpp"

namespace weft::impl::cuda {
namespace {

int signed_size(DType dtype) {
  return kind_of(dtype) == Kind::signed_integer ? -item_size(dtype) : item_size(dtype);
}

}  // namespace

KernelPlan plan_locator(const KernelTemplate& kernel, const Indexing& indexing, int unroll) {
  const bool wide_index = needs_wide_index(indexing);
  KernelPlan plan{{&kernel, wide_index}, ParameterList(wide_index)};
  plan.parameters.add_walk(indexing.space);
  plan.parameters.add(LocatorParameters{.count = indexing.space.size()});
  int common_size = signed_size(indexing.axes[0].indices.dtype);
  for (const IndexedAxis& axis : indexing.axes) {
    plan.parameters.add(LocatorAxis{.indices = AnyAddress(axis.indices.data),
                                    .signed_size = signed_size(axis.indices.dtype),
                                    .extent = axis.extent,
                                    .stride = axis.stride});
    common_size = common_size == signed_size(axis.indices.dtype) ? common_size : 0;
  }
  plan.parameters.add(indexing.report);
  plan.spec.settings = {{"unroll", unroll},
                        {"rank", indexing.space.rank()},
                        {"axes", indexing.axes.size()},
                        {"mode", static_cast<int>(indexing.mode)},
                        {"signed_size", common_size}};
  return plan;
}

KernelPlan plan_scatter_operands(const KernelTemplate& kernel, const ScatterTask& task,
                                 LargeValueMemory large, int unroll) {
  KernelPlan plan = plan_locator(kernel, task, unroll);
  plan.spec.settings.push_back({"how", static_cast<int>(task.how)});
  plan.spec.settings.push_back({"is_boolean", task.list.dtype == DType::boolean ? 1 : 0});
  plan.spec.settings.push_back({"sends_numbers", task.list.data == nullptr ? 1 : 0});
  plan.spec.settings.push_back({"range_guard", static_cast<int>(range_guard(task))});
  plan.spec.types = {
      {"Element", task.table.dtype}, {"Source", task.list.dtype}, {"Common", task.common_dtype()}};
  Operand slots = task.table;
  slots.advance(task.lowest_offset);
  plan.parameters.add(ScatterOperandsParameters{.slots = AnyAddress(slots.data),
                                                .values = AnyAddress(task.list.data),
                                                .lowest_offset = task.lowest_offset,
                                                .span = task.span});
  if (range_guard(task) == RangeGuard::set_aside) {
    add_large_value_filter(plan, task, sum_dtype(task), large);
  }
  return plan;
}

}  // namespace weft::impl::cuda
