#include "capi/runtime/timeline.hpp"

#include "capi/runtime/stream.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl {

std::unique_lock<std::mutex> Timeline::hold_open() {
  // In a forked child the lock's holder may be gone, and the queue refuses all work anyway.
  const bool needs_lock = !is_immortal() && !device_.is_inherited();
  return needs_lock ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>();
}

std::shared_ptr<const Marker> Timeline::tail() {
  const auto lock = hold_open();
  return queue_ != nullptr ? queue_->mark(Timing::untimed) : end_;
}

bool Timeline::is_idle() {
  const auto lock = hold_open();
  return queue_ != nullptr ? queue_->idle() : end_ == nullptr || end_->reached();
}

void Timeline::close() noexcept {
  const auto lock = hold_open();
  if (!process_is_exiting()) {
    try {
      end_ = queue_->mark(Timing::untimed);
    } catch (const std::exception&) {
      ignoring_errors([&] { queue_->synchronize(); });
    }
  }
  queue_ = nullptr;
}

void Timeline::deallocate(Block block, const Markers& others) noexcept {
  const auto lock = hold_open();
  Queue& queue = queue_ != nullptr ? *queue_ : device_.default_stream().queue();
  const auto follow = [&](const std::shared_ptr<const Marker>& marker) {
    if (marker != nullptr && !process_is_exiting()) {
      ignoring_errors([&] { queue.wait_for(*marker); });
    }
  };
  std::ranges::for_each(others, follow);
  follow(end_);
  queue.deallocate(block);
}

}  // namespace weft::impl
