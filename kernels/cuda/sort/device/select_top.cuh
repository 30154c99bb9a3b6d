// Lists the positions of the `kept` lowest keys of each row, from the lowest position up. Radix
// select finds the last key to keep. Then comes a stream compaction: each warp counts what it
// keeps, and writes that after what the warps before it keep.
#pragma once

#include "kernels/cuda/sort/device/radix_select.cuh"

namespace weft::impl::cuda::device {
namespace sorting {

template <class Config>
struct SelectTop : RadixSelect<Config>, SelectTopParameters {
  using Base = RadixSelect<Config>;
  using Key = typename Base::Key;
  using Bits = typename Base::Bits;

  WEFT_DEVICE_FUNCTION typename Base::Row own_row() const {
    typename Base::Row row = Base::whole_row();
    const int64_t number = Base::row_and_block().whole;
    row.minima = minima ? minima.as<Bits>().get() + (number * row.chunks()) : nullptr;
    row.listed = listed ? listed.get() + (number * kept) : nullptr;
    row.listed_count = kept;
    return row;
  }

  WEFT_DEVICE_FUNCTION void find_minima() const {
    Base::visit_all(own_row(), [](Key /*key*/) {});
  }

  WEFT_DEVICE_FUNCTION void count_digit() const { Base::count_digit_of(own_row()); }

  WEFT_DEVICE_FUNCTION void pick() const {
    Base::pick_bins([&](int /*which*/, int64_t /*nans*/) { return kept - 1; });
  }

  WEFT_DEVICE_FUNCTION TopTally* tallies_of_block() const {
    return warp_tallies.get() + (int64_t{blockIdx.x} * Base::k_warps);
  }

  WEFT_DEVICE_FUNCTION void tally() const {
    const auto last_kept = static_cast<Key>(Base::state_of(Base::row_and_block().whole).keys[0]);
    uint32_t below = 0;
    uint32_t equal = 0;
    Base::for_each_key(
        own_row(), last_kept,
        [&](Key key, int64_t /*position*/, bool is_element) {
          below += is_element && key < last_kept ? 1 : 0;
          equal += is_element && key == last_kept ? 1 : 0;
        },
        [](int64_t /*chunk*/) {});
    const TopTally own{sum_of_lanes(below), sum_of_lanes(equal)};
    if (lane() == 0) {
      tallies_of_block()[warp()] = own;
      atomicAdd(&block_tallies[blockIdx.x].below, own.below);
      atomicAdd(&block_tallies[blockIdx.x].equal, own.equal);
    }
  }

  // The tally of the row before this warp's span.
  WEFT_DEVICE_FUNCTION TopTally tally_before() const {
    TopTally sum = lane() < warp() ? tallies_of_block()[lane()] : TopTally{};
    const int earlier_blocks = Base::row_and_block().rest;
    const TopTally* of_blocks = block_tallies.get();  // get() in the loop would hinder unrolling
#pragma unroll 8
    for (int back = lane() + 1; back <= earlier_blocks; back += k_warp_size) {
      const TopTally earlier = of_blocks[blockIdx.x - back];
      sum = {sum.below + earlier.below, sum.equal + earlier.equal};
    }
    return {sum_of_lanes(sum.below), sum_of_lanes(sum.equal)};
  }

  WEFT_DEVICE_FUNCTION void list_positions() const {
    const TopTally own = tallies_of_block()[warp()];
    if (own.below + own.equal == 0) {
      return;
    }
    const int row = Base::row_and_block().whole;
    const auto last_kept = static_cast<Key>(Base::state_of(row).keys[0]);
    const KeyCount ties_kept = Base::state_of(row).ranks[0] + 1;
    TopTally seen = tally_before();
    if (own.below == 0 && seen.equal >= ties_kept) {
      return;
    }
    Base::for_each_key(
        own_row(), last_kept,
        [&](Key key, int64_t position, bool is_element) {
          const unsigned below = __ballot_sync(k_whole_warp, is_element && key < last_kept);
          const unsigned equal = __ballot_sync(k_whole_warp, is_element && key == last_kept);
          const KeyCount ties_before = seen.equal + __popc(equal & lanes_below());
          if (is_element && (key < last_kept || (key == last_kept && ties_before < ties_kept))) {
            const KeyCount place =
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
