#pragma once

#include <list>
#include <mutex>

#include "kernels/cuda/driver/event.hpp"

namespace weft::impl::cuda {

// Pinned memory that copies go through.
struct Stage {
  explicit Stage(const Context& context) : in_use_until(context) {}

  // Queues the upload of `host`, which is done with on return, by way of the bytes from `offset`.
  void upload(const Context& context, CUstream stream, std::byte* target, const std::byte* host,
              uint64_t nbytes, uint64_t offset = 0);

  std::byte* data = nullptr;
  CudaEvent in_use_until;
};

// Stages for uploads that return before the GPU has read them. Asking whether one is free costs as
// much as a small upload, so a stream fills a stage with many before it takes another. More stages
// are made while all are in use, up to a bound, and they are kept.
class UploadStages {
 public:
  explicit UploadStages(const Context& context) : context_(context) {}

  // As Stage::upload(), for up to k_stage_bytes, or false if no stage can be had. Needs a Scope.
  bool try_upload(CUstream stream, std::byte* target, const std::byte* host, uint64_t nbytes);

 private:
  struct SharedStage : Stage {
    using Stage::Stage;

    unsigned long long stream_id = 0;  // a handle may come back as another stream's
    uint64_t filled = 0;
  };

  std::list<SharedStage> take(unsigned long long stream_id, uint64_t nbytes);
  std::list<SharedStage> make_stage();

  const Context& context_;
  std::mutex mutex_;
  std::list<SharedStage> stages_;  // that no thread is filling, in the order of their last use
  int count_ = 0;
  std::byte* slab_ = nullptr;  // from which new stages are taken
};

}  // namespace weft::impl::cuda
