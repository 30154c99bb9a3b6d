// Operands that are interleaved in memory, as the columns of a matrix with short rows are. One
// transpose moves them all, where each alone would take a strided pass.
#pragma once

#include <span>
#include <vector>

#include "kernels/common/tasks/operands.hpp"
#include "kernels/cpu/engine/tiles.hpp"

namespace weft::impl::cpu {

using OperandNumbers = SmallVector<int, 8>;

// Operands whose first elements follow one another, in that order.
using Bundle = std::vector<int>;

// Tiles have the last axis of `space` as their columns.
std::vector<Bundle> find_bundles(const Operands& operands, std::span<const int> candidates,
                                 const IterationSpace& space);

// A dense tile for each member of a bundle.
struct Planes {
  std::byte* first;
  int64_t pitch;  // in bytes

  std::byte* operator[](int64_t member) const { return first + (member * pitch); }
};

void deinterleave(Planes planes, const Bundle& bundle, const Operands& operands,
                  const Placements& placements, Tile tile);
void interleave(Planes planes, const Bundle& bundle, const Operands& operands,
                const Placements& placements, Tile tile);

}  // namespace weft::impl::cpu
