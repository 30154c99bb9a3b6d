// The tuned numbers of gathers, scatters and stream compaction, measured on H100 and H200 GPUs.
#pragma once

#include "kernels/cuda/device/parameters.hpp"

namespace weft::impl::cuda::index_tuning {

constexpr int k_cache_line_bytes = 128;

// Checking and following indices

// Each thread of a check has this much in flight, which keeps the memory busy.
constexpr int k_check_thread_bytes = 64;
constexpr int k_most_check_unroll = 16;
// The indices that a thread follows at once, so that their loads are in flight together.
constexpr int k_locator_unroll = 4;

// Scatters that combine in shared memory

constexpr int k_sharing_block_size = 1024;
constexpr int k_sharing_blocks = 2;  // for each multiprocessor
// Clearing and emptying private copies of the slots pays from this many values a slot. No more
// blocks are launched than leaves each the second number.
constexpr int64_t k_values_worth_sharing = 128;
constexpr int64_t k_least_block_values_per_slot = 2;
// With a copy for each lane, a warp's atomics never meet.
constexpr int k_most_copies = k_warp_size;
// Copies take a third of shared memory. That leaves room for the other blocks, and for the cache
// that loads pass through.
constexpr int k_shared_parts = 3;

// A cache of frequent slots pays from so many values. Long rows need none, since a warp sends a row
// at once.
constexpr int64_t k_least_cached_values = int64_t{1} << 16U;
constexpr int64_t k_shortest_long_row = 8;
constexpr int k_cache_entries = 4096;
constexpr int k_cache_copies = 4;  // of a slot, for neighbouring threads
// Warp aggregation pays if so many lanes have the slot of the next lane.
constexpr int k_least_aggregated_lanes = 8;

// Hashed totals

// Sorting is quicker than a hash table that takes more than half of the second-level cache.
constexpr int k_hashing_cache_parts = 2;
// So many neighbouring slots get neighbouring entries, and move on together if those are taken.
constexpr int k_hashed_run = 32;

// Repeatable sums

constexpr int k_most_summing_warps = 32;
constexpr int k_summing_unroll = 8;
// Fewer warps must each have more loads in flight.
constexpr int k_few_warps_summing_unroll = 16;
// The partials that a thread of a sorted scatter folds in one pass: a power of two. Like the
// numbers above, it decides the order of the additions.
constexpr int k_fan_in = 64;

// Large values. These two are not measured.

// For each multiprocessor. They are few, so that they cost little when there is nothing to do.
constexpr int64_t k_large_value_blocks = 4;
// Between two looks at whether a phase has opened.
constexpr int k_phase_pause_ns = 200;

// Sets in which the last value wins

// In a dense table of claims, entries that nobody claims are still visited, once for each word of
// a row.
constexpr int64_t k_most_keys_per_claimant = 4;
constexpr int k_winner_thread_words = 4;

// Samples of locality

// The places that a sampling block remembers.
constexpr int k_sample_slot_bits = 13;
constexpr int k_sample_slots = 1 << k_sample_slot_bits;

// Grouping tiles by ranges

constexpr int k_grouping_threads = 512;
constexpr int k_grouping_blocks = 2;  // that must fit on a multiprocessor

// Ranges that the second-level cache holds

// Grouping pays for so many indices, and so many more for each cache line of the table.
constexpr int64_t k_least_grouped_indices = int64_t{1} << 22U;
constexpr int64_t k_least_indices_per_line = 3;
constexpr int64_t k_shortest_run = 16;  // on average
// The indices must reach over so many times the cache.
constexpr int k_least_gathered_caches = 2;
constexpr int k_least_scattered_caches = 1;
// A range shares the cache with its neighbours, and with the lists that pass through. The cache
// should hold so many, and must hold the last number.
constexpr int k_cached_gather_ranges = 4;
constexpr int k_cached_scatter_ranges = 8;
constexpr int k_least_cached_ranges = 4;

constexpr int k_grouping_unroll = 8;     // of the Locator
constexpr int k_thread_cell_bytes = 64;  // of a tile
// A sample takes one of so many warps' worth of indices, which spreads it over about as many
// indices as the cache has lines.
constexpr int k_sample_spread = 32;
constexpr int k_sweeping_blocks = 2;  // for each multiprocessor
constexpr int k_sweeping_unroll = 8;
// The counters that warps draw tickets from are spread over so much memory.
constexpr int k_ticket_bytes = 4096;
constexpr int k_prefetch_bytes = 64;  // from one prefetch to the next
// For each multiprocessor. They are few, so that they cost little when there is nothing to do.
constexpr int64_t k_restoring_blocks = 12;

// Ranges that shared memory holds

// Every GPU's shared memory holds a range, at 4 bytes a slot.
constexpr int k_range_bits = 14;
constexpr int k_range_slots = 1 << k_range_bits;
constexpr int k_range_thread_items = 16;  // of a tile
constexpr int k_range_tile = k_range_thread_items * k_grouping_threads;
// A round takes 2^27 items, which bounds the scratch memory.
constexpr int k_most_round_tiles = 16384;
constexpr int k_range_shares = 4;  // for each multiprocessor
// A block's share must outweigh the clearing and the emptying of its range.
constexpr int k_least_share_items = 4 * k_range_slots;
constexpr int k_pieces_in_flight = 3;  // for each thread

// A scatter is combined by ranges from so many values, and so many for each slot.
constexpr int64_t k_least_ranged_values = int64_t{1} << 24U;
constexpr int64_t k_least_ranged_values_per_slot = 16;
// A tile in which more values return to a sector is not scattered.
constexpr int k_most_repeated_sectors = k_range_tile * 3 / 4;

// Stream compaction

constexpr int k_group_tiles = 4096;  // whose counts one block scans
constexpr int k_compaction_unroll = 8;
// Values of up to this size are listed in shared memory themselves, rather than their places.
constexpr int k_widest_listed_value = 2;
// If at most one in so many is chosen, a thread visits only the bits of its mask that are set.
constexpr int k_sparse_ratio = 16;
constexpr int64_t k_most_padding_blocks = 2048;

// Positions of runs

constexpr int k_block_positions = 2048;

// Joining

// Each thread has 64 bytes in flight.
constexpr int k_joined_block_bytes = 64 * k_block_size;

}  // namespace weft::impl::cuda::index_tuning
