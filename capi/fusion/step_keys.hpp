// The words that keys of steps are hashed from.
#pragma once

#include "capi/fusion/planner/step.hpp"

namespace weft::impl::fusion {

inline uint64_t packed(int high, int low) {
  return (static_cast<uint64_t>(high) << 32U) | static_cast<uint32_t>(low);
}

// For a call's step: its shape, and where its views lie in their buffers.
inline void add_layout(Hasher& hasher, const Step& step) {
  const int rank = step.shape.size();
  const bool has_model = step.reduced != 0 && !step.is_short;
  uint64_t* word =
      hasher.extend((rank + 1) * (step.inputs.size() + 2) + (has_model ? rank + 2 : 0));
  const auto add = [&](uint64_t first, const Dims& rest) {
    *word++ = first;
    for (const int64_t entry : rest) {
      *word++ = entry;
      asm("" : "+r"(word));  // ranks are too low for a vectorised loop
    }
  };
  add(packed(rank, static_cast<int>(step.reduced)), step.shape);
  add(step.output().offset, step.output().strides);
  for (const View& input : step.inputs) {
    add(input.offset, input.strides);
  }
  if (has_model) {
    add(step.model.offset, step.model.strides);
    *word = static_cast<uint64_t>(step.model.dtype);
  }
}

}  // namespace weft::impl::fusion
