// A fold's order takes ranges of places, which know nothing of the axes that other operands keep
// apart. Here they are cut into tiles, in which every operand has even strides.
#pragma once

#include "kernels/cpu/engine/tiles.hpp"

namespace weft::impl::cpu {

// Places of a space, which are numbered in row-major order.
struct Range {
  int64_t first = 0;
  int64_t count = 1;
};

// Each of some places in one space, with each of some in another. Its values are laid out row by
// row, with a row for each outer place.
struct Rectangle {
  const IterationSpace& outer_space;
  Range outer;
  const IterationSpace& inner_space;
  Range inner;

  [[nodiscard]] int64_t size() const { return outer.count * inner.count; }
};

// Consecutive values of a rectangle.
struct Piece {
  Tile tile{};
  int64_t outer = 0;  // of the first, counted from the rectangle's
  int64_t inner = 0;
  bool has_outer_rows = false;  // or else all of the tile is in one row of the rectangle

  [[nodiscard]] int64_t offset_in(const Rectangle& whole) const {
    return (outer * whole.inner.count) + inner;
  }
};

// Sets the tile of a piece from its start, to at most `capacity` values. It also sets the first
// placements, one for each operand of the spaces.
void measure_piece(Piece& piece, const Rectangle& whole, int64_t capacity, Placements& placements);

template <class Visit>
void each_piece(const Rectangle& whole, int64_t capacity, Placements& placements,
                const Visit& visit) {
  for (Piece piece; piece.outer < whole.outer.count;) {
    measure_piece(piece, whole, capacity, placements);
    visit(piece);
    piece.inner += piece.has_outer_rows ? piece.tile.columns : piece.tile.size();
    if (piece.inner == whole.inner.count) {
      piece.outer += piece.has_outer_rows ? piece.tile.rows : 1;
      piece.inner = 0;
    }
  }
}

}  // namespace weft::impl::cpu
