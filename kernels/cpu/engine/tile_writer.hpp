#pragma once

#include "kernels/cpu/engine/block_program.hpp"
#include "kernels/cpu/engine/non_temporal.hpp"

namespace weft::impl::cpu {

// How the results of a tile reach the outputs.
enum class Writing : uint8_t {
  direct,        // as they are computed, if there is one output
  in_rows,       // likewise, a whole row of a tile at once, for a program that needs no buffers
  buffered,      // after all are computed
  non_temporal,  // buffered, and then stored past the caches
};

// One thread's work on the tiles of an elementwise task. It computes each in strips that fit the
// program's buffers.
class TileWriter {
 public:
  // The plan and the grid must outlive it.
  TileWriter(const BlockProgram& plan, const TileGrid& grid, Writing writing);

  void write(int64_t first_tile, int64_t last_tile);

 private:
  void write_in_strips(Tile tile, const NonTemporalWriter& writer);
  void write_strip(Tile strip, const Placements& placements, const NonTemporalWriter& writer);
  void store(int output, const std::byte* values, Tile strip, const Placements& placements,
             const NonTemporalWriter& writer) const;
  void prefetch_after(Tile strip) const;

  const TileGrid& grid_;
  const Operands& operands_;
  Writing writing_;
  Tile full_strip_;
  BlockRunner runner_;
  Placements tile_;
  Placements strip_;
};

}  // namespace weft::impl::cpu
