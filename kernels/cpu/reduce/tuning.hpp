// The tuned numbers of reductions on the CPU. Most of them shape the order of additions, so a
// change moves the last bits of float results.
#pragma once

#include <cstdint>

namespace weft::impl::cpu::reduce_tuning {

// Groups of results

// Results share a tile if it has room for so many of their rows.
inline constexpr int64_t k_least_rows_in_tile = 2;
// States of more bytes have several fields and are costly to update, so they take so many rows at
// once.
inline constexpr int k_widest_cheap_state = 8;
inline constexpr int k_rows_per_update = 8;
// Groups of so many columns are wide. If they need no computing they gain nothing by a copy to a
// buffer, so their steps are taller than one would hold.
inline constexpr int64_t k_least_wide_group = 128;

// Splitting a group among threads

// With fewer groups than this, each is split so that all threads have work.
inline constexpr int64_t k_least_jobs = 64;
// A part of a split group has at least so many values for each state, which it must store.
inline constexpr int64_t k_least_part_length = 512;

// Staged tasks

// Rows go through the stages together, up to so many values. That spreads the cost of the steps
// for each row, while the values that are held stay in the first-level cache.
inline constexpr int64_t k_staged_values = 4096;

// Plain forms

// The levels of the tree at which plain states are checked: after each eighth of the work, so that
// little of it is wasted.
inline constexpr int k_deepest_check = 3;
// Longer products seldom stay in range.
inline constexpr int64_t k_longest_plain_product = 32;

// Loops along a run

// Of independent accumulators, which the compiler puts in vectors. Their number does not depend on
// the target, so neither do the results.
inline constexpr int k_accumulator_bytes = 128;
// The compiler may reorder integers, and does better by itself on a run that fills the accumulators
// fewer times.
inline constexpr int k_least_integer_rounds = 4;
// While an extreme is looked for among values in the cache, memory would be idle. So much of the
// next run is prefetched.
inline constexpr int64_t k_next_run_prefetch_bytes = 2048;

// Loops down columns

// Memory serves several rows side by side faster than one at a time.
inline constexpr int64_t k_rows_side_by_side = 4;
// The rows that a product multiplies in between a load and a store of its accumulators.
inline constexpr int k_rows_multiplied_together = 8;
// Memory serves pieces of rows this long faster than short ones. A product has their accumulators
// on the stack.
inline constexpr int64_t k_multiplied_row_bytes = 8192;
// The columns whose accumulators an arg fold has on the stack at once.
inline constexpr int64_t k_most_accumulators = 256;

}  // namespace weft::impl::cpu::reduce_tuning
