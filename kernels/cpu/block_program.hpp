// Runs a program on one tile at a time, a step over the whole tile before the next step, in buffers
// that stay in the cache.
#pragma once

#include <memory>

#include "kernels/common/tasks.hpp"
#include "kernels/cpu/block_functions.hpp"
#include "kernels/cpu/tiles.hpp"

namespace weft::impl::cpu {

// A program's steps with their functions and buffers chosen. Threads share it.
class BlockProgram {
 public:
  // Both must outlive it.
  BlockProgram(const Program& program, const Operands& operands);

  // The most elements in a tile.
  [[nodiscard]] int64_t capacity() const { return k_buffer_bytes / widest_; }

 private:
  friend class BlockRunner;
  static constexpr int64_t k_buffer_bytes = 8192;

  struct Step {
    int node;
    int buffer;
    BlockFunction function = nullptr;
    SelectFunction select = nullptr;
  };

  [[nodiscard]] Step plan_step(int node, int buffer) const;

  const Program& program_;
  const Operands& operands_;
  SmallVector<Step, 32> fixed_;  // values that are the same for every tile
  SmallVector<Step, 32> steps_;
  int buffer_count_ = 0;
  int widest_ = 1;
};

// One thread's buffers for a BlockProgram.
class BlockRunner {
 public:
  BlockRunner(const BlockProgram& plan, Tile largest);

  // Computes a tile, and returns where its values lie, row after row. They are put in `target`, if
  // that is given and saves a copy.
  const std::byte* run(Tile tile, const Placements& placements, std::byte* target = nullptr);

 private:
  struct alignas(64) Buffer {
    std::byte bytes[BlockProgram::k_buffer_bytes];
  };
  static constexpr int k_stack_buffers = 6;

  const BlockProgram& plan_;
  std::array<Buffer, k_stack_buffers> on_stack_;
  std::unique_ptr<Buffer[]> on_heap_;
  Buffer* buffers_;
  SmallVector<const std::byte*, 32> values_;  // of each node
};

}  // namespace weft::impl::cpu
