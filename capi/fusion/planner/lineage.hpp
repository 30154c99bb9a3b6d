#pragma once

#include <bitset>

#include "capi/fusion/planner/plan.hpp"

namespace weft::impl::fusion {

using BufferSet = std::bitset<k_most_buffers>;
using StepSet = std::bitset<k_most_steps>;

// What each step's value is made from. The planner goes from the last step to the first, and so
// needs this to see ahead. It takes a buffer's last writer for its only one, so these are
// estimates: they choose among plans that are all right.
class Lineage {
 public:
  Lineage(Steps steps, std::span<const Buffer> buffers);

  [[nodiscard]] int weight(int step) const { return of_[step].weight; }
  // Of computing an element from the values that are likely to be stored, and the bytes of those.
  [[nodiscard]] int total_weight(int step) const;
  [[nodiscard]] double source_bytes(int step) const;
  // Whether the value is large, and larger than those.
  [[nodiscard]] bool expands(int step) const { return of_[step].expands; }

  // The same number for all steps that are linked by buffers, however distantly.
  [[nodiscard]] int component(int step) const { return root_of(steps_[step]->output().buffer); }
  // The reduction from whose results it follows one for one, or null.
  [[nodiscard]] const Step* reduction_behind(int step) const { return of_[step].reduction; }
  [[nodiscard]] bool is_only_writer(int step) const {
    return writer_counts_[steps_[step]->output().buffer] == 1;
  }

 private:
  struct Facts {
    int weight = 0;
    bool expands = false;
    const Step* reduction = nullptr;
    StepSet upstream;
    BufferSet sources;
  };

  [[nodiscard]] bool is_likely_stored(int step) const;
  [[nodiscard]] int root_of(int buffer) const;

  Steps steps_;
  std::span<const Buffer> buffers_;
  std::vector<Facts> of_;
  std::vector<int> writer_counts_;
  std::vector<int> parents_;  // of buffers, in a union-find forest
};

}  // namespace weft::impl::fusion
