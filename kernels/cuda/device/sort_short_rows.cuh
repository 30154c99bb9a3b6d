// Sorts rows that fit in a block. Each is padded to a power of two, and a block takes as many as
// fit.
#pragma once

#include "kernels/cuda/device/bitonic_network.cuh"

namespace weft::impl::device {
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
struct SortShortRows {
  using Key = typename Keys<Config>::Key;
  using Bits = typename Keys<Config>::Bits;
  static constexpr int k_items = Config::k_items;
  template <class Item>
  using Network = BitonicNetwork<Item, k_items, Config::k_block_size>;

  // As in SortTask.
  const Bits* input;
  const int64_t* order;
  Bits* values;
  int64_t* indices;
  int64_t rows;
  int64_t length;
  int64_t kept;
  int64_t run_bits;  // a padded row has 2^run_bits slots

  // The rows of this block.
  struct Share {
    const Bits* input;
    const int64_t* order;
    Bits* values;
    int64_t* indices;
    int64_t length;
    int rows;
    int count;
    int kept;
    int run_bits;

    WEFT_DEVICE_FUNCTION int row(int i) const { return Network<Key>::striped_slot(i) >> run_bits; }
    WEFT_DEVICE_FUNCTION int column(int i) const {
      return Network<Key>::striped_slot(i) & ((1 << run_bits) - 1);
    }
    WEFT_DEVICE_FUNCTION bool is_read(int i) const { return row(i) < rows && column(i) < count; }
    WEFT_DEVICE_FUNCTION bool is_kept(int i) const { return row(i) < rows && column(i) < kept; }
    WEFT_DEVICE_FUNCTION int output_offset(int i) const { return (row(i) * kept) + column(i); }

    WEFT_DEVICE_FUNCTION int64_t position(int row, int column) const {
      return Config::k_ordered ? order[(row * count) + column] : column;
    }
    WEFT_DEVICE_FUNCTION Bits element(int row, int column) const {
      return Config::k_ordered ? input[(row * length) + position(row, column)]
                               : input[(row * count) + column];
    }
  };

  WEFT_DEVICE_FUNCTION void run() const {
    __shared__ uint32_t shared[Network<Key>::k_shared_words];
    const Share share = own_share();
    Bits elements[k_items];
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      elements[i] = share.is_read(i) ? share.element(share.row(i), share.column(i)) : Bits(0);
    }
    Key keys[k_items];
    bool loses_bits = false;
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      keys[i] = share.is_read(i) ? Keys<Config>::of(elements[i]) : Keys<Config>::k_last;
      loses_bits |= scalar::key_loses_bits(scalar::bit_cast<typename Config::Element>(elements[i]));
    }
    if (Config::k_indices ||
        (!scalar::Integer<typename Config::Element> && __syncthreads_or(loses_bits))) {
      sort_with_columns(share, keys, shared);
    } else {
      sort_keys(share, keys, shared);
    }
  }

  WEFT_DEVICE_FUNCTION Share own_share() const {
    const int64_t most = (k_items * Config::k_block_size) >> run_bits;
    const int64_t first = blockIdx.x * most;
    return {input + (first * length),
            order + (first * kept),
            values + (first * kept),
            indices + (first * kept),
            length,
            static_cast<int>(least(most, rows - first)),
            static_cast<int>(Config::k_ordered ? kept : length),
            static_cast<int>(kept),
            static_cast<int>(run_bits)};
  }

  // Elements with equal keys have equal bits here, so their order cannot be seen.
  static WEFT_DEVICE_FUNCTION void sort_keys(const Share& share, Key (&keys)[k_items],
                                             uint32_t* shared) {
    Network<Key>(shared).sort(keys, 1 << share.run_bits);
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      if (share.is_kept(i)) {
        share.values[share.output_offset(i)] = Keys<Config>::element(keys[i]);
      }
    }
  }

  static WEFT_DEVICE_FUNCTION void sort_with_columns(const Share& share, const Key (&keys)[k_items],
                                                     uint32_t* shared) {
    using Tags = Tagged<Keys<Config>::k_bits>;
    typename Tags::Item items[k_items];
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      items[i] = Tags::make(keys[i], share.column(i));
    }
    Network<typename Tags::Item>(shared).sort(items, 1 << share.run_bits);

    Bits elements[k_items];
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      if (Config::k_values && share.is_kept(i)) {
        elements[i] = share.element(share.row(i), Tags::column(items[i]));
      }
    }
    __syncthreads();  // the values may replace the input
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      if (Config::k_values && share.is_kept(i)) {
        share.values[share.output_offset(i)] = elements[i];
      }
      if (Config::k_indices && share.is_kept(i)) {
        share.indices[share.output_offset(i)] =
            share.position(share.row(i), Tags::column(items[i]));
      }
    }
  }
};

}  // namespace sorting

using sorting::SortShortRows;  // NOLINT(misc-unused-using-decls): generated source names it

}  // namespace weft::impl::device
