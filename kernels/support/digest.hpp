#pragma once

#include <cstdint>
#include <string_view>

#include "kernels/support/small_vector.hpp"

namespace weft::impl {

// A 128-bit XXH3 hash. It keeps accidents apart, not adversaries.
struct Digest {
  uint64_t low = 0;
  uint64_t high = 0;

  static Digest of(std::string_view bytes);

  friend bool operator==(const Digest&, const Digest&) = default;

  struct Hash {
    size_t operator()(const Digest& digest) const { return digest.high; }
  };
};

// Gathers a sequence of values, to hash them at once.
class Hasher {
 public:
  Hasher& add(uint64_t word) {
    words_.push_back(word);
    return *this;
  }
  Hasher& add_all(std::span<const int64_t> words) {
    words_.append({reinterpret_cast<const uint64_t*>(words.data()), words.size()});
    return *this;
  }
  // Adds words that the caller must set, and returns the first.
  uint64_t* extend(int count) { return words_.extend(count); }
  Hasher& add(const Digest& part) { return add(part.low).add(part.high); }
  Hasher& add(std::string_view bytes) { return add(Digest::of(bytes)); }

  [[nodiscard]] Digest digest() const {
    return Digest::of(
        {reinterpret_cast<const char*>(words_.data()), words_.size() * sizeof(uint64_t)});
  }

 private:
  SmallVector<uint64_t, 512> words_;
};

}  // namespace weft::impl
