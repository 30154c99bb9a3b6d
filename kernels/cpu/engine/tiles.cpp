#include "kernels/cpu/engine/tiles.hpp"

#include <algorithm>

namespace weft::impl::cpu {

TileGrid::TileGrid(const IterationSpace& space, int64_t capacity, int64_t most_columns)
    : space_(space),
      whole_{space.rank() > 1 ? space.shape[space.rank() - 2] : 1, space.shape.back()} {
  full_.columns = std::min({whole_.columns, most_columns, capacity});
  full_.rows = std::min(whole_.rows, capacity / full_.columns);
  tiles_ = {ceil_divide(whole_.rows, full_.rows), ceil_divide(whole_.columns, full_.columns)};
  count_ = space.size() / whole_.size() * tiles_.size();
}

Tile TileGrid::locate(int64_t number, Placements& placements) const {
  const int64_t column = number % tiles_.columns * full_.columns;
  number /= tiles_.columns;
  const int64_t row = number % tiles_.rows * full_.rows;
  number /= tiles_.rows;

  const int rank = space_.rank();
  placements.truncate(0);
  for (const Dims& strides : space_.strides) {
    const int64_t row_stride = rank > 1 ? strides[rank - 2] : 0;
    placements.push_back(
        {(row * row_stride) + (column * strides.back()), row_stride, strides.back()});
  }
  for (int axis = rank - 3; axis >= 0; --axis) {
    const int64_t position = number % space_.shape[axis];
    number /= space_.shape[axis];
    for (int operand = 0; operand < placements.size(); ++operand) {
      placements[operand].offset += position * space_.strides[operand][axis];
    }
  }
  return {std::min(full_.rows, whole_.rows - row),
          std::min(full_.columns, whole_.columns - column)};
}

}  // namespace weft::impl::cpu
