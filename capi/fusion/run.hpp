// Running the steps of a tape.
#pragma once

#include "capi/fusion/plan_choice.hpp"
#include "capi/fusion/tape.hpp"

namespace weft::impl::fusion {

// Queues kernels, with no lock held. A buffer is allocated for the first kernel that writes it and,
// if only this tape holds it, freed after the last that reads it.
class Run {
 public:
  explicit Run(Tape& tape) : tape_(tape) {}

  // Comes first. It takes the buffers as they are now, and so needs the lock.
  void look_at(std::span<const Buffer> buffers);

  // With no plan, each step that is needed is a kernel.
  void run(const KnownPlan* plan);

  // For each step, whether it is still pending. After a failure, that is all that did not run.
  [[nodiscard]] std::span<const bool> steps_left() const { return is_left_; }

 private:
  void run_planned(const KnownPlan& plan);
  void run_kernel(const KnownPlan& plan, int number, Executor& executor, bool do_buffers_suit);
  void run_one_by_one();
  void finish_buffer(int buffer);

  // Each calls start(executor, whether all buffers suit a known launch).
  template <class Start>
  void launch(const Step& work, const Start& start);
  template <class Start>
  void queue(const Step& work, const Start& start);
  void pass_doubts_on(const Step& work) const;
  [[nodiscard]] Storage& storage(const View& view) const {
    return *tape_.entries[view.buffer].storage;
  }
  [[nodiscard]] Block footprint(const View& view, const Dims& shape) const;

  Tape& tape_;
  std::span<const Buffer> buffers_;
  SmallVector<bool, 64> is_left_;
  SmallVector<bool, 64> is_private_;
  SmallVector<uintptr_t, 64> addresses_;
};

}  // namespace weft::impl::fusion
