// A vectorised interpreter. It runs a program on one tile at a time, a step over the whole tile
// before the next step, in buffers that stay in the cache. A buffer is reused once its value's last
// reader has run.
#pragma once

#include <memory>

#include "kernels/common/tasks/elementwise.hpp"
#include "kernels/cpu/engine/block_functions.hpp"
#include "kernels/cpu/engine/cache_lines.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/engine/tuning.hpp"

namespace weft::impl::cpu {

// A program's steps with their functions and buffers chosen. Threads share it.
class BlockProgram {
 public:
  static constexpr int64_t k_usual_buffer_bytes = engine_tuning::k_usual_buffer_bytes;

  // The operands must outlive it.
  BlockProgram(const Program& program, const Operands& operands,
               int64_t buffer_bytes = k_usual_buffer_bytes);

  [[nodiscard]] const Operands& operands() const { return operands_; }
  // The most elements in a tile.
  [[nodiscard]] int64_t capacity() const { return buffer_bytes_ / widest_; }
  // Whether a runner's buffers are too many or too large for the stack.
  [[nodiscard]] bool needs_heap() const { return buffer_count_ * buffer_bytes_ > k_stack_bytes; }
  // Whether it is one function of inputs alone, which needs no buffer if all operands are dense.
  [[nodiscard]] bool is_one_step_on_inputs() const;

 private:
  friend class BlockRunner;
  static constexpr int64_t k_stack_bytes = engine_tuning::k_stack_buffers * k_usual_buffer_bytes;

  struct Step {
    int node;
    int buffer;
    BlockFunction function = nullptr;
    BlockFunction if_uniform = nullptr;  // for a second argument whose values are all the same
    SelectFunction select = nullptr;
    bool is_copied = false;  // an input that is a later result, which an earlier one may overwrite
  };

  [[nodiscard]] Step plan_step(int node, int buffer) const;

  Program program_;
  const Operands& operands_;
  int64_t buffer_bytes_;
  SmallVector<Step, 32> fixed_;  // values that are the same for every tile
  SmallVector<Step, 32> steps_;
  int buffer_count_ = 0;
  int widest_ = 1;
};

// One thread's buffers for a BlockProgram.
class BlockRunner {
 public:
  BlockRunner(const BlockProgram& plan, Tile largest);

  // Computes a tile, and returns result(0). That is put in `target`, if one is given and saves a
  // copy. Later steps may read the inputs, so only a program of one result may be given one.
  const std::byte* run(Tile tile, const Placements& placements, std::byte* target = nullptr);
  // Where a result of the last tile lies, row after row.
  [[nodiscard]] const std::byte* result(int number) const {
    return values_[plan_.program_.results[number]];
  }

 private:
  struct alignas(k_cache_line_bytes) CacheLine {
    std::byte bytes[k_cache_line_bytes];
  };

  [[nodiscard]] bool is_uniform(int node, int64_t count) const;
  [[nodiscard]] std::byte* buffer(int number) const { return lines_[number * buffer_lines_].bytes; }

  const BlockProgram& plan_;
  int64_t buffer_lines_;
  std::array<CacheLine, BlockProgram::k_stack_bytes / sizeof(CacheLine)> on_stack_;
  std::unique_ptr<CacheLine[]> on_heap_;
  CacheLine* lines_;
  SmallVector<const std::byte*, 32> values_;  // of each node
};

}  // namespace weft::impl::cpu
