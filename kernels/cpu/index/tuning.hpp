// The tuned numbers of gathers, scatters, masks and repeats on the CPU.
#pragma once

#include <cstdint>

#include "kernels/cpu/engine/tuning.hpp"

namespace weft::impl::cpu::index_tuning {

// Indices

// The elements whose offsets are found at once, on the stack. A uint16 numbers them.
inline constexpr int64_t k_located_tile_size = 1024;
// The indices that are checked between two looks at whether an earlier one was bad.
inline constexpr int64_t k_checked_tile_size = 4096;
// Random accesses to a larger table will mostly miss the second-level cache.
inline constexpr int64_t k_cached_table_bytes = int64_t{1} << 20U;

// Gathers

// How many runs ahead the table is prefetched, so that many cache misses are waited for together.
inline constexpr int64_t k_prefetch_distance = 32;

// Scatters

// Each private copy of the table is cleared and merged, so it needs this many values for each slot.
// The copies group a sum of floats, whose last bits a change would move.
inline constexpr int64_t k_least_values_per_slot = 256;
inline constexpr int64_t k_most_copies = 64;
// Every thread that owns a slice reads all the indices, so more than a few gain nothing.
inline constexpr int k_most_slices = 8;
inline constexpr int64_t k_least_sliced_values = 2 * engine_tuning::k_parallel_grain;
// The values that are searched at once for a large one, just before they are added. A search of a
// whole tile would wait for memory with nothing else to do.
inline constexpr int64_t k_filtered_values = 32;

// Stream compaction

// The positions that are collected for one call of non-temporal stores.
inline constexpr int k_staged_positions = 128;

// Repeats

// The positions that are filled in one way. A block with few runs is filled a run at a time.
inline constexpr int64_t k_repeat_block = 2048;
inline constexpr int64_t k_few_runs = k_repeat_block / 32;

}  // namespace weft::impl::cpu::index_tuning
