#include "kernels/cuda/index/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_count{
    "kernels/cuda/index/device/select.cuh", "CountChosen", {"count", "sum_groups", "accumulate"}};
constexpr KernelTemplate k_compact{
    "kernels/cuda/index/device/select.cuh", "Compact", {"write", "pad"}};
constexpr KernelTemplate k_run_positions{
    "kernels/cuda/index/device/run_positions.cuh", "RunPositions", {"fill"}};

constexpr int k_unroll = 8;
constexpr int k_group_tiles = 4096;
constexpr int k_warps = k_block_size / 32;
constexpr int64_t k_most_padding_blocks = 2048;
constexpr int k_run_share = 2048;

DType word_of(DType dtype) {
  return find_dtype(Kind::unsigned_integer, item_size(dtype)).value_or(DType::uint8);
}

// Whether an operand of the mask's space can be read 16 bytes at a time.
bool is_aligned_run(const Mask& mask, int operand, const std::byte* data) {
  return is_row_major(mask.space.shape, mask.space.strides[operand]) &&
         reinterpret_cast<uintptr_t>(data) % 16 == 0;
}

// A plan whose parameters so far are a MaskReader, the count of tiles and their starts.
KernelPlan plan_mask(const KernelTemplate& kernel, const Mask& mask, const int64_t* starts) {
  const DType dtype = mask.elements.dtype;
  const bool is_aligned_bytes =
      item_size(dtype) == 1 && is_aligned_run(mask, 0, mask.elements.data);
  const bool wide_index = needs_wide_index(mask.space);
  KernelPlan plan{{&kernel, wide_index}, ParameterList(wide_index)};
  plan.spec.settings = {{"rank", mask.space.rank()},
                        {"operands", mask.space.strides.size()},
                        {"aligned_bytes", is_aligned_bytes ? 1 : 0}};
  plan.spec.types = {{"Truth", is_float(dtype) ? dtype : word_of(dtype)}};
  plan.parameters.add_address(mask.elements.data);
  plan.parameters.add_walk(mask.space);
  plan.parameters.add(mask.space.size());
  plan.parameters.add(mask.tile_count());
  plan.parameters.add_address(starts);
  return plan;
}

}  // namespace

KernelPlan plan_count(const CountTask& task) {
  KernelPlan plan = plan_mask(k_count, task.mask, task.starts);
  plan.spec.settings.push_back({"group_tiles", k_group_tiles});
  plan.parameters.add_address(nullptr);
  const int64_t whole_groups = task.mask.tile_count() / k_group_tiles;
  plan.blocks = {ceil_divide(task.mask.tile_count(), k_warps), whole_groups, whole_groups + 1};
  plan.scratch_bytes = whole_groups * sizeof(int64_t);
  return plan;
}

KernelPlan plan_compact(const CompactTask& task) {
  KernelPlan plan = plan_mask(k_compact, task.mask, task.starts);
  plan.spec.settings.push_back({"coordinates", task.coordinate_shape.size()});
  plan.spec.settings.push_back({"unroll", k_unroll});
  const bool lists_values = task.copies_values() && item_size(task.output.dtype) <= 2 &&
                            task.output_stride == 1 &&
                            is_aligned_run(task.mask, 1, task.values.data);
  plan.spec.settings.push_back({"lists_values", lists_values ? 1 : 0});
  plan.spec.types.push_back({"Word", word_of(task.output.dtype)});
  plan.parameters.add_address(task.values.data);
  for (const int64_t extent : task.copies_values() ? Dims{1} : task.coordinate_shape) {
    plan.parameters.add_divisor(extent);
  }
  plan.parameters.add(task.coordinate_stride);
  plan.parameters.add_address(task.output.data);
  plan.parameters.add(task.output_stride);
  plan.parameters.add(task.capacity);
  plan.parameters.add(static_cast<int64_t>(task.padding));
  plan.blocks = {
      task.mask.tile_count(),
      task.pads ? std::min(ceil_divide(task.capacity, k_block_size), k_most_padding_blocks) : 0};
  return plan;
}

KernelPlan plan_run_positions(const RunPositionsTask& task) {
  KernelPlan plan{{&k_run_positions, true}, ParameterList(true)};
  plan.spec.settings = {{"share", k_run_share}};
  plan.parameters.add_address(task.ends);
  plan.parameters.add(task.run_count);
  plan.parameters.add_address(task.positions);
  plan.parameters.add(task.length);
  plan.blocks = {ceil_divide(task.length, k_run_share)};
  return plan;
}

}  // namespace weft::impl::cuda
