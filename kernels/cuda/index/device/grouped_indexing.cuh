// Partitioned gathers and scatters, over a table much larger than the cache. Indices that a sample
// finds scattered are grouped by the range of the table that they fall in, and the ranges are
// served in turn, so that each crosses the memory bus once. Other indices are followed as they
// come.
#pragma once

#include "kernels/cuda/index/device/index_groups.cuh"
#include "kernels/cuda/index/device/indexed_copy.cuh"
#include "kernels/cuda/index/device/scatter.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct GroupedGather {
  using Index = typename Config::Index;
  using Word = typename IndexedCopy<Config>::Word;
  using Groups = TileGroups<Config>;
  using Share = typename IndexGroups<Config>::Share;
  using Cell = detail::Word<grouped_cell_size(sizeof(Word))>;
  static constexpr int k_items = Config::k_items;

  IndexedCopy<Config> direct;
  IndexGroups<Config> indices;
  GroupedGatherParameters parameters;

  WEFT_DEVICE_FUNCTION void sample() const { indices.sample(direct.locator, sizeof(Word)); }

  WEFT_DEVICE_FUNCTION void group() const {
    // The indices are loaded before the sample's answer is needed.
    const bool is_scattered = indices.locality.found_scattered();
    int own_places[k_items];
    uint32_t offsets[k_items];
    indices.for_each_batch(direct.locator, [&](int first, const Location<Index>* at) {
      if (is_scattered) {
        indices.split(at, own_places + first, offsets + first);
      } else {
        direct.copy(at);
      }
    });
    if (is_scattered) {
      indices.groups.arrange(own_places);
      indices.groups.write(own_places, [&](int i) { return offsets[i]; }, cells());
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        parameters.places[indices.number_of(i)] = own_places[i];
      }
    }
  }

  WEFT_DEVICE_FUNCTION void fetch() const {
    if (!indices.locality.found_scattered()) {
      return;
    }
    const auto serve = [&](const Share& share) {
      const GlobalPtr<Word> range =
          direct.table() + (indices.parameters.lowest_offset + share.first_slot);
      Cell own[Share::k_most];
      share.each([&](int i, int64_t item) { own[i] = cells()[item]; });
      share.each([&](int i, int64_t /*item*/) { own[i] = range[static_cast<uint32_t>(own[i])]; });
      share.each([&](int i, int64_t item) { cells()[item] = own[i]; });
    };
    indices.sweep(serve, [](auto... /*place*/) {});
  }

  WEFT_DEVICE_FUNCTION void restore() const {
    if (!indices.locality.found_scattered()) {
      return;
    }
    for (Index tile = blockIdx.x; tile < indices.groups.tiles; tile += gridDim.x) {
      restore_tile(tile);
      __syncthreads();
    }
  }

 private:
  WEFT_DEVICE_FUNCTION GlobalPtr<Cell> cells() const { return parameters.cells.as<Cell>(); }

  WEFT_DEVICE_FUNCTION void restore_tile(Index tile) const {
    int own_places[k_items];
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      own_places[i] = parameters.places[indices.number_of(i, tile)];
    }
    const SharedPtr<Cell> words = dynamic_shared<Cell>();
    Groups::copy_tile(cells().get() + (tile * Groups::k_tile), words.get());
    __syncthreads();
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      if (const Index number = indices.number_of(i, tile);
          number < static_cast<Index>(direct.locator.count())) {
        direct.list()[direct.locator.walk.at(number).of[1]] =
            own_places[i] != k_no_range ? static_cast<Word>(words[own_places[i]]) : Word{};
      }
    }
  }
};

// For sets, and for elements that have atomics of their own.
template <class Config>
struct GroupedScatter {
  using Index = typename Config::Index;
  using Element = typename Config::Element;
  using Share = typename IndexGroups<Config>::Share;
  using Cell = detail::Word<grouped_cell_size(sizeof(Element))>;
  static constexpr int k_items = Config::k_items;
  static_assert(!Scatter<Config>::k_collects);

  Scatter<Config> direct;
  IndexGroups<Config> indices;
  GroupedScatterParameters parameters;

  WEFT_DEVICE_FUNCTION void sample() const {
    indices.sample(direct.operands.locator, sizeof(Element));
  }

  WEFT_DEVICE_FUNCTION void group() const {
    if (!indices.locality.found_scattered()) {
      return;
    }
    const Locator<Config>& locator = direct.operands.locator;
    int places[k_items];
    uint32_t own_offsets[k_items];
    indices.for_each_batch(locator, [&](int first, const Location<Index>* at) {
      indices.split(at, places + first, own_offsets + first);
    });
    indices.groups.arrange(places);
    indices.groups.write(places, [&](int i) { return own_offsets[i]; }, parameters.offsets);
    Cell own[k_items];
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      const Index number = least<Index>(indices.number_of(i), locator.count() - 1);
      own[i] = scalar::to_word(direct.operands.value_at(locator.walk.at(number).of[1]));
    }
    if constexpr (ScatterOperands<Config>::k_guard != RangeGuard::none) {
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        own[i] = scalar::to_word(direct.operands.guarded(scalar::from_word<Element>(own[i])));
      }
    }
    __syncthreads();
    indices.groups.write(places, [&](int i) { return own[i]; }, values());
  }

  WEFT_DEVICE_FUNCTION void send() const {
    if (!indices.locality.found_scattered()) {
      return;
    }
    const auto serve = [&](const Share& share) {
      uint32_t own_offsets[Share::k_most];
      Cell own[Share::k_most];
      share.each([&](int i, int64_t item) {
        own_offsets[i] = parameters.offsets[item];
        own[i] = values()[item];
      });
      share.each([&](int i, int64_t /*item*/) {
        direct.deliver(static_cast<Index>(share.first_slot + own_offsets[i]),
                       scalar::from_word<Element>(own[i]));
      });
    };
    indices.sweep(serve, [&](int range, int64_t worker, int64_t workers) {
      prefetch(range + 1, worker, workers);
    });
  }

  // In the place of the passes above, for indices that are not scattered.
  WEFT_DEVICE_FUNCTION void follow() const {
    if (!indices.locality.found_scattered()) {
      direct.send();
    }
  }

 private:
  WEFT_DEVICE_FUNCTION GlobalPtr<Cell> values() const { return parameters.values.as<Cell>(); }

  // Writes to a part of a sector are slow unless the cache already holds it.
  WEFT_DEVICE_FUNCTION void prefetch(int64_t range, int64_t worker, int64_t workers) const {
    constexpr int k_step = index_tuning::k_prefetch_bytes / sizeof(Element);
    const int64_t last = least((range + 1) << indices.groups.range_bits, direct.operands.span());
    for (int64_t slot = (range << indices.groups.range_bits) + (worker * k_step); slot < last;
         slot += workers * k_step) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(direct.operands.slots().get() + slot));
    }
  }
};

}  // namespace weft::impl::cuda::device
