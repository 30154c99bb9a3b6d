#include "kernels/cuda/driver/host_copies.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <future>
#include <optional>
#include <vector>

#include "kernels/cuda/driver/tuning.hpp"
#include "kernels/support/cores.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl::cuda {

using namespace driver_tuning;

PointerFacts inspect_pointer(const Context& context, const void* data) {
  unsigned memory_type = 0;
  int ordinal = -1;
  CUdeviceptr on_device = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                        CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
  std::array<void*, 3> values{&memory_type, &ordinal, &on_device};
  context.call(driver().cuPointerGetAttributes, attributes.size(), attributes.data(), values.data(),
               device_address(data));
  return {.is_ordinary = memory_type == 0,
          .device_ordinal = memory_type == CU_MEMORYTYPE_DEVICE ? ordinal : -1,
          .is_addressable = on_device == device_address(data)};
}

struct HostCopies::Piece {
  uint64_t offset;
  uint64_t nbytes;  // 0 when none is left
};

// Hands out the pieces of a copy to whichever thread asks next.
class HostCopies::Pieces {
 public:
  explicit Pieces(uint64_t nbytes) : nbytes_(nbytes) {}

  Piece next() {
    const uint64_t offset = std::min(taken_.fetch_add(k_piece_bytes), nbytes_);
    return {offset, std::min(k_piece_bytes, nbytes_ - offset)};
  }

 private:
  uint64_t nbytes_;
  std::atomic<uint64_t> taken_{0};
};

template <class Work>
bool HostCopies::run_on_threads(const std::byte* host, uint64_t nbytes, const Work& work) {
  uint64_t threads = std::min(k_most_threads, nbytes / (k_piece_bytes * k_least_pieces_per_thread));
  if (threads < 2 || !inspect_pointer(context_, host).is_ordinary) {
    return false;
  }
  // The copy that has the stages may be held up behind a long kernel.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) {
    return false;
  }
  threads = std::min<uint64_t>(threads, usable_cores());
  while (stages_.size() < 2 * threads) {
    void* data = nullptr;
    Stage& stage = stages_.emplace_back(context_);
    if (driver().cuMemHostAlloc.call(&data, k_piece_bytes, 0) != CUDA_SUCCESS) {
      stages_.pop_back();
      return false;
    }
    stage.data = static_cast<std::byte*>(data);
  }

  Pieces pieces(nbytes);
  const auto work_with = [&](std::list<Stage>::iterator first) {
    const Context::Scope scope(context_);
    work(pieces, &*first, &*std::next(first));
  };
  std::vector<std::future<void>> helpers;
  helpers.reserve(threads);
  // The threads that did start share all the pieces.
  ignoring_errors([&] {
    for (auto stage = std::next(stages_.begin(), 2); helpers.size() + 1 < threads;
         std::advance(stage, 2)) {
      helpers.push_back(std::async(std::launch::async, work_with, stage));
    }
  });
  work_with(stages_.begin());
  for (std::future<void>& helper : helpers) {
    helper.get();
  }
  return true;
}

void HostCopies::upload_on_this_thread(CUstream stream, std::byte* target, const std::byte* host,
                                       uint64_t nbytes) {
  uint64_t done = 0;
  std::optional<CudaEvent> host_is_read;
  const auto leave_to_driver = [&](uint64_t count) {
    context_.call(driver().cuMemcpyHtoDAsync, device_address(target + done), host + done, count,
                  stream);
    host_is_read.emplace(context_).record(stream);
    done += count;
  };
  if (!inspect_pointer(context_, host).is_ordinary) {
    leave_to_driver(nbytes);  // it may be the result of work that is still queued
  } else if (nbytes > k_most_staged_bytes) {
    // Staging the end fills the wait for the driver's last piece.
    leave_to_driver(nbytes - k_stage_bytes);
  }
  while (done < nbytes) {
    const uint64_t piece = std::min(k_stage_bytes, nbytes - done);
    if (upload_stages_.try_upload(stream, target + done, host + done, piece)) {
      done += piece;
    } else {
      leave_to_driver(nbytes - done);
    }
  }
  if (host_is_read) {
    host_is_read->wait_unlogged();
  }
}

void HostCopies::upload(CUstream stream, std::byte* target, const std::byte* host,
                        uint64_t nbytes) {
  const WaitTimer timer;
  const bool staged = run_on_threads(host, nbytes, [&](Pieces& pieces, Stage* stage, Stage* other) {
    for (Piece piece = pieces.next(); piece.nbytes > 0; piece = pieces.next()) {
      stage->in_use_until.wait_unlogged();
      stage->upload(context_, stream, target + piece.offset, host + piece.offset, piece.nbytes);
      std::swap(stage, other);
    }
    // The next copy may be on another stream.
    other->in_use_until.wait_unlogged();
  });
  if (!staged) {
    upload_on_this_thread(stream, target, host, nbytes);
  }
}

void HostCopies::download(CUstream stream, std::byte* host, const std::byte* source,
                          uint64_t nbytes) {
  const WaitTimer timer;
  const bool staged = run_on_threads(host, nbytes, [&](Pieces& pieces, Stage* stage, Stage* other) {
    const auto request = [&](Stage& into) {
      const Piece piece = pieces.next();
      if (piece.nbytes > 0) {
        context_.call(driver().cuMemcpyDtoHAsync, into.data, device_address(source + piece.offset),
                      piece.nbytes, stream);
        into.in_use_until.record(stream);
      }
      return piece;
    };
    for (Piece piece = request(*stage); piece.nbytes > 0; std::swap(stage, other)) {
      const Piece following = request(*other);
      stage->in_use_until.wait_unlogged();
      std::memcpy(host + piece.offset, stage->data, piece.nbytes);
      piece = following;
    }
  });
  if (!staged) {
    context_.call(driver().cuMemcpyDtoHAsync, host, device_address(source), nbytes, stream);
    context_.call(driver().cuStreamSynchronize, stream);
  }
}

}  // namespace weft::impl::cuda
