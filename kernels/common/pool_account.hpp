#pragma once

#include <atomic>
#include <cstdint>
#include <limits>

#include "kernels/support/error.hpp"

namespace weft::impl {

// Counts the bytes that a pool has handed out, and keeps them under its limit.
class PoolAccount {
 public:
  // Runs `allocate`, and counts `nbytes` if it succeeds.
  template <class Allocate>
  auto charge(uint64_t nbytes, const Allocate& allocate) {
    const uint64_t total = reserve(nbytes);
    try {
      auto block = allocate();
      uint64_t peak = peak_.load();
      while (peak < total && !peak_.compare_exchange_weak(peak, total)) {
      }
      return block;
    } catch (...) {
      refund(nbytes);
      throw;
    }
  }

  void refund(uint64_t nbytes) { in_use_ -= nbytes; }

  [[nodiscard]] uint64_t in_use() const { return in_use_; }
  [[nodiscard]] uint64_t peak() const { return peak_; }
  [[nodiscard]] uint64_t limit() const { return limit_; }
  [[nodiscard]] bool is_limited() const { return limit_ != std::numeric_limits<uint64_t>::max(); }
  void reset_peak() { peak_ = in_use_.load(); }
  void set_limit(uint64_t nbytes) { limit_ = nbytes; }

 private:
  // Gives the new total. Out of line, so that a test can make it fail.
  uint64_t reserve(uint64_t nbytes);

  std::atomic<uint64_t> in_use_{0};
  std::atomic<uint64_t> peak_{0};
  std::atomic<uint64_t> limit_{std::numeric_limits<uint64_t>::max()};
};

}  // namespace weft::impl
