#pragma once

#include <span>

#include "capi/runtime/array.hpp"

namespace weft::impl {

// The memory that a call is given to read or to write.
struct Claim {
  Storage* storage;
  const Array* view;  // null for all of the storage
  Access access;
};

// A range lock. Calls from different threads take turns, first come first served, if one writes
// bytes that the other touches. A call claims all its ranges at once, so none waits in a circle.
class Turn {
 public:
  // Waits. The claims must outlive the turn.
  explicit Turn(std::span<const Claim> claims);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  [[nodiscard]] bool must_wait() const;

  std::span<const Claim> claims_;
  Turn* earlier_ = nullptr;
};

}  // namespace weft::impl
