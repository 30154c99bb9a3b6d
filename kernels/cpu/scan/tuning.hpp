// The tuned numbers of scans, segmented reductions, runs and adjacent differences on the CPU. Those
// of tiles, parts and floats decide how a scan of floats is grouped, and so how it rounds.
#pragma once

#include <cstdint>

namespace weft::impl::cpu::scan_tuning {

// Tiles

inline constexpr int64_t k_most_columns = 256;
inline constexpr int64_t k_least_rows = 8;
// Lines shorter than this go side by side even if they do not lie so in memory.
inline constexpr int64_t k_short_line = 64;
// The states of float scans are dear, so tiles of more columns than this take more rows for each.
inline constexpr int64_t k_most_narrow_columns = 64;
inline constexpr int k_wide_buffer_factor = 4;

// Parts, for reduce-then-scan

// With fewer groups than this, lines are split into parts, at the cost of reading them twice.
inline constexpr int64_t k_least_groups = 16;
inline constexpr int64_t k_least_part_length = 4096;
// A part has this many bytes of input for each byte of its states. That keeps them under 1% of the
// input even if the last part and the last group are all but empty.
inline constexpr int64_t k_input_per_state_byte = 512;
// For each thread in a wave, so that a part is written while it is still in the cache from being
// folded.
inline constexpr int64_t k_jobs_each = 8;

// Scans that do not round

// The most elements that are merged one after another, so that the processor can work on the next
// chain before one ends; and the chains of one dense line that advance together.
inline constexpr int64_t k_exact_chain = 32;
inline constexpr int64_t k_chains_together = 4;
// Narrower tiles are not worth vectors, and are scanned a column at a time.
inline constexpr int64_t k_least_vector_columns = 8;

// Scans of floats

// Each level of carries costs a step for every result, so a high radix keeps them few.
inline constexpr int k_level_radix_bits = 4;
// What precedes a part is at most this many levels, which bounds the number of parts.
inline constexpr int k_part_levels = 2;
inline constexpr int64_t k_most_parts = 1 << (k_part_levels * k_level_radix_bits);
// The values that are merged one by one, and the bytes of those that are merged as a tree.
inline constexpr int64_t k_running_chain = 32;
inline constexpr int k_tree_bytes = 256;
// Columns are scanned in vectors of up to the first of these, then of the second, then singly.
inline constexpr int k_most_lanes = 16;
inline constexpr int k_fewer_lanes = 4;
// Of the chains of a linear scan that go side by side: the widest vector.
inline constexpr int k_recurrence_bytes = 64;

// Segments and runs

// The offsets that are read at once.
inline constexpr int64_t k_boundary_batch = 256;
// Among long runs, so many keys are skipped at once if no run starts there.
inline constexpr int64_t k_skipped_keys = 64;

// Adjacent differences

// In place, this keeps the results that wait between parts well under 1% of the array.
inline constexpr int64_t k_least_adjacent_part = 256;

}  // namespace weft::impl::cpu::scan_tuning
