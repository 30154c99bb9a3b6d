#include <algorithm>
#include <bit>

#include "kernels/cuda/elementwise/row_layout.hpp"
#include "kernels/cuda/search/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_search{
    "kernels/cuda/search/device/search.cuh", "Search", {"build_tree", "build_cells", "run"}};

// A tree is worth building for so many queries, if there is also one for every few elements.
constexpr int64_t k_least_tree_queries = int64_t{1} << 18U;
constexpr int64_t k_most_elements_per_query = 4;
constexpr int64_t k_most_heap_bytes = 128 << 10;

// Likewise for a table, unless the whole tree fits in shared memory.
constexpr int64_t k_least_table_queries = int64_t{1} << 22U;
constexpr int64_t k_least_queries_per_element = 8;
constexpr int64_t k_longest_tabled_array = int64_t{1} << 26U;
// As in kernels/cuda/search/device/rank_table.cuh.
constexpr int k_bucket_bytes = 4;
constexpr int k_cell_bytes = 16;

// As kernels/cuda/search/device/search_tree.cuh lays it out.
struct Tree {
  int heap_depth = 0;
  int levels = 0;
  int64_t size = 0;
};

Tree shape_tree(int64_t length, int key_size, uint64_t shared_bytes) {
  const int64_t heap_bytes = std::min<int64_t>(k_most_heap_bytes, std::bit_floor(shared_bytes));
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

KernelPlan plan_search(const SearchTask& task, const DeviceProperties& device,
                       ScratchLayout* scratch) {
  const ElementwiseTask& queries = task.queries;
  const int64_t count = queries.space.size();
  const int key_size = std::max(item_size(queries.program.result_dtype()), 4);
  const bool uses_tree = scratch != nullptr && count >= k_least_tree_queries &&
                         count >= task.length / k_most_elements_per_query;
  const bool uses_table = uses_tree && count >= k_least_table_queries &&
                          count / k_least_queries_per_element >= task.length &&
                          task.length <= k_longest_tabled_array &&
                          shape_tree(task.length, key_size, device.local_mem_size).levels > 0;
  // Floats need several buckets for each power of two, and doubles have more of those.
  const int bucket_bits = key_size == 8 ? 13 : 12;
  const int buckets = uses_table ? 1 << bucket_bits : 0;
  const int bucket_bytes = buckets * k_bucket_bytes;
  const Tree tree =
      uses_tree ? shape_tree(task.length, key_size, device.local_mem_size - bucket_bytes) : Tree();
  const int64_t cells = uses_table ? ((task.length - 1) * 2 / 3) + buckets + 1 : 0;
  const int threads = uses_tree ? 1024 : k_block_size;
  const int unroll = uses_tree ? 4 : 1;
  const RowLayout layout({queries.operands, queries.space, nullptr, 0, false, 1});
  const bool wide_index = needs_wide_index(queries.space) || task.length > INT32_MAX;

  KernelPlan plan{{&k_search, wide_index, &queries.program, &queries.operands},
                  ParameterList(wide_index)};
  plan.spec.block_size = threads;
  // This frees the compiler to spend registers on keeping loads in flight.
  plan.spec.least_blocks = 1;
  plan.spec.settings = {{"answer", static_cast<int>(task.answer)},
                        {"uses_tree", uses_tree ? 1 : 0},
                        {"uses_table", uses_table ? 1 : 0},
                        {"bucket_bits", bucket_bits},
                        {"unroll", unroll}};
  layout.add_to(plan.spec);

  ParameterList& parameters = plan.parameters;
  parameters.add_operands(queries.program, queries.operands);
  layout.add_to(parameters);
  parameters.add_address(task.sorted);
  parameters.add(task.stride);
  parameters.add(task.length);
  parameters.add(task.length - 1);
  parameters.add(tree.heap_depth);
  parameters.add(tree.levels);
  parameters.add(tree.size);
  parameters.add(uses_tree ? scratch->take(tree.size * key_size) : 0);
  parameters.add(uses_table ? scratch->take(bucket_bytes + k_bucket_bytes) : 0);
  parameters.add(uses_table ? scratch->take(cells * k_cell_bytes) : 0);
  parameters.add(cells);

  // Each block loads the heap, so there are only as many as run at once.
  const int64_t most_blocks = int64_t{device.compute_units} * (uses_tree ? 2 : 256);
  plan.blocks = {ceil_divide(std::max<int64_t>(tree.size, uses_table ? buckets + 1 : 0), threads),
                 ceil_divide(cells, threads),
                 std::min(ceil_divide(count, int64_t{threads} * unroll), most_blocks)};
  plan.shared_bytes[2] = uses_tree ? bucket_bytes + (key_size << tree.heap_depth) : 0;
  return plan;
}

}  // namespace weft::impl::cuda
