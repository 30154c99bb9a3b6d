// A static B+ tree of a sorted array's keys, in which a search reads one sector of memory on each
// level. It takes about as much scratch memory as the array.
//
// Level 0 is every key but the last, and each other level is every k_fan-th key of the one below.
// The top level is searched in shared memory, where it is a binary heap (the Eytzinger layout) so
// that a warp's reads spread over the banks. Levels are padded with the highest key, which is below
// nothing.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/search/device/parameters.hpp"

namespace weft::impl::cuda::device {

template <class Key>
struct SearchTree : SearchTreeParameters {
  static constexpr int k_fan = tree_fan(sizeof(Key));
  static constexpr int k_fan_bits = k_fan == 8 ? 3 : 2;
  static_assert(k_fan == 1 << k_fan_bits);

  struct alignas(k_widest_access) Node {
    Key keys[k_fan];
  };

  WEFT_DEVICE_FUNCTION GlobalPtr<Key> keys() const { return storage.as<Key>(); }
  WEFT_DEVICE_FUNCTION int heap_size() const { return 1 << heap_depth; }

  // For each number below `size`.
  template <class KeyAt>
  WEFT_DEVICE_FUNCTION void describe(int64_t number, const KeyAt& key_at) const {
    int level = levels;
    int64_t entry = number - heap_size();
    if (entry < 0) {
      // Node 0 is not used.
      const int node = number > 0 ? number : 1;
      const int depth = 31 - __clz(node);
      entry = (((2 * (node - (1 << depth))) + 1) << (heap_depth - 1 - depth)) - 1;
    } else {
      for (--level; entry >= level_size(level); --level) {
        entry -= level_size(level);
      }
    }
    const int64_t position = ((entry + 1) << (level * k_fan_bits)) - 1;
    keys()[number] = position < count ? key_at(position) : ~Key(0);
  }

  // Counts the keys below each limit. `heap` is a copy of the top level.
  template <int Count, class Position>
  WEFT_DEVICE_FUNCTION void descend(const Key* heap, const Key (&limits)[Count],
                                    Position (&positions)[Count]) const {
    uint32_t nodes[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      nodes[i] = 1;
    }
    for (int depth = 0; depth < static_cast<int>(heap_depth); ++depth) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        nodes[i] = (2 * nodes[i]) + (heap[nodes[i]] < limits[i] ? 1 : 0);
      }
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      positions[i] = nodes[i] - heap_size();
    }
    GlobalPtr<Key> entries = keys() + heap_size();
    for (int level = static_cast<int>(levels) - 1; level >= 0; --level) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const Node node = load_read_only(entries.template as<const Node>() + positions[i]);
        positions[i] *= k_fan;
#pragma unroll
        for (int j = 0; j < k_fan - 1; ++j) {
          positions[i] += node.keys[j] < limits[i] ? 1 : 0;
        }
      }
      entries += level_size(level);
    }
  }

 private:
  WEFT_DEVICE_FUNCTION int64_t level_size(int level) const {
    return ((count >> ((level + 1) * k_fan_bits)) + 1) * k_fan;
  }
};

}  // namespace weft::impl::cuda::device
