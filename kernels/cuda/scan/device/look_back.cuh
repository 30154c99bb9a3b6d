// Decoupled look-back (Merrill and Garland) over a fixed tree: how a tile of a scan learns the
// state of the tiles before it, in the same pass that reads them.
//
// Tiles are the leaves of a tree with 2^k_radix_bits children to a node. Each publishes its own
// total, and the last child of a node also publishes the node's. What precedes a tile is then the
// earlier siblings of it and of each of its ancestors. The published algorithm merges whatever is
// ready; here tile numbers alone decide what is merged with what, so every run gives the same bits.
// A block waits only for blocks with lower numbers, which start before it, and no chain of waits is
// longer than the tree is deep.
#pragma once

#include "kernels/cuda/device/prefetch.cuh"
#include "kernels/cuda/scan/device/ordered_merge.cuh"
#include "kernels/cuda/scan/device/parameters.hpp"
#include "kernels/cuda/scan/device/warp_scan.cuh"
#include "kernels/cuda/scan/tuning.hpp"

namespace weft::impl::cuda::device {

// A state in words that each have room for a status flag, so that they need no fence.
template <class State, int Words>
struct PackedState {
  static constexpr int k_bits = (k_state_bytes<State> + Words - 1) / Words * 8;
  static constexpr uint64_t k_flag = uint64_t{1} << 63U;
  static constexpr uint64_t k_mask = (uint64_t{1} << k_bits) - 1;
  static_assert(k_bits <= 8 * k_payload_bytes);

  static WEFT_DEVICE_FUNCTION uint64_t word_of(State state, int word) {
    uint64_t parts[k_parts] = {};
    memcpy(parts, &state, sizeof(State));
    const int part = word * k_bits / 64;
    const int shift = word * k_bits % 64;
    return k_flag | (((parts[part] >> shift) | (parts[part + 1] << 1U << (63 - shift))) & k_mask);
  }

  static WEFT_DEVICE_FUNCTION State state_of(const uint64_t (&words)[Words]) {
    uint64_t parts[k_parts] = {};
#pragma unroll
    for (int word = 0; word < Words; ++word) {
      const int part = word * k_bits / 64;
      const int shift = word * k_bits % 64;
      parts[part] |= (words[word] & k_mask) << shift;
      parts[part + 1] |= (words[word] & k_mask) >> 1U >> (63 - shift);
    }
    State state;
    memcpy(&state, parts, sizeof(State));
    return state;
  }

 private:
  static constexpr int k_parts = (sizeof(State) / 8) + 2;
};

template <class Fold, int Words>
struct PackingOf : PackedState<typename Fold::State, Words> {};

template <class Fold, int Words>
  requires(Fold::Compact::k_bytes > 0)
struct PackingOf<Fold, Words> {
  using Packed = PackedState<typename Fold::Compact, Words>;
  static constexpr uint64_t k_flag = Packed::k_flag;

