#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace weft::impl {

// A 128-bit fingerprint of a sequence of words. It keeps accidents apart, not adversaries.
struct Digest {
  uint64_t low = 0x243f6a8885a308d3;
  uint64_t high = 0x13198a2e03707344;

  // Each step is a bijection of the state, so no word can erase those before it.
  Digest& add(uint64_t word) {
    low = mix(low ^ word) + high;
    high = mix(std::rotl(high, 29) + word) ^ low;
    return *this;
  }

  Digest& add(std::string_view bytes) {
    add(bytes.size());
    for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, bytes.data() + at, std::min(sizeof(word), bytes.size() - at));
      add(word);
    }
    return *this;
  }

  friend bool operator==(const Digest&, const Digest&) = default;

  struct Hash {
    size_t operator()(const Digest& digest) const { return digest.high; }
  };

 private:
  static uint64_t mix(uint64_t word) {
    word = (word ^ (word >> 32U)) * 0x9e3779b97f4a7c15;
    return word ^ (word >> 29U);
  }
};

}  // namespace weft::impl
