// A stable radix sort of many long rows at once, lowest digit first. Each pass reads and writes the
// elements once, by Adinets and Merrill's Onesweep method: a block orders one tile, and learns
// where its elements go by decoupled look-back. The tiles' sizes are in sort/tuning.hpp.
//
// CUB's sort has the same method, but its digits put some NaNs first, its passes are fixed by the
// host, and it takes one row a call.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/peers.cuh"
#include "kernels/cuda/sort/device/decoupled_look_back.cuh"
#include "kernels/cuda/sort/device/upfront_histogram.cuh"

namespace weft::impl::cuda::device {
namespace sorting {

template <class Config>
struct RadixSort : UpfrontHistogram<Config>, OnesweepParameters {
  using Bits = typename Keys<Config>::Bits;
  using Position = typename Config::Position;
  using Offset = scalar::Bits<typename Config::Index>;
  using UpfrontHistogram<Config>::count;

  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_warps = k_threads / k_warp_size;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_tile = k_threads * k_items;

  template <class T>
  struct Row {
    T* data;
    int64_t stride;  // 1 unless Config::k_strided

    WEFT_DEVICE_FUNCTION Row operator+(int64_t place) const { return {&(*this)[place], stride}; }
    WEFT_DEVICE_FUNCTION T& operator[](int64_t place) const {
      return data[Config::k_strided ? place * stride : place];
    }
  };

  template <class T>
  static WEFT_DEVICE_FUNCTION Row<T> row_of(const RadixBuffers& buffers, int64_t number,
                                            int parity) {
    const RadixBuffer buffer = parity % 2 == 0 ? buffers.even : buffers.odd;
    return {buffer.data.as<T>().get() + (number * buffer.pitch), buffer.stride};
  }

  struct Shared {
    Offset shifts[k_radix_bins];  // from a slot of the ordered tile to its place in the row
    uint32_t next_slots[k_warps][k_radix_bins];
    Position positions[Config::k_indices ? k_tile : 2];
    Bits elements[k_tile];
  };
  static_assert(sizeof(Shared) <= Config::k_shared_bytes);

  // What a block works on.
  struct Tile {
    int64_t row;
    int number;
    int size;
    bool is_first_pass;
    int later_passes;
  };

  WEFT_DEVICE_FUNCTION uint32_t bin_of(Bits element) const {
    return digit_of(Keys<Config>::of(element), static_cast<int>(digit));
  }

  WEFT_DEVICE_FUNCTION void scatter() const {
    Shared& shared = *dynamic_shared<Shared>().get();
    __shared__ int tile_number;
    const int row = divide(static_cast<int>(blockIdx.x), tiles).whole;
    auto& state = this->state_of(row);
    const int pass = state.pass_of_digit[digit];
    const auto passes = static_cast<int>(state.passes);
    if (thread() == 0) {
      tile_number = static_cast<int>(atomicAdd(&state.tiles_begun[digit], 1));
    }
    if (pass == 0) {
      return;
    }
    uint32_t* next_slots = shared.next_slots[warp()];
#pragma unroll
    for (int bin = 0; bin < k_radix_bins; bin += k_warp_size) {
      next_slots[bin + lane()] = 0;
    }
    __syncthreads();
    const auto size =
        static_cast<int>(least<int64_t>(k_tile, count - (int64_t{tile_number} * k_tile)));
    const Tile tile{row, tile_number, size, pass == 1, passes - pass};

    Bits elements[k_items];
    Position positions[k_items];
    if (tile.size == k_tile) {
      load<true>(tile, elements, positions);
    } else {
      load<false>(tile, elements, positions);
    }
    // Each of the first threads looks after one bin.
    const bool has_bin = thread() < k_radix_bins;
    const RowChains<Offset> chain(
        chains.as<Offset>().get() + (row * chain_pitch) + thread(), state.tiles_finished,
        Config::k_may_group ? tile_groups : 1, group_tiles.of_int.value,
        Config::k_may_group ? divide(tile.number, group_tiles) : Quotient<int>{0, tile.number},
        pass);
    if (has_bin) {
      chain.wait_for_turn();
    }
#pragma unroll
    for (const Bits element : elements) {
      atomicAdd(&next_slots[bin_of(element)], 1);
    }
    __syncthreads();

    uint32_t in_bin = 0;
    if (has_bin) {
#pragma unroll
      for (const auto& counts : shared.next_slots) {
        in_bin += counts[thread()];
      }
      chain.publish_own(in_bin);
    }
    const uint32_t first_slot = sum_before<k_radix_bins>(in_bin);
    if (has_bin) {
      uint32_t slot = first_slot;
#pragma unroll
      for (auto& counts : shared.next_slots) {
        const uint32_t in_warp = counts[thread()];
        counts[thread()] = slot;
        slot += in_warp;
      }
    }
    __syncthreads();

    order_in_shared(shared, elements, positions);
    if (has_bin) {
      shared.shifts[thread()] = chain.settle(state.bins[digit][thread()], in_bin) - first_slot;
    }
    __syncthreads();
    if (thread() == 0) {
      chain.finish();
    }
    if (tile.size == k_tile) {
      store<true>(tile, shared);
    } else {
      store<false>(tile, shared);
    }
  }

