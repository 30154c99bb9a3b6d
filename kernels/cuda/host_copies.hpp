#pragma once

#include <list>
#include <mutex>

#include "kernels/cuda/event.hpp"

namespace weft::impl::cuda {

// What the driver knows about an address.
struct PointerFacts {
  bool is_ordinary = true;      // host memory that is neither pinned nor managed
  int device_ordinal = -1;      // if it is a GPU's own memory
  bool is_addressable = false;  // by the current context, at this same address
};

// Needs a Scope.
PointerFacts inspect_pointer(const Context& context, const void* data);

// Copies to and from ordinary host memory, which is done with when they return. The driver stages
// such memory on one thread, at a fraction of the link's speed; large copies here use several.
class HostCopies {
 public:
  explicit HostCopies(const Context& context) : context_(context) {}

  void upload(CUstream stream, std::byte* target, const std::byte* host, uint64_t nbytes);
  void download(CUstream stream, std::byte* host, const std::byte* source, uint64_t nbytes);

 private:
  // Pinned memory for one piece of a copy.
  struct Stage {
    explicit Stage(const Context& context) : in_use_until(context) {}

    std::byte* data = nullptr;
    CudaEvent in_use_until;
  };

  struct Piece;
  class Pieces;

  // Calls work(pieces, first stage, second stage) on several threads, or returns false if the copy
  // is better left to the driver.
  template <class Work>
  bool run_staged(const std::byte* host, uint64_t nbytes, const Work& work);

  const Context& context_;
  std::mutex mutex_;
  std::list<Stage> stages_;  // made when first needed, and kept
};

}  // namespace weft::impl::cuda
