#pragma once

#include "kernels/cuda/device/parameters.hpp"
#include "kernels/scalar/binning.hpp"
#include "kernels/scalar/range_report.hpp"

namespace weft::impl::cuda {

// Histograms

struct SampleBinsParameters {
  int64_t bins;
  Address edges;
  EvenSpacing spacing;
  Address guide;  // with Config::k_guided
  int64_t guide_cells;
  RangeReport report;
};

struct TallyParameters {
  Address totals;
  int64_t bins;
  int64_t copies;            // for SharedBins: a power of two
  GlobalPtr<uint32_t> bits;  // for PresentBins; they start as zeros
};

struct GroupedHistogramParameters {
  GlobalPtr<uint64_t> totals;
};

struct LargeWeightsParameters {
  GlobalPtr<double> totals;
};

// Searches

struct SearchParameters {
  Address sorted;
  int64_t stride;
  int64_t length;
};

// The keys of a node, which fill a sector.
constexpr int tree_fan(int key_size) {
  return k_sector_bytes / key_size;
}

struct SearchTreeParameters {
  int64_t count;  // of the keys on level 0
  int64_t heap_depth;
  int64_t levels;  // below the top
  int64_t size;
  Address storage;  // the heap, then the levels from the highest down
};

constexpr int k_rank_cell_number_bits = 26;

struct RankBucket {
  uint32_t first_cell : k_rank_cell_number_bits;
  uint32_t cell_bits : 32 - k_rank_cell_number_bits;  // each of its cells spans 2^cell_bits keys
};

struct alignas(k_widest_access) RankCell {
  static constexpr int k_marks = 6;

  uint32_t before;
  uint32_t marks[k_marks / 2];  // in pairs: the top bits of the keys' offsets in the cell
};

struct RankTableParameters {
  GlobalPtr<RankBucket> buckets;
  GlobalPtr<RankCell> cells;
  int64_t cell_count;
};

// Hashing

struct HashingParameters {
  Address keys;
  int64_t stride;
  int64_t length;
  Address table;
  int64_t slot_bits;
  GlobalPtr<int32_t> slots;
};

}  // namespace weft::impl::cuda
