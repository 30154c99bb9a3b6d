// Searches in a sorted array. Few queries bisect the array itself. For many, a tree of its keys is
// built first, in which a search reads one sector of memory on each level.
//
// Level 0 of the tree is every key but the last, and each other level is every k_fan-th key of the
// one below. The top level is searched in shared memory, where it is a binary heap so that a warp's
// reads spread over the banks. Levels are padded with the highest key, which is below nothing.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/packets.cuh"
#include "kernels/scalar/binning.hpp"
#include "kernels/scalar/sort_key.hpp"

namespace weft::impl::device {

template <class Config>
struct Search {
  using Index = typename Config::Index;
  using Value = typename Config::Value;
  using Key = scalar::Wrapping<Value>;
  using Position = scalar::Bits<Index>;
  static constexpr auto k_answer = static_cast<Answer>(Config::k_answer);
  static constexpr Key k_highest = ~Key(0);
  static constexpr int k_fan = 32 / sizeof(Key);
  static constexpr int k_fan_bits = k_fan == 8 ? 3 : 2;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_threads = Config::k_block_size;

  struct alignas(16) Node {
    Key keys[k_fan];
  };

  Operands<Config> operands;
  Rows<Config> rows;  // of packets of one element
  Address sorted;
  int64_t stride;
  int64_t length;
  int64_t heap_depth;
  int64_t levels;  // below the top
  int64_t tree_size;
  GlobalPtr<Key> tree;  // the heap, then the levels from the highest down

  WEFT_DEVICE_FUNCTION void build_tree() const {
    const int64_t number = (int64_t{blockIdx.x} * k_threads) + threadIdx.x;
    if (number >= tree_size) {
      return;
    }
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
    tree[number] = position < length - 1 ? key_at(position) : k_highest;
  }

  WEFT_DEVICE_FUNCTION void run() const {
    if constexpr (Config::k_uses_tree) {
      for (int i = threadIdx.x; i < heap_size(); i += k_threads) {
        dynamic_shared<Key>()[i] = tree[i];
      }
      __syncthreads();
    }
    const auto count = static_cast<Index>(rows.packet_count);
    const Index step = static_cast<Index>(gridDim.x) * k_unroll * k_threads;
    const Key last_key = key_at(length - 1);
    for (Index first = (static_cast<Index>(blockIdx.x) * k_unroll * k_threads) + threadIdx.x;
         first < count; first += step) {
      Key keys[k_unroll];
      Key limits[k_unroll];  // the elements below it are counted
      Position positions[k_unroll];
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        keys[i] = query_key(least(first + (i * k_threads), count - 1));
        limits[i] = keys[i] + (k_answer == Answer::not_above && keys[i] != k_highest ? 1 : 0);
      }
      if constexpr (Config::k_uses_tree) {
        descend(limits, positions);
      } else {
        bisect(limits, positions);
      }
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        if (first + (i * k_threads) < count) {
          store_answer(first + (i * k_threads), keys[i], positions[i], last_key);
        }
      }
    }
  }

  WEFT_DEVICE_FUNCTION int heap_size() const { return 1 << heap_depth; }

  WEFT_DEVICE_FUNCTION int64_t level_size(int level) const {
    return (((length - 1) >> ((level + 1) * k_fan_bits)) + 1) * k_fan;
  }

  WEFT_DEVICE_FUNCTION Key key_at(int64_t position) const {
    return scalar::sort_key(
        scalar::from_word<Value>(load_element<sizeof(Value)>(sorted, position * stride)));
  }

  WEFT_DEVICE_FUNCTION Key query_key(Index number) const {
    PacketReader<Config> reader;
    reader.fetch(operands, rows, rows.locate(number, operands));
    Value value;
    reader.evaluate(operands, &value);
    return scalar::sort_key(value);
  }

  // Both searches leave the last element out.
  WEFT_DEVICE_FUNCTION void bisect(const Key* limits, Position* positions) const {
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      positions[i] = 0;
    }
    for (Position remaining = length - 1; remaining > 0; remaining /= 2) {
      const Position probe = (remaining - 1) / 2;
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        positions[i] += key_at(positions[i] + probe) < limits[i] ? probe + 1 : 0;
      }
    }
  }

  WEFT_DEVICE_FUNCTION void descend(const Key* limits, Position* positions) const {
    uint32_t nodes[k_unroll];
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      nodes[i] = 1;
    }
    for (int depth = 0; depth < static_cast<int>(heap_depth); ++depth) {
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        nodes[i] = (2 * nodes[i]) + (dynamic_shared<Key>()[nodes[i]] < limits[i] ? 1 : 0);
      }
    }
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      positions[i] = nodes[i] - heap_size();
    }
    GlobalPtr<Key> entries = tree + heap_size();
    for (int level = static_cast<int>(levels) - 1; level >= 0; --level) {
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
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

  WEFT_DEVICE_FUNCTION void store_answer(Index number, Key key, Position position,
                                         Key last_key) const {
    const auto packet = rows.locate(number, operands);
    const Index offset = rows.inner.at(packet.first, packet.row).of[Config::k_inputs];
    const Address output = operands.data[Config::k_inputs];
    if constexpr (k_answer == Answer::contains) {
      store_element<uint8_t>(output, offset,
                             key_at(position) == key && !scalar::is_nan_key<Value>(key));
    } else {
      const bool passes_all = k_answer == Answer::below ? last_key < key : last_key <= key;
      store_element<int64_t>(output, offset, passes_all ? length : position);
    }
  }
};

}  // namespace weft::impl::device
