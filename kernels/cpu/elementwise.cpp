#include "kernels/cpu/elementwise.hpp"

#include <bit>

#include "kernels/cpu/block_program.hpp"
#include "kernels/cpu/team.hpp"

namespace weft::impl::cpu {
namespace {

// A transposed tile is read in short pieces and written in others. Memory serves longer pieces so
// much faster that a large task gains by tiles that only fit the second-level cache.
constexpr int64_t k_large_buffer_bytes = 65536;
constexpr int64_t k_least_for_large_buffers = int64_t{1} << 20U;

// Whether a tile's results may be written as they are computed.
enum class Writing : uint8_t { direct, buffered };

void run_tile(const ElementwiseTask& task, const TileGrid& grid, int64_t number,
              BlockRunner& runner, Writing writing) {
  Placements placements;
  const Tile tile = grid.locate(number, placements);
  const Operand& output = task.operands.back();
  const Placement& placement = placements.back();
  const int size = item_size(output.dtype);

  const bool is_direct = writing == Writing::direct && placement.is_dense(tile);
  std::byte* target = is_direct ? output.data + (placement.offset * size) : nullptr;
  const std::byte* values = runner.run(tile, placements, target);
  if (values != target) {
    copy_tile(output.data, placement, values, Placement::dense(tile), tile, size);
  }
}

// The axis that tiles should go down: a transposed input's, or a long one if rows are too short to
// fill a tile.
int row_axis(const ElementwiseTask& task, int64_t capacity) {
  if (const int transposed = task.transposed_axis(); transposed >= 0) {
    return transposed;
  }
  const Dims& shape = task.space.shape;
  const int usual = shape.size() - 2;
  if (shape[usual] * shape.back() * 16 >= capacity) {
    return usual;
  }
  return static_cast<int>(std::max_element(shape.begin(), shape.end() - 1) - shape.begin());
}

// Where an operand lies more densely down the rows than along them, tiles are about square, or
// take all the rows that there are.
int64_t most_columns(const IterationSpace& space, int64_t capacity) {
  const int down = space.rank() - 2;
  const auto lies_down = [&](const Dims& strides) {
    return strides[down] != 0 && std::abs(strides[down]) < std::abs(strides.back());
  };
  if (down < 0 || std::none_of(space.strides.begin(), space.strides.end(), lies_down)) {
    return capacity;
  }
  const int64_t side = int64_t{1} << ((std::bit_width(static_cast<uint64_t>(capacity)) - 1) / 2);
  return capacity / std::min(space.shape[down], side);
}

}  // namespace

void execute(const ElementwiseTask& task) {
  const bool wants_large_buffers =
      task.space.size() >= k_least_for_large_buffers && task.transposed_axis() >= 0;
  const BlockProgram plan(
      task.program, task.operands,
      wants_large_buffers ? k_large_buffer_bytes : BlockProgram::k_usual_buffer_bytes);
  IterationSpace space = task.space;
  if (space.rank() > 2) {
    space.swap_axes(row_axis(task, plan.capacity()), space.rank() - 2);
  }
  const TileGrid grid(space, plan.capacity(), most_columns(space, plan.capacity()));
  const int64_t grain = k_parallel_grain / grid.full_tile().size();
  if (plan.needs_heap()) {
    const Team<BlockRunner> team(
        grid.count(), grain, [&] { return std::make_unique<BlockRunner>(plan, grid.full_tile()); });
    team.for_each(0, grid.count(), [&](BlockRunner& runner, int64_t number) {
      run_tile(task, grid, number, runner, Writing::direct);
    });
    return;
  }
  parallel_for(grid.count(), grain, [&](int64_t first, int64_t last) {
    BlockRunner runner(plan, grid.full_tile());
    for (int64_t number = first; number < last; ++number) {
      run_tile(task, grid, number, runner, Writing::direct);
    }
  });
}

void execute_in_place(const ElementwiseTask& pairs) {
  const BlockProgram plan(pairs.program, pairs.operands);
  const TileGrid grid(pairs.space, plan.capacity(), plan.capacity());
  BlockRunner runner(plan, grid.full_tile());
  const bool neighbour_is_below = pairs.operands[1].data < pairs.operands[0].data;
  for (int64_t i = 0; i < grid.count(); ++i) {
    run_tile(pairs, grid, neighbour_is_below ? grid.count() - 1 - i : i, runner, Writing::buffered);
  }
}

}  // namespace weft::impl::cpu
