// A pairwise (tree) reduction. A group of results folds short chains of steps, and merges those in
// a binary tree. A fold's plain form is tried first; where it leaves the range, the steps are taken
// again.
#pragma once

#include <span>

#include "kernels/cpu/engine/block_program.hpp"
#include "kernels/cpu/reduce/fold_plan.hpp"

namespace weft::impl::cpu {

// One thread's states for folds that have one order. A subclass supplies the values.
class Folder {
 public:
  // Both must outlive it. With `takes_all_steps`, it goes on after no fold needs more.
  Folder(std::span<const FoldPlan> folds, const FoldOrder& order, bool takes_all_steps);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  virtual ~Folder() = default;

  // Of the full states of all folds, for one group.
  [[nodiscard]] int64_t part_bytes() const { return std::ssize(folds_) * set_bytes_; }

  // Folds the steps from `first` up to `last`, for `count` results.
  void fold(int64_t count, int64_t first, int64_t last);
  void store_part(std::byte* part) const;
  // Takes the merge of consecutive parts as its states, and spoils them.
  void merge_parts(int64_t count, std::byte* parts);
  // The results, which last until the next call.
  [[nodiscard]] const std::byte* finish(int fold);

 protected:
  // The states of one fold that a step is added to.
  struct Sink {
    int fold;
    const FoldLoops* loops;
    std::byte* states;
  };

  virtual void add_step(Range step, std::span<const Sink> sinks) = 0;

 private:
  using FoldSet = uint32_t;  // a bit for each

  // Each fold has a set of states for the group, then one for each depth of its tree.
  [[nodiscard]] std::byte* states(int fold, int set) const {
    return memory_.data() + (((set * std::ssize(folds_)) + fold) * set_bytes_);
  }
  [[nodiscard]] bool is_plain(int fold) const { return ((plain_ >> fold) & 1U) != 0; }
  [[nodiscard]] const FoldLoops& form(int fold) const;
  [[nodiscard]] bool is_decided(int set) const;

  FoldSet fold_steps(FoldSet live, int64_t first, int64_t last, int set, int depth);
  void fold_chain(FoldSet live, int64_t first, int64_t last, int set);
  void restore_plain_rows(int fold, std::byte* results) const;

  std::span<const FoldPlan> folds_;
  const FoldOrder& order_;
  bool takes_all_steps_;
  int64_t chain_steps_;
  int64_t set_bytes_;
  int set_count_;
  int64_t results_bytes_;
  AlignedBytes memory_;  // the states, then the results as folded and as cast

  int64_t count_ = 0;
  FoldSet plain_ = 0;
};

}  // namespace weft::impl::cpu