  // A warp takes a run of the tile, and its lanes take turns. The last key fills a short tile.
  template <bool Full>
  WEFT_DEVICE_FUNCTION void load(const Tile& tile, Bits (&elements)[k_items],
                                 Position (&positions)[k_items]) const {
    const int first_slot = (warp() * k_warp_size * k_items) + lane();
    const int64_t first = (int64_t{tile.number} * k_tile) + first_slot;
    const auto for_each_item = [&](const auto& visit) {
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        if (Full || first_slot + (i * k_warp_size) < tile.size) {
          visit(i, i * k_warp_size);
        }
      }
    };
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      elements[i] = Keys<Config>::element(Keys<Config>::k_last);
      positions[i] = static_cast<Position>(first + (i * k_warp_size));
    }

    const Bits* input = this->input_row(tile.row);
    if (Config::k_ordered && tile.is_first_pass) {
      const int64_t* order = this->order.get() + (tile.row * count) + first;
      for_each_item([&](int i, int step) { positions[i] = static_cast<Position>(order[step]); });
      for_each_item([&](int i, int /*step*/) { elements[i] = input[positions[i]]; });
      return;
    }
    const int parity = tile.later_passes + 1;
    const Row<Bits> whole_input{const_cast<Bits*>(input), 1};
    const auto source =
        (tile.is_first_pass ? whole_input : row_of<Bits>(element_buffers, tile.row, parity)) +
        first;
    for_each_item([&](int i, int step) { elements[i] = source[step]; });
    if (Config::k_indices && !tile.is_first_pass) {
      const auto carried = row_of<Position>(position_buffers, tile.row, parity) + first;
      for_each_item([&](int i, int step) { positions[i] = carried[step]; });
    }
  }

  WEFT_DEVICE_FUNCTION void order_in_shared(Shared& shared, const Bits (&elements)[k_items],
                                            const Position (&positions)[k_items]) const {
    uint32_t* next_slots = shared.next_slots[warp()];
    const unsigned below = lanes_below();
    const unsigned above = ~below << 1U;
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      const uint32_t bin = bin_of(elements[i]);
      const unsigned peers = lanes_alike<k_radix_bits>(bin);
      const uint32_t slot = next_slots[bin] + __popc(peers & below);
      __syncwarp();
      if ((peers & above) == 0) {
        next_slots[bin] = slot + 1;
      }
      __syncwarp();
      shared.elements[slot] = elements[i];
      if constexpr (Config::k_indices) {
        shared.positions[slot] = positions[i];
      }
    }
  }

  template <bool Full>
  WEFT_DEVICE_FUNCTION void store(const Tile& tile, const Shared& shared) const {
    const auto for_each_slot = [&](const auto& visit) {
      constexpr int k_unroll = Full ? k_items : sort_tuning::k_partial_tile_unroll;
#pragma unroll(k_unroll)
      for (int i = 0; i < k_items; ++i) {
        const int slot = (i * k_threads) + thread();
        if (Full || slot < tile.size) {
          const Bits element = shared.elements[slot];
          visit(slot, element, static_cast<Offset>(shared.shifts[bin_of(element)] + slot));
        }
      }
    };
    const auto elements = row_of<Bits>(element_buffers, tile.row, tile.later_passes);
    if (Config::k_indices && tile.later_passes == 0) {
      int64_t* row_indices = indices.get() + (tile.row * count);
      for_each_slot([&](int slot, Bits element, Offset place) {
        row_indices[place] = static_cast<int64_t>(shared.positions[slot]);
        if constexpr (Config::k_values) {
          elements[place] = element;
        }
      });
      return;
    }
    const auto positions = row_of<Position>(position_buffers, tile.row, tile.later_passes);
    for_each_slot([&](int slot, Bits element, Offset place) {
      elements[place] = element;
      if constexpr (Config::k_indices) {
        positions[place] = shared.positions[slot];
      }
    });
  }
};

}  // namespace sorting

using sorting::RadixSort;  // NOLINT(misc-unused-using-decls): generated source names it

}  // namespace weft::impl::cuda::device
