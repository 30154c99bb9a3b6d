#pragma once

#include "kernels/cpu/engine/output_writer.hpp"

namespace weft::impl::cpu {

// One thread's work on the tiles of an elementwise task. It computes each in strips that fit the
// program's buffers.
class TileWriter {
 public:
  // The plan and the grid must outlive it.
  TileWriter(const BlockProgram& plan, const TileGrid& grid, Writing writing);

  void write(int64_t first_tile, int64_t last_tile);

 private:
  void write_in_strips(Tile tile, const NonTemporalWriter& writer);
  void prefetch_after(Tile strip) const;

  const TileGrid& grid_;
  const Operands& operands_;
  Writing writing_;
  Tile full_strip_;
  BlockRunner runner_;
  OutputWriter outputs_;
  Placements tile_;
  Placements strip_;
};

}  // namespace weft::impl::cpu
