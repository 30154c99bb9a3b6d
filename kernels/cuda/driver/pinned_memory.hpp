#pragma once

#include <list>
#include <mutex>

#include "kernels/cuda/driver/context.hpp"

namespace weft::impl::cuda {

// Page-locked host memory for arrays. Giving it back to the driver waits for the whole GPU, so
// freed blocks are kept: for reuse, and until a call that may wait anyway.
class PinnedMemory {
 public:
  explicit PinnedMemory(const Context& context) : context_(context) {}

  std::byte* allocate(uint64_t nbytes);
  void free(std::byte* data) noexcept;
  void trim();

 private:
  const Context& context_;
  std::mutex mutex_;
  std::list<Block> in_use_;
  std::list<Block> idle_;
};

}  // namespace weft::impl::cuda
