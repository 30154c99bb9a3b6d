#pragma once

#include "kernels/cpu/engine/block_program.hpp"
#include "kernels/cpu/engine/non_temporal.hpp"

namespace weft::impl::cpu {

// How the results of a tile reach the outputs.
enum class Writing : uint8_t {
  direct,        // as they are computed, where nothing that is still to be read is in the way
  in_rows,       // likewise, a whole row of a tile at once, for a program that needs no buffers
  buffered,      // after all are computed
  non_temporal,  // buffered, and then stored past the caches
};

// One thread's way from the first results of a program to their outputs.
class OutputWriter {
 public:
  // Result n goes to the operand outputs[n]. The plan must outlive it.
  OutputWriter(const BlockProgram& plan, const OperandNumbers& outputs, Writing writing);

  // Computes a tile that fits the plan's buffers, and stores it.
  void write(BlockRunner& runner, Tile tile, const Placements& placements,
             const NonTemporalWriter& writer) const;

 private:
  struct Output {
    int operand;
    bool is_direct;
    std::byte* plane = nullptr;  // where it waits for the rest of its bundle
  };

  void store(int operand, const std::byte* values, Tile tile, const Placement& placement,
             const NonTemporalWriter& writer) const;

  const BlockProgram& plan_;
  std::vector<Bundle> bundles_;
  AlignedBytes planes_;
  SmallVector<Output, 8> outputs_;
};

}  // namespace weft::impl::cpu
