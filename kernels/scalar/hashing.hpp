// Finding a key's slot in a table that many threads fill at once. See HashTask in
// kernels/common/tasks/search.hpp.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl::scalar {

inline constexpr int k_no_slot = -1;

// Key is uint32_t or uint64_t. Each of its bits moves the result's high bits, and zero gives zero.
// The factors are the golden ratio's fraction.
template <class Key>
WEFT_HOST_DEVICE uint32_t mixed(Key key) {
  uint32_t once = static_cast<uint32_t>(key) * 0x9E3779B9U;
  if constexpr (sizeof(Key) == 8) {
    once = static_cast<uint32_t>((key * 0x9E3779B97F4A7C15U) >> 32U);
  }
  return (once ^ (once >> 15U)) * 0x9E3779B9U;
}

template <class Key>
class Probe {
 public:
  // Zero marks a free slot, so that key has one of its own after the others, where it is written 1.
  WEFT_HOST_DEVICE Probe(Key key, int slot_bits)
      : word_(key + static_cast<Key>(key == 0)),
        home_(static_cast<int>(mixed(key) >> (32 - slot_bits)) +
              (static_cast<int>(key == 0) << slot_bits)),
        last_((1 << slot_bits) - 1) {}

  [[nodiscard]] WEFT_HOST_DEVICE Key word() const { return word_; }
  [[nodiscard]] WEFT_HOST_DEVICE int home() const { return home_; }

  // offer(slot, word) stores the word if the slot is free, and returns what the slot then holds.
  // Few keys go far in a table that is under a third full, so k_no_slot says that it is fuller.
  template <class Offer>
  [[nodiscard]] WEFT_HOST_DEVICE int find_slot(const Offer& offer) const {
    constexpr int k_most_tries = 32;
    int slot = home_;
    for (int tries = 0; tries < k_most_tries; ++tries) {
      if (offer(slot, word_) == word_) {
        return slot;
      }
      slot = (slot + 1) & last_;
    }
    return k_no_slot;
  }

 private:
  Key word_;
  int home_;
  int last_;
};

}  // namespace weft::impl::scalar
