// The tuned numbers of searches and histograms on the CPU.
#pragma once

#include <cstdint>

#include "kernels/cpu/engine/tuning.hpp"

namespace weft::impl::cpu::search_tuning {

// Distinct values

// So few integers are sorted in less time than it takes to learn their range.
inline constexpr int64_t k_most_quickly_sorted = 4096;
// Hashing is in vain if the values are many. From so many elements, finding that out costs little
// beside the sort.
inline constexpr int64_t k_least_hashed = int64_t{1} << 16U;
// A large table misses the cache, so the slots of a batch are prefetched before any is read.
inline constexpr int k_hash_batch = 64;

// Binary search

// The queries that are searched for in step.
inline constexpr int64_t k_query_tile_size = 512;
// A search takes some ten times as long as an element of other work.
inline constexpr int64_t k_query_grain = engine_tuning::k_parallel_grain / 8;
// Among so few elements nothing misses the cache, and a few searches in registers are faster than
// many in memory.
inline constexpr int64_t k_cached_length = 8192;
inline constexpr int64_t k_searches_in_registers = 8;
// A pass over the sorted array, to make its keys or a bitmap, pays if it has at most so many
// elements for each query.
inline constexpr int64_t k_most_elements_per_query = 4;

// Membership

// A bitmap must be cleared, so it may have only so many bits for each query.
inline constexpr uint64_t k_most_bits_per_query = 16;
// Up to so many floats are each compared with every query, in vectors.
inline constexpr int64_t k_most_compared = 16;

// Histograms

// The samples whose bins are found at once, on the stack.
inline constexpr int64_t k_sample_tile_size = 1024;
// Each thread's private totals are cleared and added up, so it needs this many samples for each.
inline constexpr int64_t k_least_samples_per_bin = 4;
// The grid over uneven edges. More cells leave fewer edges in each, but take longer to set up and
// more of the cache.
inline constexpr int64_t k_cells_per_bin = 16;
inline constexpr int64_t k_most_cells = int64_t{1} << 16U;
inline constexpr int64_t k_least_samples_per_cell = 256;

}  // namespace weft::impl::cpu::search_tuning
