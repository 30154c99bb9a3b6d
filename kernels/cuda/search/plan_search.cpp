#include <algorithm>
#include <bit>

#include "kernels/cuda/row_layout.hpp"
#include "kernels/cuda/search/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_search{"search", "Search", {"build_tree", "run"}};

// A tree is worth building for so many queries, if there is also one for every few elements.
constexpr int64_t k_least_tree_queries = int64_t{1} << 18U;
constexpr int64_t k_most_elements_per_query = 4;
constexpr int64_t k_most_heap_bytes = 128 << 10;

// As kernels/cuda/device/search.cuh lays it out.
struct Tree {
  int heap_depth = 0;
  int levels = 0;
  int64_t size = 0;
};

Tree shape_tree(int64_t length, int key_size, int64_t heap_bytes) {
  const int fan = 32 / key_size;
  Tree tree;
  int64_t entries = length - 1;
  for (; entries >= heap_bytes / key_size; entries /= fan) {
    tree.size += ((entries / fan) + 1) * fan;
    ++tree.levels;
  }
  // Eight keys or more, so that the levels after the heap start on a sector.
  tree.heap_depth = std::max<int>(std::bit_width(static_cast<uint64_t>(entries)), 3);
  tree.size += int64_t{1} << tree.heap_depth;
  return tree;
}

}  // namespace

KernelPlan plan_search(const SearchTask& task, const DeviceProperties& device) {
  const ElementwiseTask& queries = task.queries;
  const int64_t count = queries.space.size();
  const bool uses_tree =
      count >= k_least_tree_queries && count >= task.length / k_most_elements_per_query;
  const int key_size = std::max(item_size(queries.program.result_dtype()), 4);
  const int64_t heap_bytes =
      std::min<int64_t>(k_most_heap_bytes, std::bit_floor(device.local_mem_size));
  const Tree tree = uses_tree ? shape_tree(task.length, key_size, heap_bytes) : Tree();
  const int threads = uses_tree ? 1024 : k_block_size;
  const int unroll = uses_tree ? 4 : 1;
  const RowLayout layout({queries.operands, queries.space, nullptr, 0, false, 1});
  const bool wide_index = needs_wide_index(queries.space) || task.length > INT32_MAX;

  KernelPlan plan{{&k_search, wide_index, &queries.program, queries.operands.data()},
                  Parameters(wide_index)};
  plan.spec.block_size = threads;
  // This frees the compiler to spend registers on keeping loads in flight.
  plan.spec.least_blocks = 1;
  plan.spec.settings = {{"answer", static_cast<int>(task.answer)},
                        {"uses_tree", uses_tree ? 1 : 0},
                        {"unroll", unroll}};
  layout.add_to(plan.spec);

  Parameters& parameters = plan.parameters;
  parameters.add_operands(queries.program, queries.operands);
  layout.add_to(parameters);
  parameters.add_address(task.sorted);
  parameters.add(task.stride);
  parameters.add(task.length);
  parameters.add(tree.heap_depth);
  parameters.add(tree.levels);
  parameters.add(tree.size);
  parameters.add_address(nullptr);
  plan.scratch_bytes = tree.size * key_size;

  // Each block loads the heap, so there are only as many as run at once.
  const int64_t most_blocks = int64_t{device.compute_units} * (uses_tree ? 2 : 256);
  plan.blocks = {ceil_divide(tree.size, threads),
                 std::min(ceil_divide(count, int64_t{threads} * unroll), most_blocks)};
  plan.shared_bytes[1] = uses_tree ? key_size << tree.heap_depth : 0;
  return plan;
}

}  // namespace weft::impl::cuda
