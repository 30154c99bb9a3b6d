// Conversions between runs of elements and their sort keys. With them the algorithms depend only on
// an element's width: Key is the unsigned type of that width, and holds elements' bits too.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/common/tasks/sort.hpp"
#include "kernels/cpu/sort/tuning.hpp"

namespace weft::impl::cpu {

// The two runs of a conversion may be the same.
struct KeyFunctions {
  void (*encode)(const void* values, void* keys, int64_t count, bool descending);
  void (*decode)(const void* keys, void* values, int64_t count, bool descending);
  // Whether any of the values is -0.0 or a NaN.
  bool (*loses_bits)(const void* values, int64_t count);
};

KeyFunctions find_key_functions(DType dtype);

template <class Key>
class KeyCodec {
 public:
  KeyCodec(DType dtype, bool descending)
      : functions_(find_key_functions(dtype)), descending_(descending) {}

  void encode(const Key* values, Key* keys, int64_t count) const {
    functions_.encode(values, keys, count, descending_);
  }
  void decode(const Key* keys, Key* values, int64_t count) const {
    functions_.decode(keys, values, count, descending_);
  }
  [[nodiscard]] bool loses_bits(const Key* values, int64_t count) const {
    return functions_.loses_bits(values, count);
  }

  // Calls visit(keys, start, count) on blocks that cover the elements of `row` from `first` up to
  // `last`; or, given an order, the elements that those entries of it name.
  template <class Visit>
  void for_each_block(const Key* row, const int64_t* order, int64_t first, int64_t last,
                      const Visit& visit) const {
    // NOLINTNEXTLINE(*-member-init): written before it is read
    std::array<Key, sort_tuning::k_key_block> keys;
    for (int64_t start = first; start < last; start += sort_tuning::k_key_block) {
      const int64_t count = std::min(sort_tuning::k_key_block, last - start);
      for (int64_t i = 0; order != nullptr && i < count; ++i) {
        keys[i] = row[order[start + i]];
      }
      encode(order != nullptr ? keys.data() : row + start, keys.data(), count);
      visit(keys.data(), start, count);
    }
  }

 private:
  KeyFunctions functions_;
  bool descending_;
};

}  // namespace weft::impl::cpu
