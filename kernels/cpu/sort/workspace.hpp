#pragma once

#include <optional>

#include "kernels/cpu/engine/pool.hpp"

namespace weft::impl::cpu {

// Scratch memory that one row after another uses. It grows if it must.
class Workspace {
 public:
  explicit Workspace(int64_t nbytes) { room_for<std::byte>(nbytes); }

  // Valid until the next call.
  template <class T>
  T* room_for(int64_t count) {
    if (const int64_t nbytes = count * sizeof(T); !memory_ || nbytes > nbytes_) {
      memory_.emplace(nbytes);
      nbytes_ = nbytes;
    }
    return reinterpret_cast<T*>(memory_->data());
  }

 private:
  std::optional<Scratch<std::byte>> memory_;
  int64_t nbytes_ = 0;
};

}  // namespace weft::impl::cpu
