// Whether to fuse a tape's steps this time. Planning and compiling cost time, and the bits are the
// same either way. So steps run one by one until they come again or are large, and then for as long
// as their kernels are being compiled in the background.
#pragma once

#include <memory>

#include "capi/fusion/known_plan.hpp"
#include "capi/runtime/device.hpp"

namespace weft::impl::fusion {

// The bytes that a device may use.
inline uint64_t memory_of(const Device& device) {
  return std::min(device.account().limit(), device.properties().global_mem_size);
}

// Null to run the steps one by one, which never happens if they `must_fuse`.
std::shared_ptr<const KnownPlan> choose_plan(Steps steps, std::span<const Buffer> buffers,
                                             const Device& device, bool must_fuse);

}  // namespace weft::impl::fusion
