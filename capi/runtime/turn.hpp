#pragma once

#include <span>
#include <vector>

#include "capi/runtime/array.hpp"

namespace weft::impl {

// The memory that a call is given to read or to write.
struct Claim {
  Storage* storage;
  const Array* view;  // null for all of the storage
  Access access;

  [[nodiscard]] Block bytes() const {
    return view != nullptr ? footprint(*view) : storage->block();
  }
};

// A range lock. Calls from different threads take turns, first come first served, if one writes
// bytes that the other touches. A call claims all its ranges at once, so none waits in a circle.
class Turn {
 public:
  // So many need no heap, as a kernel's launch promises, and are searched one by one.
  static constexpr int k_few_claims = 64;

  // Waits. The claims must outlive the turn.
  explicit Turn(std::span<const Claim> claims);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  [[nodiscard]] bool must_wait() const;
  [[nodiscard]] bool touches(Block bytes) const;
  [[nodiscard]] bool writes_to_any_of(const Turn& other) const;

  std::span<const Claim> claims_;
  std::vector<Block> sorted_;  // for many claims: their bytes, joined where they overlap
  Turn* earlier_ = nullptr;
};

}  // namespace weft::impl
