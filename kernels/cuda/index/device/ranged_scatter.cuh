// A scatter of values that a sample finds scattered over more slots than shared memory holds.
// Atomics in global memory are slower than moving the values again, so these are combined by
// ranges, as range_shares.cuh says. Other values are left to scatter.cuh.
#pragma once

#include "kernels/cuda/index/device/range_shares.cuh"
#include "kernels/cuda/index/device/scatter_operands.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct RangedScatter {
  using Index = typename Config::Index;
  using Element = typename Config::Element;
  static constexpr Combine k_how = ScatterOperands<Config>::k_how;
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_batches = k_items / k_unroll;  // in a tile
  static_assert(k_how != Combine::set);

  ScatterOperands<Config> operands;
  RangeShares<Config> shares;
  RangedScatterParameters parameters;

  // A warp's atomics on one sector cost no more than one.
  WEFT_DEVICE_FUNCTION void sample() const {
    constexpr int k_sector_slots = k_sector_bytes / sizeof(Element);
    const int64_t tiles = operands.locator.count() / (k_threads * k_items);
    uint32_t sectors[k_items];
    read_tile(tiles * blockIdx.x / k_sampling_blocks, [&](int item, int slot, Element /*value*/) {
      sectors[item] = slot / k_sector_slots;
    });
    shares.locality.vote(sectors);
  }

  WEFT_DEVICE_FUNCTION void group() const {
    if (!shares.locality.found_scattered()) {
      return;
    }
    int slots[k_items];
    int places[k_items];
    Element own[k_items];
    const bool met_bad_index = read_tile(shares.own_tile(), [&](int item, int slot, Element value) {
      slots[item] = slot;
      own[item] = value;
    });
    shares.group(slots, places);
    __syncthreads();
    shares.groups.write(places, [&](int i) { return operands.guarded(own[i]); }, values());
    shares.note_tile();
    operands.locator.report(met_bad_index, static_cast<Index>(shares.own_tile()) * k_batches);
  }

  WEFT_DEVICE_FUNCTION void combine() const {
    constexpr int k_piece = k_widest_access / sizeof(Element);
    shares.template combine<k_how, Element, k_piece>(
        [&](int64_t first) { return Piece<Element, k_piece>::at(values() + first); },
        [&](int slot, Element total) { atomic_combine<k_how>(operands.slots() + slot, total); });
  }

 private:
  WEFT_DEVICE_FUNCTION GlobalPtr<Element> values() const { return parameters.values.as<Element>(); }

  // Calls visit(item, slot, value) for a thread's items, and returns whether an index was bad. The
  // slot is -1 for no value.
  template <class Visit>
  WEFT_DEVICE_FUNCTION bool read_tile(int64_t tile, const Visit& visit) const {
    bool met_bad_index = false;
#pragma unroll
    for (int batch = 0; batch < k_batches; ++batch) {
      Location<Index> at[k_unroll];
      met_bad_index |= operands.locator.locate((static_cast<Index>(tile) * k_batches) + batch, at);
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        visit((batch * k_unroll) + i, static_cast<int>(operands.slot_at(at[i])),
              operands.value_at(at[i].in_list));
      }
    }
    return met_bad_index;
  }
};

}  // namespace weft::impl::cuda::device
