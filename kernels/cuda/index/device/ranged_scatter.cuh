// Combines values that a poll finds scattered over more slots than shared memory holds. Atomics in
// global memory are slower than moving the values again, so these are grouped by ranges of slots
// that it does hold, and each range is combined there.
#pragma once

#include "kernels/cuda/device/atomics.cuh"
#include "kernels/cuda/device/peers.cuh"
#include "kernels/cuda/index/device/locality_sample.cuh"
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
  static constexpr int k_range_slots = 1 << Config::k_range_bits;
  static_assert(sizeof(Element) == 4 && k_how != Combine::set);

  ScatterOperands<Config> operands;
  RepeatPoll poll;  // other indices are left to scatter.cuh
  RangeShares<Config> shares;
  int64_t first_tile;           // of those that this launch groups
  GlobalPtr<uint16_t> offsets;  // grouped: each slot, counted from the start of its range
  GlobalPtr<Element> values;    // likewise

  // A warp's atomics on one sector cost no more than one.
  WEFT_DEVICE_FUNCTION void sample() const {
    constexpr int k_sector_slots = 32 / sizeof(Element);
    const int64_t tiles = operands.locator.count / (k_threads * k_items);
    uint32_t sectors[k_items];
    read_tile(tiles * blockIdx.x / k_poll_blocks, [&](int item, int slot, Element /*value*/) {
      sectors[item] = slot / k_sector_slots;
    });
    poll.vote(sectors);
  }

  WEFT_DEVICE_FUNCTION void group() const {
    if (!poll.found_scattered()) {
      return;
    }
    int slots[k_items];
    int places[k_items];
    Element own[k_items];
    const bool met_bad_index =
        read_tile(first_tile + blockIdx.x, [&](int item, int slot, Element value) {
          slots[item] = slot;
          places[item] = slot >> Config::k_range_bits;  // k_no_range for no value
          own[item] = value;
        });
    shares.groups.arrange(places);
    shares.groups.write(places, [&](int i) { return slots[i] & (k_range_slots - 1); }, offsets);
    __syncthreads();
    shares.groups.write(places, [&](int i) { return own[i]; }, values);
    shares.note_tile();
    operands.locator.report(met_bad_index, static_cast<Index>(first_tile + blockIdx.x) * k_batches);
  }

  WEFT_DEVICE_FUNCTION void combine() const {
    if (!poll.found_scattered()) {
      return;
    }
    if (const auto share = shares.own_share(); share.exists()) {
      combine_share(share);
    }
  }

 private:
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

  WEFT_DEVICE_FUNCTION void combine_share(typename RangeShares<Config>::Share share) const {
    const SharedPtr<Element> totals = dynamic_shared<Element>();
    for (int slot = sorting::thread(); slot < k_range_slots; slot += k_threads) {
      totals[slot] = scalar::neutral<k_how, Element>();
    }
    __syncthreads();

    constexpr int k_piece = 4;
    struct Sent {
      Piece<uint16_t, k_piece> offsets;
      Piece<Element, k_piece> values;
    };
    shares.template for_each_item<k_piece>(
        share,
        [&](int64_t first) {
          return Sent{Piece<uint16_t, k_piece>::at(offsets + first),
                      Piece<Element, k_piece>::at(values + first)};
        },
        [&](const Sent& sent, int i) {
          if constexpr (k_how == Combine::add) {
            add_in_crowd(totals + sent.offsets.items[i], sent.values.items[i]);
          } else {
            atomic_combine<k_how>(totals + sent.offsets.items[i], sent.values.items[i]);
          }
        });
    __syncthreads();

    for (int slot = sorting::thread(); slot < k_range_slots; slot += k_threads) {
      if (const Element total = totals[slot]; !scalar::is_neutral<k_how>(total)) {
        atomic_combine<k_how>(operands.slots + ((share.range * k_range_slots) + slot), total);
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
