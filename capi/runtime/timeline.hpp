#pragma once

#include <memory>
#include <mutex>

#include "capi/runtime/device.hpp"
#include "kernels/support/small_vector.hpp"

namespace weft::impl {

// Points in the work of several streams. Null stands for one that is long past.
using Markers = SmallVector<std::shared_ptr<const Marker>, 4>;

// A stream as the memory that it has touched remembers it. It outlives the stream, so that memory
// never keeps a stream alive.
class Timeline : public Counted {
 public:
  Timeline(Device& device, Queue& queue) : device_(device), queue_(&queue) {}

  [[nodiscard]] Device& device() const { return device_; }

  // The end of the work so far.
  std::shared_ptr<const Marker> tail();
  bool is_idle();

  // Called before the queue is destroyed.
  void close() noexcept;

  // Gives a block back to the pool, to be reused after this stream's work and `others`.
  void deallocate(Block block, const Markers& others) noexcept;

 private:
  // A default stream is never closed, and so needs no lock.
  std::unique_lock<std::mutex> hold_open();

  Device& device_;
  std::mutex mutex_;
  Queue* queue_;                       // null once closed
  std::shared_ptr<const Marker> end_;  // set when closed
};

}  // namespace weft::impl
