#include "kernels/cuda/driver/upload_stages.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/common/block_shelf.hpp"
#include "kernels/cuda/driver/tuning.hpp"

namespace weft::impl::cuda {

using namespace driver_tuning;

void Stage::upload(const Context& context, CUstream stream, std::byte* target,
                   const std::byte* host, uint64_t nbytes, uint64_t offset) {
  std::memcpy(data + offset, host, nbytes);
  context.call(driver().cuMemcpyHtoDAsync, device_address(target), data + offset, nbytes, stream);
  in_use_until.record(stream);
}

bool UploadStages::try_upload(CUstream stream, std::byte* target, const std::byte* host,
                              uint64_t nbytes) {
  unsigned long long stream_id = 0;
  context_.call(driver().cuStreamGetId, stream, &stream_id);
  std::list<SharedStage> taken = take(stream_id, nbytes);
  if (taken.empty()) {
    return false;
  }
  SharedStage& stage = taken.front();
  stage.upload(context_, stream, target, host, nbytes, stage.filled);
  stage.stream_id = stream_id;
  stage.filled += round_up(nbytes, k_upload_alignment);
  const std::scoped_lock lock(mutex_);
  stages_.splice(stages_.end(), taken);
  return true;
}

// One stage with room, or none.
std::list<UploadStages::SharedStage> UploadStages::take(unsigned long long stream_id,
                                                        uint64_t nbytes) {
  const std::scoped_lock lock(mutex_);
  auto found = std::ranges::find_if(stages_, [&](const SharedStage& stage) {
    return stage.stream_id == stream_id && stage.filled + nbytes <= k_stage_bytes;
  });
  if (found == stages_.end()) {
    found = std::ranges::find_if(stages_, &CudaEvent::reached, &Stage::in_use_until);
    if (found == stages_.end()) {
      return make_stage();
    }
    found->filled = 0;
  }
  std::list<SharedStage> taken;
  taken.splice(taken.end(), stages_, found);
  return taken;
}

std::list<UploadStages::SharedStage> UploadStages::make_stage() {
  if (count_ == k_most_stages) {
    return {};
  }
  std::list<SharedStage> made;
  made.emplace_back(context_);
  const int place = count_ % k_stages_in_slab;
  if (place == 0 &&
      driver().cuMemHostAlloc.call(reinterpret_cast<void**>(&slab_),
                                   k_stages_in_slab * k_stage_bytes, 0) != CUDA_SUCCESS) {
    return {};
  }
  made.front().data = slab_ + (place * k_stage_bytes);
  ++count_;
  return made;
}

}  // namespace weft::impl::cuda
