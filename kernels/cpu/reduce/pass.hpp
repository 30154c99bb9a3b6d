// One pass over the operands of a task that is not staged, for folds that have one order.
#pragma once

#include "kernels/cpu/engine/output_writer.hpp"
#include "kernels/cpu/reduce/folder.hpp"

namespace weft::impl::cpu {

using FoldPlans = SmallVector<FoldPlan, ReduceTask::k_most_folds>;

// Threads share it.
struct Pass {
  // If no order is given, it chooses one. With `stores`, it also writes the outputs that are for
  // each value.
  Pass(const ReduceTask& reduction, const FoldPlans& plans, const std::optional<FoldOrder>& owed,
       bool stores);

  [[nodiscard]] Rectangle rectangle(Range group, Range step) const;
  // The rows of a step that are computed and added at a time, for so many columns.
  [[nodiscard]] int64_t slab_rows(int64_t columns) const;

  const ReduceTask& task;
  FoldPlans folds;
  OperandNumbers stored;  // the outputs for the program's first results
  BlockProgram program;   // its other results are what is folded
  FoldOrder order;
  SmallVector<int, ReduceTask::k_most_folds> result_of;  // each fold
  // The results that a fold that rounds takes. It must have all pieces of a step at once.
  SmallVector<int, ReduceTask::k_most_folds> gathered;
  bool is_unbuffered;  // whether wide columns are folded where they lie
};

// One thread's work on the groups of a pass.
class PassFolder final : public Folder {
 public:
  explicit PassFolder(const Pass& pass);

  void fold_group(Range group, int64_t first_step, int64_t last_step);
  void write_results(Range group);

 private:
  void add_step(Range step, std::span<const Sink> sinks) override;
  void add_unbuffered(const Rectangle& whole, std::span<const Sink> sinks);
  void add_computed(const Rectangle& whole, std::span<const Sink> sinks);
  void prefetch_after(Tile tile) const;
  void compute(const Piece& piece, const Rectangle& whole);
  void add_piece(const Piece& piece, const Sink& sink) const;
  [[nodiscard]] std::byte* gathered(int result) const {
    return gathered_.data() + ((result - pass_.stored.size()) * gathered_pitch_);
  }

  const Pass& pass_;
  int64_t capacity_;
  BlockRunner runner_;
  OutputWriter outputs_;
  NonTemporalWriter writer_{false};
  int64_t gathered_pitch_;
  AlignedBytes gathered_;
  Placements placements_;
  Range group_;
};

}  // namespace weft::impl::cpu
