#pragma once

#include "kernels/cuda/device/walk.cuh"

namespace weft::impl::device {

// Tells the next wait on the stream that an index was out of range. See
// kernels/cuda/range_flags.hpp.
struct RangeReport {
  GlobalPtr<uint64_t> word;
  uint64_t message;

  // The word is host memory, so a thread should call this at most once.
  WEFT_DEVICE_FUNCTION void raise() const { *word = message; }
};

}  // namespace weft::impl::device