  static WEFT_DEVICE_FUNCTION uint64_t word_of(typename Fold::State state, int word) {
    return Packed::word_of(Fold::Compact::of(state), word);
  }
  static WEFT_DEVICE_FUNCTION auto state_of(const uint64_t (&words)[Words]) {
    return Packed::state_of(words).expand();
  }
};

template <class Config, class Fold>
struct LookBack : LookBackParameters {
  using State = typename Fold::State;
  static constexpr int k_columns = Config::k_columns;
  static constexpr int k_bits = Config::k_radix_bits;
  static constexpr int k_last_child = (1 << k_bits) - 1;
  // With 32-bit indices there are fewer than 2^24 tiles.
  static constexpr int k_usable_levels =
      sizeof(typename Config::Index) > 4 ? k_look_back_levels : 24 / k_least_look_back_radix_bits;
  using Packing = PackingOf<Fold, Config::k_state_words>;
  static constexpr int k_words = Config::k_state_words;
  static constexpr uint64_t k_published = Packing::k_flag;
  // The children of a node that one thread reads.
  static constexpr int k_each = (k_columns << k_bits) / k_warp_size;
  // Every block reads the upper nodes, so a warp's load should touch few sectors of the cache.
  // Where a node's columns do not fill one, each word of the states has a plane of its own.
  static constexpr bool k_has_planes = k_columns * sizeof(uint64_t) < k_sector_bytes;
  static constexpr int k_node_pitch = k_has_planes ? k_columns : k_words * k_columns;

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
      if (threadIdx.x % k_warp_size < k_columns) {
        volatile uint64_t* slot = slot_of(span.group, level, node);
#pragma unroll
        for (int word = 0; word < k_words; ++word) {
          slot[word * word_pitch()] = Packing::word_of(total, word);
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
    const int own = span.tile >> (level * k_bits);
    const int eldest = own & ~k_last_child;
    const int earliest = max((span.first_tile >> (level * k_bits)) - eldest, 0);
    const Children children{slot_of(span.group, level, eldest), word_pitch(),
                            places_between(earliest, own - eldest)};
    if constexpr (requires { typename Fold::Rescaling; }) {
      return merge_running(children);
    } else {
      return merge_as_tree(children);
    }
  }

  // The words were cleared long ago, and have left the cache. A block asks for those of a tile
  // and its ancestors.
  WEFT_DEVICE_FUNCTION void prefetch_slots(int group, int tile) const {
    if (const int level = threadIdx.x / k_columns; level < levels) {
      const int node = tile >> (level * k_bits);
      if (first_nodes[level] + node < nodes) {
#pragma unroll
        for (int word = 0; word < k_words; ++word) {
          prefetch(slot_of(group, level, node) + (word * word_pitch()));
        }
      }
    }
  }

  // The first word of the thread's column.
  WEFT_DEVICE_FUNCTION uint64_t* slot_of(int group, int level, int node) const {
    const int64_t number = (group * nodes) + first_nodes[level] + node;
    return words.get() + (number * k_node_pitch) + (threadIdx.x % k_columns);
  }

 private:
  WEFT_DEVICE_FUNCTION int64_t word_pitch() const {
    return k_has_planes ? word_count / k_words : k_columns;
  }

  struct Children {
    const volatile uint64_t* slots;
    int64_t word_pitch;
    uint32_t needed;  // a bit for each

    WEFT_DEVICE_FUNCTION bool needs(int child) const { return ((needed >> child) & 1U) != 0; }
  };

  static WEFT_DEVICE_FUNCTION int first_own_child() {
    return threadIdx.x % k_warp_size / k_columns * k_each;
  }

  static WEFT_DEVICE_FUNCTION int holder_of(int child) {
    return (child / k_each * k_columns) + (threadIdx.x % k_columns);
  }

  static WEFT_DEVICE_FUNCTION State merge_as_tree(Children children) {
    constexpr int k_batch =
        k_words > scan_tuning::k_most_unbatched_words && k_each > scan_tuning::k_awaited_batch
            ? scan_tuning::k_awaited_batch
            : k_each;
    State merged = Fold::identity();
#pragma unroll 1
    for (int done = 0; done < k_each; done += k_batch) {
      const int first = first_own_child() + done;
      State states[k_batch];
      await(children, first, states);
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        if (children.needs(first + i)) {
          merged = k_each > 1 ? Fold::merge(merged, states[i]) : states[i];
        }
      }
    }
    if constexpr (requires { typename Fold::Damped; }) {
      const auto damped = Fold::to_damped(merged);
      const bool has_none = (children.needed >> first_own_child()) << (32 - k_each) == 0;
      if (__all_sync(~0U, has_none || Fold::Damped::is_damped(damped))) {
        return Fold::from_damped(merge_warp<typename Fold::Damped>(damped));
      }
    }
    return merge_warp<Fold>(merged);
  }

  template <class Form>
  static WEFT_DEVICE_FUNCTION typename Form::State merge_warp(typename Form::State own) {
    return from_thread(scan_warp<Form, k_columns>(own, 0), holder_of(k_last_child));
  }

  static WEFT_DEVICE_FUNCTION State merge_running(Children children) {
    State states[k_each];
    await(children, first_own_child(), states);
    // Made once, or the compiler would choose again behind a branch for each shuffle.
    decltype(quick_form<Fold, int64_t>(State())) held[k_each];
#pragma unroll
    for (int i = 0; i < k_each; ++i) {
      const bool is_needed = children.needs(first_own_child() + i);
      held[i] = quick_form<Fold, int64_t>(is_needed ? states[i] : Fold::identity());
    }
    const auto quick_at = [&](int child) {
      const auto quick = held[child % k_each];
      return k_columns < k_warp_size ? from_thread(quick, holder_of(child)) : quick;
    };
    return merge_in_order<Fold, k_last_child>(~0U, quick_at, [&](int child) {
      State state[1];
      await(children, child, state);
      return children.needs(child) ? state[0] : Fold::identity();
    });
  }

  // Waits for the needed ones of the children from `first` on. A whole warp calls it.
  template <int Count>
  static WEFT_DEVICE_FUNCTION void await(Children children, int first, State (&states)[Count]) {
    const volatile uint64_t* slots = children.slots + (first * k_node_pitch);
    uint64_t seen[Count][k_words];
    for (;;) {
      uint64_t flags = k_published;
#pragma unroll
      for (int i = 0; i < Count; ++i) {
#pragma unroll
        for (int word = 0; word < k_words; ++word) {
          const bool is_needed = children.needs(first + i);
          seen[i][word] =
              is_needed ? slots[(i * k_node_pitch) + (word * children.word_pitch)] : k_published;
          flags &= seen[i][word];
        }
      }
      if (__all_sync(~0U, flags != 0)) {
        break;
      }
      __nanosleep(scan_tuning::k_pause_ns);
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      states[i] = Packing::state_of(seen[i]);
    }
  }
};

}  // namespace weft::impl::cuda::device
