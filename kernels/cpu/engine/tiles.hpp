// Splitting an iteration space into rectangles over its last two axes, and copying them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/iteration_space.hpp"
#include "kernels/cpu/engine/tuning.hpp"

namespace weft::impl::cpu {

using engine_tuning::k_parallel_grain;

struct Tile {
  int64_t rows;
  int64_t columns;

  [[nodiscard]] int64_t size() const { return rows * columns; }
};

// Where one operand has a tile's elements, counted in elements from the operand's first.
struct Placement {
  int64_t offset = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;

  static Placement dense(Tile tile) { return {0, tile.columns, 1}; }
  [[nodiscard]] int64_t offset_of(int64_t row, int64_t column) const {
    return offset + (row * row_stride) + (column * column_stride);
  }
  [[nodiscard]] bool is_dense(Tile tile) const {
    return (tile.columns == 1 || column_stride == 1) &&
           (tile.rows == 1 || row_stride == tile.columns);
  }
};

using Placements = SmallVector<Placement, 8>;

// The tiles of a space, numbered in row-major order.
class TileGrid {
 public:
  // The tiles have at most `capacity` elements and `most_columns` columns. A space of one axis has
  // one row. It must outlive the grid.
  TileGrid(const IterationSpace& space, int64_t capacity, int64_t most_columns);

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] Tile full_tile() const { return full_; }

  // Gives a tile's extents, and sets each operand's placement.
  Tile locate(int64_t number, Placements& placements) const;

 private:
  const IterationSpace& space_;
  Tile whole_;
  Tile full_{};
  Tile tiles_{};  // how many there are down and across
  int64_t count_;
};

void copy_tile(std::byte* target, const Placement& to, const std::byte* source,
               const Placement& from, Tile tile, int item_size);

}  // namespace weft::impl::cpu
