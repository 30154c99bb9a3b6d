#pragma once

#include <list>
#include <mutex>

#include "kernels/cuda/driver/upload_stages.hpp"

namespace weft::impl::cuda {

// What the driver knows about an address.
struct PointerFacts {
  bool is_ordinary = true;      // host memory that is neither pinned nor managed
  int device_ordinal = -1;      // if it is a GPU's own memory
  bool is_addressable = false;  // by the current context, at this same address
};

// Needs a Scope.
PointerFacts inspect_pointer(const Context& context, const void* data);

// Copies to and from ordinary host memory, which is done with when they return. CUDA does not say
// when an asynchronous copy touches such memory, so it goes through pinned stages, or the stream is
// waited for. Uploads of up to k_most_staged_bytes wait for the GPU only if all stages are in use.
// Copies in either direction that are long enough for two threads are double-buffered on several.
class HostCopies {
 public:
  explicit HostCopies(const Context& context) : context_(context) {}

  void upload(CUstream stream, std::byte* target, const std::byte* host, uint64_t nbytes);
  void download(CUstream stream, std::byte* host, const std::byte* source, uint64_t nbytes);

 private:
  struct Piece;
  class Pieces;

  void upload_on_this_thread(CUstream stream, std::byte* target, const std::byte* host,
                             uint64_t nbytes);

  // Calls work(pieces, first stage, second stage) on several threads, or returns false if the copy
  // is better done by one.
  template <class Work>
  bool run_on_threads(const std::byte* host, uint64_t nbytes, const Work& work);

  const Context& context_;
  std::mutex mutex_;
  std::list<Stage> stages_;  // of the threads; made when first needed, and kept
  UploadStages upload_stages_{context_};
};

}  // namespace weft::impl::cuda
