// Adjacent difference of an array without gaps, as one run of pairs that lie `distance` apart.
// Where a pair would join the end of a line to the start of the next, the element is kept.
//
// In place, a block reads all its packets before it writes any. The neighbours that lie in another
// block's part are saved first; whatever is read of them later is not used.
#pragma once

#include "kernels/cuda/elementwise/device/elementwise.cuh"
#include "kernels/cuda/scan/device/parameters.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct AdjacentDense {
  using Index = typename Config::Index;
  using Value = typename Config::Value;
  using Word = scalar::Bits<Value>;
  using Reader = PacketReader<Config>;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr bool k_is_left = Config::k_is_left != 0;
  static constexpr bool k_in_place = Config::k_in_place != 0;

  Elementwise<Config> pairs;  // the inputs are the element and its neighbour
  AdjacentDenseParameters parameters;

  WEFT_DEVICE_FUNCTION void save_neighbours() const {
    const Index number = (static_cast<Index>(blockIdx.x) * k_block_size) + threadIdx.x;
    if (k_in_place && number < parameters.saved_count) {
      const auto [boundary, place] = divide<Index>(number, parameters.distance);
      const Index first =
          pairs.rows.locate((boundary + 1) * k_unroll * k_block_size, pairs.operands).first;
      parameters.saved.as<Word>()[number] =
          load_element<sizeof(Word)>(pairs.operands.data[k_is_left ? 1 : 0], first + place);
    }
  }

  WEFT_DEVICE_FUNCTION void run() const {
    typename Rows<Config>::Packet packets[k_unroll];
    Reader readers[k_unroll];
    pairs.fetch(packets, readers);

    __shared__ Word neighbours[k_block_size];
    const bool has_boundary = k_is_left ? blockIdx.x > 0 : blockIdx.x + 1 < gridDim.x;
    if constexpr (k_in_place) {
      if (has_boundary && threadIdx.x < parameters.distance.value) {
        neighbours[threadIdx.x] = parameters.saved.as<
            Word>()[((blockIdx.x - (k_is_left ? 1 : 0)) * parameters.distance.value) + threadIdx.x];
      }
      __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      PacketResults<Config> results = readers[i].compute(pairs.operands);
      if (k_in_place && i == (k_is_left ? 0 : k_unroll - 1) && has_boundary) {
        pair_across_boundary(readers[i], neighbours, results);
      }
      if constexpr (Config::k_has_lines != 0) {
        keep_unpaired(readers[i], packets[i].first, results);
      }
      if (pairs.share(i).is_own) {
        pairs.rows.store(pairs.operands, packets[i], results);
      }
    }
  }

  WEFT_DEVICE_FUNCTION void pair_across_boundary(const Reader& reader, const Word* neighbours,
                                                 PacketResults<Config>& results) const {
    const auto count = static_cast<int>(parameters.distance.value);
    const int first = (threadIdx.x * k_width) + (k_is_left ? 0 : count - (k_block_size * k_width));
    if (first + k_width <= 0 || first >= count) {
      return;
    }
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      if (first + i >= 0 && first + i < count) {
        typename Config::ElementWord pair[2];
        reader.get(i, pair);
        pair[1] = neighbours[first + i];
        Config::compute(pair, nullptr, results.of[i]);
      }
    }
  }

  WEFT_DEVICE_FUNCTION void keep_unpaired(const Reader& reader, Index first,
                                          PacketResults<Config>& results) const {
    const auto length = static_cast<Index>(parameters.period.value);
    const Index paired = length - static_cast<Index>(parameters.distance.value);
    Index place = first < 0 ? first : divide<Index>(first, parameters.period).rest;
    if (place + k_width <= paired) {
      return;
    }
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      typename Config::ElementWord pair[2];
      reader.get(i, pair);
      const auto element = scalar::from_word<Value>(pair[0]);
      const auto result = scalar::from_word<Value>(results.of[i][0]);
      if constexpr (Config::k_is_bool != 0 && !k_in_place) {
        results.of[i][0] = place < paired ? result : scalar::truth(element);
      } else {
        results.of[i][0] = scalar::to_word(place < paired ? result : element);
      }
      place = place + 1 == length ? 0 : place + 1;
    }
  }
};

}  // namespace weft::impl::cuda::device
