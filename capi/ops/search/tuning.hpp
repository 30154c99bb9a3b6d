// The tuned numbers that choose between the methods of unique and of histograms. Those that differ
// by device are in DeviceProperties::crossovers.
#pragma once

#include <cstdint>

namespace weft::impl::search_tuning {

// Unique, by a direct-address table

// A table with a place for each value beats a sort while it is no longer than the array, and stays
// in the cache. The same bound holds for a hash table's slots.
inline constexpr int64_t k_longest_table = int64_t{1} << 22U;
// Arrays of single bytes always get one.
inline constexpr int64_t k_always_short_table = 256;

// Guessing the table's range from a sample

// From so many elements, a sample saves more time than it takes.
inline constexpr int64_t k_least_sampled = int64_t{1} << 20U;
inline constexpr int64_t k_most_samples = 1024;
// The room on each side is a multiple of the span of the outermost samples there. It suffices for
// billions of elements whose tails fall off exponentially, and costs even ones 4%.
inline constexpr int k_outermost = 8;
inline constexpr uint64_t k_room_factor = 5;
inline constexpr uint64_t k_least_room = 32;
// Each side's room is at most this part of the longest table.
inline constexpr int64_t k_most_room_divisor = 4;

// Unique, by hashing

// Hashing is in vain if the values are many. With so many elements for each slot, finding that
// out costs little beside the sort.
inline constexpr int64_t k_elements_per_slot = 32;
// A sort gives counts and first places cheaply, and tallying them beats it only for few values.
inline constexpr int64_t k_most_tallied_slots = int64_t{1} << 16U;

// Histograms

// From so many single bytes, they are counted by value, and only the 256 values are binned.
inline constexpr int64_t k_least_counted_bytes = int64_t{1} << 20U;
// The edges from each end that are checked for being distinct before any memory is taken for them.
inline constexpr int64_t k_quickly_checked_edges = int64_t{1} << 16U;

}  // namespace weft::impl::search_tuning
