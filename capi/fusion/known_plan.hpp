#pragma once

#include <atomic>

#include "capi/fusion/known_launch.hpp"

namespace weft::impl::fusion {

// A plan, and all else about its runs that follows from its key.
struct KnownPlan : Plan {
  // What is done with once a kernel is queued.
  struct Finished {
    std::vector<int> steps;
    std::vector<int> buffers;
  };

  KnownPlan(Plan plan, Steps steps, int buffer_count, const Device& device);

  SmallVector<bool, 64> is_needed;    // for each step: whether a kernel computes it, or it is kept
  std::vector<Finished> finished;     // by each kernel
  std::vector<KnownLaunch> launches;  // of each kernel; none on the host
  mutable std::atomic<bool> is_compiled{false};
};

}  // namespace weft::impl::fusion
