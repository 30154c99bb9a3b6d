// A thread's items: consecutive rows of a tile, in shared memory. Staying there leaves registers
// for more blocks. A row where a scan restarts, at the start of a line or a segment, is a head.
#pragma once

#include "kernels/cuda/scan/device/parameters.hpp"
#include "kernels/cuda/scan/device/shared_tile.cuh"
#include "kernels/cuda/scan/tuning.hpp"

namespace weft::impl::cuda::device {

template <class Config, class Entry, bool Unrolls = false>
struct ThreadItems {
  using Shape = TileShape<Config>;
  static constexpr int k_items = Config::k_items;
  // Otherwise the first row is the only head.
  static constexpr bool k_has_heads = Config::k_is_segmented != 0 || Config::k_has_lines != 0;
  static constexpr int k_batch_bytes =
      Shape::k_columns > 1 && !k_has_heads && sizeof(Entry) == k_word_bytes
          ? scan_tuning::k_long_batch_bytes
          : scan_tuning::k_batch_bytes;
  static constexpr int k_most_batch = sizeof(Entry) > 1 ? k_batch_bytes / sizeof(Entry)
                                                        : scan_tuning::k_most_batch_items;
  static constexpr int k_batch = k_items < k_most_batch ? k_items : k_most_batch;
  static_assert(!k_has_heads || k_items <= k_most_flagged_items);

  // Bit i is about item i.
  struct Flags {
    uint32_t bits = 0;

    WEFT_DEVICE_FUNCTION bool operator[](int i) const {
      return (k_has_heads || i == 0) && ((bits >> i) & 1U) != 0;
    }
  };

  SharedTile<Config, Entry>& entries;
  Flags heads;

  static WEFT_DEVICE_FUNCTION int first_row() { return Shape::own_thread_row() * k_items; }
  WEFT_DEVICE_FUNCTION bool has_head() const { return heads.bits != 0; }

  // Calls visit(entries, heads) for each batch of items, and keeps the entries if they change.
  template <bool Changes, class Visit>
  WEFT_DEVICE_FUNCTION void each_batch(const Visit& visit) const {
    // Unrolling takes long to compile, and seldom gains where entries move in chunks.
    constexpr int k_unrolled = Shape::k_columns > 1 || Unrolls ? k_items / k_batch : 1;
    Flags rest = heads;
#pragma unroll k_unrolled
    for (int first = 0; first < k_items; first += k_batch, rest.bits >>= k_batch) {
      Entry batch[k_batch];
      entries.read(first_row() + first, batch);
      visit(batch, rest);
      if constexpr (Changes) {
        entries.write(first_row() + first, batch);
      }
    }
  }

  // Calls visit(entry, is_head) for each item.
  template <bool Changes, class Visit>
  WEFT_DEVICE_FUNCTION void each(const Visit& visit) const {
    each_batch<Changes>([&](Entry(&batch)[k_batch], Flags batch_heads) {
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        visit(batch[i], batch_heads[i]);
      }
    });
  }

  // Calls visit(entry, item) for each, in little code.
  template <class Visit>
  WEFT_DEVICE_FUNCTION void each_slowly(const Visit& visit) const {
#pragma unroll 1
    for (int item = 0; item < k_items; ++item) {
      visit(entries.at(first_row() + item), item);
    }
  }
};

// The states that precede a tile in its first segment, from the nearest back.
template <class State, int Stride>
struct Carries {
  const State* first;
  int count;

  template <class Visit>
  WEFT_DEVICE_FUNCTION void each(const Visit& visit) const {
#pragma unroll 1
    for (int level = 0; level < count; ++level) {
      visit(first[level * Stride]);
    }
  }

  template <class Visit>
  WEFT_DEVICE_FUNCTION void each_from_farthest(const Visit& visit) const {
#pragma unroll 1
    for (int level = count - 1; level >= 0; --level) {
      visit(first[level * Stride]);
    }
  }
};

struct NoCarries {
  WEFT_DEVICE_FUNCTION void each(const auto& /*visit*/) const {}
  WEFT_DEVICE_FUNCTION void each_from_farthest(const auto& /*visit*/) const {}
};

// The one state that a serial block keeps from tile to tile.
template <class State>
struct OneCarry {
  State state;

  WEFT_DEVICE_FUNCTION void each(const auto& visit) const { visit(state); }
  WEFT_DEVICE_FUNCTION void each_from_farthest(const auto& visit) const { visit(state); }
};

}  // namespace weft::impl::cuda::device
