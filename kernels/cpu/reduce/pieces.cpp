#include "kernels/cpu/reduce/pieces.hpp"

#include <algorithm>

namespace weft::impl::cpu {
namespace {

// The places from this one to the end of the last axis.
int64_t left_in_line(const IterationSpace& space, int64_t place) {
  const int64_t length = space.shape.back();
  return length - (place < length ? place : place % length);
}

void add_offsets(const IterationSpace& space, int64_t place, Placements& placements) {
  for (int axis = space.rank() - 1; place > 0; --axis) {
    const int64_t extent = space.shape[axis];
    const int64_t rest = place < extent ? 0 : place / extent;
    for (int operand = 0; operand < space.strides.size(); ++operand) {
      placements[operand].offset += (place - (rest * extent)) * space.strides[operand][axis];
    }
    place = rest;
  }
}

}  // namespace

void measure_piece(Piece& piece, const Rectangle& whole, int64_t capacity, Placements& placements) {
  const IterationSpace& across = whole.inner_space;
  const int64_t outer = whole.outer.first + piece.outer;
  const int64_t inner = whole.inner.first + piece.inner;
  const int64_t room = std::min(whole.inner.count - piece.inner, capacity);
  const int64_t columns = std::min(room, left_in_line(across, inner));
  const bool takes_lone_rows =
      whole.size() > capacity && columns >= engine_tuning::k_least_lone_row;
  piece.has_outer_rows = columns == whole.inner.count && whole.outer.count > 1 && !takes_lone_rows;

  const IterationSpace& down = piece.has_outer_rows ? whole.outer_space : across;
  const int row_axis = std::max(down.rank() - (piece.has_outer_rows ? 1 : 2), 0);
  int64_t rows = 1;
  if (piece.has_outer_rows) {
    rows =
        std::min({whole.outer.count - piece.outer, left_in_line(down, outer), capacity / columns});
  } else if (across.rank() > 1 && columns == across.shape.back()) {
    const int64_t extent = across.shape[row_axis];
    rows = std::min(room / columns, extent - (inner / columns % extent));
  }
  piece.tile = {rows, columns};

  for (int operand = 0; operand < across.strides.size(); ++operand) {
    placements[operand] = {0, down.strides[operand][row_axis], across.strides[operand].back()};
  }
  add_offsets(whole.outer_space, outer, placements);
  add_offsets(across, inner, placements);
}

}  // namespace weft::impl::cpu
