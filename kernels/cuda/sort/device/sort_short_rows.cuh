// Sorts rows that fit in a block's registers, by a bitonic network. Each is padded to a power of
// two, and a block takes as many as fit. The tiles' sizes are in sort/tuning.hpp.
#pragma once

#include "kernels/cuda/sort/device/bitonic_network.cuh"
#include "kernels/cuda/sort/device/parameters.hpp"
#include "kernels/cuda/sort/device/short_rows.cuh"

namespace weft::impl::cuda::device {
namespace sorting {

// A key with its column, which makes every item different and so the network stable.
template <int KeyBits>
struct Tagged {
  static constexpr int k_column_bits = KeyBits <= 16 ? 16 : 32;
  using Item = typename scalar::UnsignedOfSize<k_column_bits / 4>::Type;

  static WEFT_DEVICE_FUNCTION Item make(Item key, uint32_t column) {
    return (key << k_column_bits) | column;
  }
  static WEFT_DEVICE_FUNCTION int column(Item item) { return static_cast<uint16_t>(item); }
};

template <>
struct Tagged<64> {
  struct Item {
    uint32_t column;
    uint32_t low;
    uint32_t high;

    WEFT_DEVICE_FUNCTION uint64_t key() const { return (uint64_t{high} << 32U) | low; }
    WEFT_DEVICE_FUNCTION bool operator<(const Item& other) const {
      return (key() < other.key()) | ((key() == other.key()) & (column < other.column));
    }
  };

  static WEFT_DEVICE_FUNCTION Item make(uint64_t key, uint32_t column) {
    return {column, static_cast<uint32_t>(key), static_cast<uint32_t>(key >> 32U)};
  }
  static WEFT_DEVICE_FUNCTION int column(Item item) { return static_cast<int>(item.column); }
};

template <class Config>
struct SortShortRows : ShortRowsParameters {
  using Key = typename Keys<Config>::Key;
  using Bits = typename Keys<Config>::Bits;
  using Element = typename Config::Element;
  using Share = ShortRows<Config>;
  static constexpr int k_items = Config::k_items;
  template <class Item>
  using Network = BitonicNetwork<Item, k_items, Config::k_block_size>;

  WEFT_DEVICE_FUNCTION void run() const {
    constexpr int k_words_per_key = Config::k_indices ? 1 : sizeof(Key) / k_word_bytes;
    __shared__ alignas(Key) uint32_t shared[Network<Key>::k_shared_words * k_words_per_key];
    const Share share = own_share();
    Bits elements[k_items];
    if (share.is_dense()) {
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        elements[i] = share.input[Network<Key>::striped_slot(i)];
      }
    } else {
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        elements[i] = Share::padding();
      }
      if constexpr (Config::k_ordered) {
        share.for_each_in(share.order, share.count, [&](int i, int64_t position) {
          elements[i] = share.input[(share.row(i) * length) + position];
        });
      } else {
        share.for_each_in(share.input, share.count,
                          [&](int i, Bits element) { elements[i] = element; });
      }
    }
    if constexpr (Config::k_indices) {
      sort_with_columns(share, elements, shared);
    } else {
      sort_values(share, elements, shared);
    }
  }

  WEFT_DEVICE_FUNCTION Share own_share() const {
    const int64_t most = Share::k_slots >> run_bits;
    const int64_t first = blockIdx.x * most;
    return {input.as<const Bits>().get() + (first * length),
            order.get() + (first * kept),
            values.as<Bits>().get() + (first * kept),
            indices.get() + (first * kept),
            length,
            static_cast<int>(least(most, rows - first)),
            static_cast<int>(Config::k_ordered ? kept : length),
            static_cast<int>(kept),
            static_cast<int>(run_bits)};
  }

  // The order of equal keys can be seen only among zeros and NaNs, which are mended afterwards.
  static WEFT_DEVICE_FUNCTION void sort_values(const Share& share, Bits (&elements)[k_items],
                                               uint32_t* shared) {
    Key keys[k_items];
    bool loses_bits = false;
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      keys[i] = Keys<Config>::of(elements[i]);
      loses_bits |= scalar::key_loses_bits(scalar::bit_cast<Element>(elements[i]));
    }
    loses_bits = !scalar::Integer<Element> && __syncthreads_or(loses_bits);
    Network<Key>(shared).sort(keys, 1 << share.run_bits);
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      elements[i] = Keys<Config>::element(keys[i]);
    }
    if (loses_bits) {
      share.restore_bits(elements, reinterpret_cast<Bits*>(shared));
    }
    if (share.is_dense()) {
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        share.values[Network<Key>::striped_slot(i)] = elements[i];
      }
    } else {
      share.for_each_in(share.values, share.kept, [&](int i, Bits& value) { value = elements[i]; });
    }
  }

  static WEFT_DEVICE_FUNCTION void sort_with_columns(const Share& share, Bits (&elements)[k_items],
                                                     uint32_t* shared) {
    using Tags = Tagged<Keys<Config>::k_bits>;
    typename Tags::Item items[k_items];
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      items[i] = Tags::make(Keys<Config>::of(elements[i]), share.column(i));
    }
    Network<typename Tags::Item>(shared).sort(items, 1 << share.run_bits);

    if constexpr (Config::k_values) {
      share.for_each_in(share.values, share.kept, [&](int i, Bits& /*value*/) {
        elements[i] = share.element(share.row(i), Tags::column(items[i]));
      });
      __syncthreads();  // the values may replace the input
      share.for_each_in(share.values, share.kept, [&](int i, Bits& value) { value = elements[i]; });
    }
    share.for_each_in(share.indices, share.kept, [&](int i, int64_t& index) {
      index = share.position(share.row(i), Tags::column(items[i]));
    });
  }
};

}  // namespace sorting

using sorting::SortShortRows;  // NOLINT(misc-unused-using-decls): generated source names it

}  // namespace weft::impl::cuda::device
