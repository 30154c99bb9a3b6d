// How a tile of a scan learns the state of the tiles before it, in the same pass that reads them.
//
// Tiles are the leaves of a tree with 2^k_radix_bits children to a node. Each publishes its own
// total, and the last child of a node also publishes the node's. What precedes a tile is then the
// earlier siblings of it and of each of its ancestors. Tile numbers alone decide what is merged
// with what, so every run gives the same bits. A block waits only for blocks with lower numbers,
// which start before it, and no chain of waits is longer than the tree is deep.
#pragma once

#include "kernels/cuda/device/prefetch.cuh"
#include "kernels/cuda/device/warp_scan.cuh"

namespace weft::impl::device {

template <class Config, class Fold>
struct LookBack {
  using State = typename Fold::State;
  static constexpr int k_columns = Config::k_columns;
  static constexpr int k_bits = Config::k_radix_bits;
  static constexpr int k_last_child = (1 << k_bits) - 1;
  static constexpr int k_most_levels = 11;  // for 2^31 tiles and the smallest radix
  static constexpr unsigned k_pause_ns = 200;
  static constexpr int k_words = k_state_words<State>;
  // A word holds 32 bits of a state and this mark, so that it needs no fence.
  static constexpr uint64_t k_published = uint64_t{1} << 32U;

  GlobalPtr<uint64_t> words;  // by group of columns, level, node, word and column
  int64_t word_count;
  int64_t nodes;  // of one group
  int64_t levels;
  int64_t first_nodes[k_most_levels];  // of each level

  // A tile, and the earliest tile that has any of the segment in question.
  struct Span {
    int group;
    int tile;
    int first_tile;
  };

  WEFT_DEVICE_FUNCTION void clear(int64_t thread, int64_t threads) const {
    for (int64_t word = thread; word < word_count; word += threads) {
      words[word] = 0;
    }
  }

  // A whole warp calls it, each thread with its column's total since the tile's last restart.
  WEFT_DEVICE_FUNCTION void publish(Span span, State total) const {
    for (int level = 0; level < levels; ++level) {
      const int node = span.tile >> (level * k_bits);
      if (threadIdx.x % k_warp_threads < k_columns) {
        uint32_t pieces[k_words] = {};
        memcpy(pieces, &total, sizeof(State));
        volatile uint64_t* slot = slot_of(span.group, level, node);
#pragma unroll
        for (int word = 0; word < k_words; ++word) {
          slot[word * k_columns] = k_published | pieces[word];
        }
      }
      if ((node & k_last_child) != k_last_child) {
        return;
      }
      total = Fold::merge(earlier_siblings(span, level), total);
    }
  }

  // Waits for the earlier siblings of the tile's ancestor at a level, and merges them. A whole warp
  // calls it, and each thread gets its column's state.
  WEFT_DEVICE_FUNCTION State earlier_siblings(Span span, int level) const {
    constexpr int k_each = (k_columns << k_bits) / k_warp_threads;
    const int thread = threadIdx.x % k_warp_threads;
    const int own = span.tile >> (level * k_bits);
    const int earliest = span.first_tile >> (level * k_bits);
    const int first = (own & ~k_last_child) + (thread / k_columns * k_each);
    const auto is_needed = [&](int i) { return first + i >= earliest && first + i < own; };
    const volatile uint64_t* slots = slot_of(span.group, level, first);

    uint64_t seen[k_each][k_words];
    for (;;) {
      uint64_t marks = k_published;
#pragma unroll
      for (int i = 0; i < k_each; ++i) {
#pragma unroll
        for (int word = 0; word < k_words; ++word) {
          seen[i][word] = is_needed(i) ? slots[((i * k_words) + word) * k_columns] : k_published;
          marks &= seen[i][word];
        }
      }
      if (__all_sync(~0U, marks != 0)) {
        break;
      }
      __nanosleep(k_pause_ns);
    }

    State state = scalar::neutral<Fold>();
#pragma unroll
    for (int i = 0; i < k_each; ++i) {
      uint32_t pieces[k_words];
#pragma unroll
      for (int word = 0; word < k_words; ++word) {
        pieces[word] = static_cast<uint32_t>(seen[i][word]);
      }
      State sibling;
      memcpy(&sibling, pieces, sizeof(State));
      state = is_needed(i) ? Fold::merge(state, sibling) : state;
    }
    const int last_of_column = k_warp_threads - k_columns + (thread % k_columns);
    return shuffle_state(scan_warp<Fold, k_columns>(state, 0),
                         [&](uint32_t word) { return __shfl_sync(~0U, word, last_of_column); });
  }

  // The words were cleared long ago, and have left the cache. A block asks for those of a tile
  // and its ancestors.
  WEFT_DEVICE_FUNCTION void prefetch_slots(int group, int tile) const {
    if (const int level = threadIdx.x / k_columns; level < levels) {
      const int node = tile >> (level * k_bits);
      if (first_nodes[level] + node < nodes) {
#pragma unroll
        for (int word = 0; word < k_words; ++word) {
          prefetch(slot_of(group, level, node) + (word * k_columns));
        }
      }
    }
  }

  // The first word of the thread's column.
  WEFT_DEVICE_FUNCTION uint64_t* slot_of(int group, int level, int node) const {
    const int64_t number = (group * nodes) + first_nodes[level] + node;
    return words.get() + (number * k_words * k_columns) + (threadIdx.x % k_columns);
  }
};

}  // namespace weft::impl::device
