#pragma once

#include <list>
#include <mutex>

#include "kernels/cuda/event.hpp"

namespace weft::impl::cuda {

// Pinned memory for one piece of a copy.
struct Stage {
  explicit Stage(const Context& context) : in_use_until(context) {}

  // Queues the upload of `host`, which is done with on return.
  void upload(const Context& context, CUstream stream, std::byte* target, const std::byte* host,
              uint64_t nbytes);

  std::byte* data = nullptr;
  CudaEvent in_use_until;
};

// Stages of one size, for uploads that return before the GPU has read them. More are made while all
// are in use, up to a bound, and they are kept.
class UploadStages {
 public:
  UploadStages(const Context& context, uint64_t stage_bytes)
      : context_(context), stage_bytes_(stage_bytes) {}

  [[nodiscard]] uint64_t stage_bytes() const { return stage_bytes_; }

  // As Stage::upload(), or false if no stage can be had. Needs a Scope.
  bool try_upload(CUstream stream, std::byte* target, const std::byte* host, uint64_t nbytes);

 private:
  std::list<Stage> take();

  const Context& context_;
  uint64_t stage_bytes_;
  std::mutex mutex_;
  std::list<Stage> stages_;  // that no thread is filling, in the order of their last use
  uint64_t carved_bytes_ = 0;
  std::byte* slab_ = nullptr;  // from which stages are being carved
};

}  // namespace weft::impl::cuda
