// Merrill and Garland's decoupled look-back, by which the tiles of a radix sort's pass learn where
// their elements go. For each bin a tile publishes its own count, adds up those of the tiles before
// it until it meets an inclusive total, and then publishes its own total.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/sort/tuning.hpp"

namespace weft::impl::cuda::device::sorting {

// A chain: the look-back words of some tiles, for one bin. A word holds a count under a status.
// The statuses move on with each turn, from 1, so the words need clearing only once.
template <class Word>
class TileChain {
 public:
  WEFT_DEVICE_FUNCTION TileChain(Word* first_tile, int tile, int turn)
      : words_(first_tile),
        tile_(tile),
        own_status_((2 * turn - 1) & 3),
        total_status_((2 * turn) & 3) {}

  // Whether the tile that had this word in the turn before has written it for the last time.
  WEFT_DEVICE_FUNCTION bool is_free() const { return status(word(tile_)) == (total_status_ ^ 2U); }

  WEFT_DEVICE_FUNCTION void publish_own(Word count) const {
    if (tile_ > 0) {
      word(tile_) = (own_status_ << k_count_bits) | count;
    }
  }

  WEFT_DEVICE_FUNCTION void publish_total(Word end) const {
    word(tile_) = (total_status_ << k_count_bits) | end;
  }

  // Where the tiles before this one end. Tiles are numbered as they begin, so those are running or
  // done, and the wait ends. Not for the first tile.
  WEFT_DEVICE_FUNCTION Word look_back() const {
    Word sum = 0;
    for (int nearest = tile_ - 1;; nearest -= k_at_once) {
      Word seen[k_at_once];
#pragma unroll
      for (int back = 0; back < k_at_once; ++back) {
        seen[back] = word(max(nearest - back, 0));
      }
#pragma unroll
      for (int back = 0; back < k_at_once; ++back) {
        while (status(seen[back]) != own_status_ && status(seen[back]) != total_status_) {
          seen[back] = word(nearest - back);
        }
        sum += seen[back] & k_count_mask;
        if (status(seen[back]) == total_status_) {
          return sum;
        }
      }
    }
  }

 private:
  static constexpr int k_at_once = sort_tuning::k_look_back_tiles;
  static constexpr int k_count_bits = scalar::k_bit_count<Word> - k_tile_status_bits;
  static constexpr Word k_count_mask = (Word{1} << k_count_bits) - 1;

  static WEFT_DEVICE_FUNCTION Word status(Word word) { return word >> k_count_bits; }
  WEFT_DEVICE_FUNCTION volatile Word& word(int tile) const {
    return words_[int64_t{tile} * k_radix_bins];
  }

  Word* words_;
  int tile_;
  Word own_status_;    // the count is of the tile alone
  Word total_status_;  // the count is where the tile's elements end in the row
};

// The chains of one row, for one bin. To save memory a long row is cut into groups of tiles,
// which take turns with two chains. A chain of the groups themselves links them.
template <class Word>
class RowChains {
 public:
  using Chain = TileChain<Word>;

  // `finished` counts each group's tiles that are done with the chain, over all passes.
  WEFT_DEVICE_FUNCTION RowChains(Word* words, uint32_t* finished, int groups, int group_tiles,
                                 Quotient<int> tile, int pass)
      : words_(words),
        finished_(finished),
        groups_(groups),
        tiles_(group_tiles),
        group_(tile.whole),
        tile_(tile.rest),
        pass_(pass) {}

  // Until the group that last had the chain is done with it. That one began long ago.
  WEFT_DEVICE_FUNCTION void wait_for_turn() const {
    if (group_ >= 2) {
      const volatile uint32_t& finished = finished_[group_ - 2];
      while ((finished != static_cast<uint32_t>(pass_ * tiles_)) | !own_chain().is_free()) {
      }
    }
  }

  WEFT_DEVICE_FUNCTION void publish_own(Word count) const { own_chain().publish_own(count); }

  // Where this tile's `count` elements start, if the row's do at `first`.
  WEFT_DEVICE_FUNCTION Word settle(const KeyCount& first, Word count) const {
    const Chain links(words_ + (int64_t{2} * tiles_ * k_radix_bins), group_, pass_);
    Word start = 0;
    if (tile_ == 0 && group_ == 0) {
      start = static_cast<Word>(first);
    } else {
      start = (tile_ > 0 ? own_chain() : links).look_back();
    }
    own_chain().publish_total(start + count);
    if (tile_ + 1 == tiles_ && group_ + 1 < groups_) {
      links.publish_total(start + count);
    }
    return start;
  }

  // For one thread, once every bin is settled.
  WEFT_DEVICE_FUNCTION void finish() const {
    if (group_ + 2 < groups_) {
      atomicAdd(finished_ + group_, 1);
    }
  }

 private:
  WEFT_DEVICE_FUNCTION Chain own_chain() const {
    const int which = group_ & 1;
    const int turns_in_pass = (groups_ + 1 - which) >> 1;
    return {words_ + (int64_t{which} * tiles_ * k_radix_bins), tile_,
            ((pass_ - 1) * turns_in_pass) + (group_ >> 1) + 1};
  }

  Word* words_;
  uint32_t* finished_;
  int groups_;
  int tiles_;  // of a group
  int group_;
  int tile_;  // in the group
  int pass_;
};

}  // namespace weft::impl::cuda::device::sorting
