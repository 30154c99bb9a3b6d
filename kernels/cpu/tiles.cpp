#include "kernels/cpu/tiles.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "kernels/common/dtype_dispatch.hpp"

namespace weft::impl::cpu {
namespace {

// A loop shorter than this is mostly overhead.
constexpr int64_t k_short_loop = 8;

template <class Word>
void copy_line(Word* target, int64_t target_step, const Word* source, int64_t source_step,
               int64_t count) {
  if (target_step == 1 && source_step == 1) {
    std::memmove(target, source, count * sizeof(Word));
  } else if (target_step == 1 && source_step == 0) {
    std::fill_n(target, count, *source);
  } else if (target_step == 1 && source_step == -1) {
    std::reverse_copy(source - count + 1, source + 1, target);
  } else {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) {
      target[i * target_step] = source[i * source_step];
    }
  }
}

// Whether going down the columns makes longer loops, or follows memory more closely.
bool prefers_columns(Placement to, Placement from, Tile tile) {
  if (std::min(tile.rows, tile.columns) < k_short_loop) {
    return tile.rows > tile.columns;
  }
  return std::max(std::abs(to.row_stride), std::abs(from.row_stride)) <
         std::max(std::abs(to.column_stride), std::abs(from.column_stride));
}

}  // namespace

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

void copy_tile(std::byte* target, Placement to, const std::byte* source, Placement from, Tile tile,
               int item_size) {
  if (prefers_columns(to, from, tile)) {
    std::swap(tile.rows, tile.columns);
    std::swap(to.row_stride, to.column_stride);
    std::swap(from.row_stride, from.column_stride);
  }
  visit_width(item_size, [&]<class Word>(Word) {
    for (int64_t row = 0; row < tile.rows; ++row) {
      copy_line(reinterpret_cast<Word*>(target) + to.offset + (row * to.row_stride),
                to.column_stride,
                reinterpret_cast<const Word*>(source) + from.offset + (row * from.row_stride),
                from.column_stride, tile.columns);
    }
  });
}

}  // namespace weft::impl::cpu
