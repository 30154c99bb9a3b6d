// Counts the keys of a sorted array that lie below a limit, mostly with one load of 16 bytes.
//
// The keys' range is split into even buckets, and each bucket into even cells: a power of two, and
// so many that a cell has two or three keys on average. A cell tells how many keys come before it,
// and where in it its first few lie. The table takes about 11 bytes of scratch memory a key.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/search/device/parameters.hpp"
#include "kernels/cuda/search/tuning.hpp"

namespace weft::impl::cuda::device {

// The count is at least `least`, and may be up to `doubt` more.
struct RankRange {
  uint32_t least;
  uint32_t doubt;
};

// The table leaves out the last key, and treats a limit above that key as equal to it.
template <class Key>
class RankTable {
 public:
  using Bucket = RankBucket;
  using Cell = RankCell;
  static constexpr int k_number_bits = search_tuning::rank_bucket_bits(sizeof(Key));  // of a bucket
  static constexpr int k_buckets = 1 << k_number_bits;
  static constexpr int k_marks = Cell::k_marks;

  // What a search needs of its limit, once it has the cell.
  struct Probe {
    uint32_t cell;
    uint32_t mark;
    bool is_exact;  // whether equal marks mean equal keys
  };

  WEFT_DEVICE_FUNCTION RankTable(Key first, Key last, uint32_t count, Bucket* buckets, Cell* cells)
      : low_(first),
        span_(max(first, last) - first),
        bucket_bits_(max(64 - __clzll(static_cast<int64_t>(span_)) - k_number_bits, 0)),
        count_(count),
        buckets_(buckets),
        cells_(cells) {}

  // For each bucket, and the one after the last. count_below(key) must not fall as the key rises,
  // which is true of a bisection even among keys that are out of order.
  template <class CountBelow>
  WEFT_DEVICE_FUNCTION void describe_bucket(int bucket, const CountBelow& count_below) const {
    const auto first_cell = [&](int of) {
      return search_tuning::rank_cells_for(keys_before(of, 0, count_below)) + of;
    };
    const uint32_t first = first_cell(bucket);
    const int split_bits = min(31 - __clz(first_cell(bucket + 1) - first), bucket_bits_);
    buckets_[bucket] = {first, static_cast<uint32_t>(bucket_bits_ - split_bits)};
  }

  // For each cell up to the first of the bucket after the last.
  template <class CountBelow, class KeyAt>
  WEFT_DEVICE_FUNCTION void describe_cell(uint32_t number, const CountBelow& count_below,
                                          const KeyAt& key_at) const {
    int bucket = 0;
    for (int step = k_buckets; step > 0; step /= 2) {
      const int next = min(bucket + step, k_buckets);
      bucket = buckets_[next].first_cell <= number ? next : bucket;
    }
    const Bucket own = buckets_[bucket];
    const Key place = number - own.first_cell;
    // A cell that is left over only tells where the one before it ends.
    const bool is_spare = (place >> (bucket_bits_ - own.cell_bits)) != 0;
    const Key offset = is_spare ? 0 : place << own.cell_bits;
    Cell cell{keys_before(bucket + (is_spare ? 1 : 0), offset, count_below), {}};
    const Key start = low_ + (static_cast<Key>(bucket) << bucket_bits_) + offset;
#pragma unroll
    for (int i = 0; i < k_marks; ++i) {
      const Key within = key_at(min(cell.before + i, count_)) - start;
      const bool is_own = cell.before + i < count_ && (within >> own.cell_bits) == 0;
      cell.marks[i / 2] |= (is_own ? mark_of(within, own) : k_no_mark) << (i % 2 * 16);
    }
    cells_[number] = cell;
  }

  WEFT_DEVICE_FUNCTION Probe probe(Key limit) const {
    const Key offset = min(max(limit, low_) - low_, span_);
    const Bucket bucket = buckets_[offset >> bucket_bits_];
    const Key within = low_bits(offset, bucket_bits_);
    return {bucket.first_cell + static_cast<uint32_t>(within >> bucket.cell_bits),
            mark_of(low_bits(within, bucket.cell_bits), bucket), bucket.cell_bits <= k_mark_bits};
  }

  WEFT_DEVICE_FUNCTION Cell load(const Probe& probe) const {
    return load_read_only(GlobalPtr<Cell>(cells_ + probe.cell));
  }

  WEFT_DEVICE_FUNCTION RankRange range(const Probe& probe, const Cell& cell) const {
    const uint32_t below = marks_below(cell, probe.mark);
    const uint32_t most = marks_below(cell, probe.mark + (probe.is_exact ? 0 : 1));
    const uint32_t end = most < k_marks ? cell.before + most : cells_[probe.cell + 1].before;
    return {cell.before + below, max(end, cell.before + below) - (cell.before + below)};
  }

 private:
  static constexpr int k_mark_bits = 14;
  static constexpr uint32_t k_no_mark = 0x7fff;

  static WEFT_DEVICE_FUNCTION Key low_bits(Key key, int bits) {
    return key & ((Key{1} << bits) - 1);
  }

  static WEFT_DEVICE_FUNCTION uint32_t mark_of(Key within_cell, Bucket bucket) {
    return within_cell >> max(static_cast<int>(bucket.cell_bits) - k_mark_bits, 0);
  }

  // Each half of a difference keeps its top bit if that mark is below.
  static WEFT_DEVICE_FUNCTION uint32_t marks_below(const Cell& cell, uint32_t mark) {
    const uint32_t both = (mark + k_no_mark) * 0x10001U;
    uint32_t tops = 0;
#pragma unroll
    for (const uint32_t pair : cell.marks) {
      tops = (tops >> 1U) | ((both - pair) & 0x80008000U);
    }
    return __popc(tops);
  }

  template <class CountBelow>
  WEFT_DEVICE_FUNCTION uint32_t keys_before(Key bucket, Key within,
                                            const CountBelow& count_below) const {
    const Key offset = (bucket << bucket_bits_) + within;
    return bucket > span_ >> bucket_bits_ || offset > span_ ? count_ : count_below(low_ + offset);
  }

  Key low_;
  Key span_;
  int bucket_bits_;  // each bucket spans 2^bucket_bits keys
  uint32_t count_;
  Bucket* buckets_;
  Cell* cells_;
};

}  // namespace weft::impl::cuda::device
