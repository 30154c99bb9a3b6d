#pragma once

#include <mutex>

#include "capi/runtime/device.hpp"
#include "kernels/common/communicator.hpp"

namespace weft::impl {

inline constexpr size_t k_comm_id_nbytes = 256;

// Wraps a backend's meeting point so that other bytes, or a damaged copy, are not taken for one.
void write_comm_id(const Device& device, std::byte* id);
MeetingPoint read_comm_id(const Device& device, const std::byte* id);

class Comm : public Counted {
 public:
  static constexpr HandleTag k_tag = HandleTag::comm;

  // Waits for the other ranks.
  Comm(Device& device, const Membership& membership)
      : Counted(k_tag),
        device_(device),
        size_(membership.size),
        rank_(membership.rank),
        communicator_(device.backend().join(membership)) {}

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int rank() const { return rank_; }
  // Shared with graphs.
  [[nodiscard]] const std::shared_ptr<Communicator>& communicator() const { return communicator_; }

  // Keeps the tasks of one call together. Throws if the communicator has failed.
  [[nodiscard]] std::unique_lock<std::mutex> begin_call() const {
    communicator_->check_usable();
    return std::unique_lock(mutex_);
  }

 private:
  Device& device_;
  int size_;
  int rank_;
  std::shared_ptr<Communicator> communicator_;
  mutable std::mutex mutex_;
};

}  // namespace weft::impl
