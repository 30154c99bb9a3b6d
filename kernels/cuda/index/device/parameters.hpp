// A slot is a place in a table's span, counted from its start.
#pragma once

#include "kernels/cuda/device/parameters.hpp"
#include "kernels/scalar/large_values.hpp"
#include "kernels/scalar/range_report.hpp"

namespace weft::impl::cuda {

// Checking and following indices

struct RangeCheckParameters {
  int64_t count;
  Address values;
  int64_t lowest;
  int64_t highest;
  int64_t extent;
  RangeReport report;
};

struct LocatorParameters {
  int64_t count;  // of the list's elements
};

struct LocatorAxis {
  Address indices;
  int64_t signed_size;  // of an index, in bytes; negative for a signed dtype
  int64_t extent;
  int64_t stride;
};

struct IndexedCopyParameters {
  Address table;
  Address list;
};

// Scatters

struct ScatterOperandsParameters {
  Address slots;
  Address values;
  int64_t lowest_offset;
  int64_t span;
};

struct ScatterParameters {
  Divisor entry_count;  // if it hashes
  Address partials;
};

constexpr int hashed_total_size(int index_size, int total_size) {
  return 2 * (index_size > total_size ? index_size : total_size);
}

struct RepeatableSumsParameters {
  int64_t blocks;    // of the first pass
  Address partials;  // a copy of the slots for each
};

struct SortedScatterParameters {
  Address keys;              // slots; a bad index has the one after the last
  GlobalPtr<int64_t> order;  // of the values, once the keys are sorted
  Address partials;
  int64_t spacing;  // of the partials that a fold reads: a power of the fan-in
};

// Where the claims of kernels/cuda/index/claims.hpp are settled.
enum class ClaimEntries : uint8_t {
  for_each_key,  // 4 bytes for each row of the table; they must start as 0
  hashed,        // for few claimants among the keys: 16 bytes each, or 32 from 2^30 rows
  sorted,        // one for each claimant, if a hash table would outgrow the cache
};

struct WinnersParameters {
  int64_t row_length;
  int64_t team_size;
  Divisor abreast;  // so many members are numbered together, as their words lie together
  Divisor entry_count;
  int64_t member_count;  // of all teams
  Address entries;
  GlobalPtr<int64_t> order;  // of sorted entries
  int64_t key_count;         // which is the key of a bad index there
  Address table;
  Address list;
};

// Large values

// It starts as zeros.
struct LargeValueProgress {
  int64_t is_needed;  // set by the usual sum
  int64_t tickets;
  int64_t finished_parts;
  int64_t open_phase;
  int64_t first;       // slot of the window
  int64_t slots_left;  // from the first after the window that gets a large value
};

struct LargeValueFilterParameters {
  uint64_t least_large_bits;  // in the type of the sum
  GlobalPtr<LargeValueProgress> progress;
};

struct LargeValueAdderParameters {
  scalar::LongAccumulator format;
  int64_t slots;
  int64_t window;
  GlobalPtr<LargeValueProgress> progress;
  GlobalPtr<int64_t> limbs;  // of a window's slots
};

// Grouping by ranges

// Each has a byte for its vote, and all votes are read as one word.
constexpr int k_sampling_blocks = sizeof(uint64_t);

struct LocalitySampleParameters {
  GlobalPtr<uint8_t> votes;  // 1 from each block whose sample was scattered; null for no sample
  int64_t most_repeats;      // in such a sample
};

struct TileGroupsParameters {
  GlobalPtr<uint16_t> bounds;  // for each tile, where each run starts and where the last ends
  int64_t tiles;
  int64_t ranges;
  int64_t range_bits;  // a range has 2^range_bits slots
  int64_t copy_bits;   // of each range's counter, so that a warp's lanes seldom share one
};

struct IndexGroupsParameters {
  int64_t lowest_offset;
  int64_t team_bits;            // 2^team_bits threads share a run
  GlobalPtr<uint32_t> tickets;  // a counter for each warp of a block
};

// A cell holds a word of the table, or an offset in a range.
constexpr int grouped_cell_size(int word_size) {
  return word_size > k_word_bytes ? word_size : k_word_bytes;
}

struct GroupedGatherParameters {
  Address cells;              // grouped: an offset in a range, and then the word that lies there
  GlobalPtr<int16_t> places;  // in its tile of cells, for each element of the list
};

struct GroupedScatterParameters {
  GlobalPtr<uint32_t> offsets;  // grouped: each slot, counted from the start of its range
  Address values;               // likewise, in cells
};

// Of a slot of a range in shared memory.
constexpr int k_range_total_size = 4;

struct RangeSharesParameters {
  GlobalPtr<uint32_t> range_sizes;  // in items; they start as zeros
  int64_t share_bits;               // a block takes about 2^share_bits items
  int64_t first_tile;               // of those that this launch groups
  GlobalPtr<uint16_t> offsets;      // grouped: each slot, counted from the start of its range
};

struct RangedScatterParameters {
  Address values;  // grouped
};

// Stream compaction

constexpr int k_mask_tile_size = 4096;
constexpr int k_mask_warps = k_block_size / k_warp_size;

struct MaskParameters {
  Address elements;
  int64_t size;
  int64_t tile_count;
  GlobalPtr<int64_t> starts;  // how many are chosen before each tile, and in all
};

struct CountChosenParameters {
  GlobalPtr<int64_t> group_totals;
};

struct CompactParameters {
  Address values;
  int64_t coordinate_stride;
  Address output;
  int64_t output_stride;
  int64_t capacity;
  uint64_t padding_low;
  uint64_t padding_high;
};

struct RunPositionsParameters {
  GlobalPtr<int64_t> ends;
  int64_t run_count;
  GlobalPtr<int64_t> positions;
  int64_t length;
};

struct JoinParameters {
  // They fit in the 4 KiB of parameters that are quickest to launch with.
  static constexpr int k_most_pieces = 120;

  struct Piece {
    Address source;
    Address target;
    int64_t row_bytes;
    int64_t end_block;  // of those that copy it, which follow the last piece's
  };

  int64_t rows;
  int64_t pitch_bytes;
  int64_t count;
  Piece pieces[k_most_pieces];  // NOLINT(modernize-avoid-c-arrays): for NVRTC
};

}  // namespace weft::impl::cuda
