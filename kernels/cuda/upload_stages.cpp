#include "kernels/cuda/upload_stages.hpp"

#include <cstring>

namespace weft::impl::cuda {
namespace {

constexpr uint64_t k_slab_bytes = uint64_t{2} << 20U;  // a multiple of every stage's size
constexpr uint64_t k_most_bytes = 4 * k_slab_bytes;

}  // namespace

void Stage::upload(const Context& context, CUstream stream, std::byte* target,
                   const std::byte* host, uint64_t nbytes) {
  std::memcpy(data, host, nbytes);
  context.call(driver().cuMemcpyHtoDAsync, device_address(target), data, nbytes, stream);
  in_use_until.record(stream);
}

bool UploadStages::try_upload(CUstream stream, std::byte* target, const std::byte* host,
                              uint64_t nbytes) {
  std::list<Stage> taken = take();
  if (taken.empty()) {
    return false;
  }
  taken.front().upload(context_, stream, target, host, nbytes);
  const std::scoped_lock lock(mutex_);
  stages_.splice(stages_.end(), taken);
  return true;
}

// One free stage, or none.
std::list<Stage> UploadStages::take() {
  std::list<Stage> taken;
  const std::scoped_lock lock(mutex_);
  if (!stages_.empty()) {
    if (stages_.front().in_use_until.reached()) {
      taken.splice(taken.end(), stages_, stages_.begin());
      return taken;
    }
    // It may be held up for long on its stream, while those of other streams come free.
    stages_.splice(stages_.end(), stages_, stages_.begin());
  }
  if (carved_bytes_ == k_most_bytes) {
    return taken;
  }
  Stage& stage = taken.emplace_back(context_);
  const uint64_t offset = carved_bytes_ % k_slab_bytes;
  if (offset == 0 && driver().cuMemHostAlloc.call(reinterpret_cast<void**>(&slab_), k_slab_bytes,
                                                  0) != CUDA_SUCCESS) {
    return {};
  }
  stage.data = slab_ + offset;
  carved_bytes_ += stage_bytes_;
  return taken;
}

}  // namespace weft::impl::cuda
