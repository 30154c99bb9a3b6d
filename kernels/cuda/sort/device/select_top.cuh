// Lists the positions of the `kept` lowest keys of each row, from the lowest position up.
#pragma once

#include "kernels/cuda/sort/device/radix_select.cuh"

namespace weft::impl::cuda::device {
namespace sorting {

template <class Config>
struct SelectTop : RadixSelect<Config> {
  using Base = RadixSelect<Config>;
  using Key = typename Base::Key;

  // Keys, as they compare with the last one that is kept.
  struct Tally {
    Count below;
    Count equal;
  };

  typename Base::Bits* lows;  // as in Row, for all rows
  const int64_t* listed;      // likewise: `kept` for each
  int64_t kept;
  Tally* warp_tallies;
  Tally* block_tallies;  // start as zeros
  int64_t* positions;

  WEFT_DEVICE_FUNCTION typename Base::Row own_row() const {
    typename Base::Row row = Base::whole_row();
    const int64_t number = Base::row_and_block().whole;
    row.lows = lows != nullptr ? lows + (number * row.chunks()) : nullptr;
    row.listed = listed != nullptr ? listed + (number * kept) : nullptr;
    row.listed_count = kept;
    return row;
  }

  WEFT_DEVICE_FUNCTION void find_lows() const {
    Base::survey(own_row(), [](Key /*key*/) {});
  }

  WEFT_DEVICE_FUNCTION void count_digit() const { Base::count_digit_of(own_row()); }

  WEFT_DEVICE_FUNCTION void pick() const {
    Base::pick_bins([&](int /*which*/, int64_t /*nans*/) { return kept - 1; });
  }

  WEFT_DEVICE_FUNCTION Tally* tallies_of_block() const {
    return warp_tallies + (int64_t{blockIdx.x} * Base::k_warps);
  }

  WEFT_DEVICE_FUNCTION void tally() const {
    const auto last_kept = static_cast<Key>(this->searches[Base::row_and_block().whole].keys[0]);
    uint32_t below = 0;
    uint32_t equal = 0;
    Base::for_each_key(
        own_row(), last_kept,
        [&](Key key, int64_t /*position*/, bool is_element) {
          below += is_element && key < last_kept ? 1 : 0;
          equal += is_element && key == last_kept ? 1 : 0;
        },
        [](int64_t /*chunk*/) {});
    const Tally own{sum_of_lanes(below), sum_of_lanes(equal)};
    if (lane() == 0) {
      tallies_of_block()[warp()] = own;
      atomicAdd(&block_tallies[blockIdx.x].below, own.below);
      atomicAdd(&block_tallies[blockIdx.x].equal, own.equal);
    }
  }

  // The tally of the row before this warp's span.
  WEFT_DEVICE_FUNCTION Tally tally_before() const {
    Tally sum = lane() < warp() ? tallies_of_block()[lane()] : Tally{};
    const int earlier_blocks = Base::row_and_block().rest;
#pragma unroll 8
    for (int back = lane() + 1; back <= earlier_blocks; back += k_lanes) {
      const Tally earlier = block_tallies[blockIdx.x - back];
      sum = {sum.below + earlier.below, sum.equal + earlier.equal};
    }
    return {sum_of_lanes(sum.below), sum_of_lanes(sum.equal)};
  }

  WEFT_DEVICE_FUNCTION void list_positions() const {
    const Tally own = tallies_of_block()[warp()];
    if (own.below + own.equal == 0) {
      return;
    }
    const int row = Base::row_and_block().whole;
    const auto last_kept = static_cast<Key>(this->searches[row].keys[0]);
    const Count ties_kept = this->searches[row].ranks[0] + 1;
    Tally seen = tally_before();
    if (own.below == 0 && seen.equal >= ties_kept) {
      return;
    }
    Base::for_each_key(
        own_row(), last_kept,
        [&](Key key, int64_t position, bool is_element) {
          const unsigned below = __ballot_sync(k_whole_warp, is_element && key < last_kept);
          const unsigned equal = __ballot_sync(k_whole_warp, is_element && key == last_kept);
          const Count ties_before = seen.equal + __popc(equal & lanes_below());
          if (is_element && (key < last_kept || (key == last_kept && ties_before < ties_kept))) {
            const Count place =
                seen.below + __popc(below & lanes_below()) + least(ties_before, ties_kept);
            positions[(row * kept) + place] = position;
          }
          seen = {seen.below + __popc(below), seen.equal + __popc(equal)};
        },
        [](int64_t /*chunk*/) {});
  }
};

}  // namespace sorting

using sorting::SelectTop;  // NOLINT(misc-unused-using-decls): generated source names it

}  // namespace weft::impl::cuda::device
