// The tuned numbers of indexing that hold on every device.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::impl::index_tuning {

// Scatters

// A destination with gaps is packed first if it gets this many values an element, since a backend
// collects values for few elements only if they lie close together.
inline constexpr int64_t k_values_worth_packing = 16;

// Working on a copy also spares the pass that checks the indices. It moves the destination four
// times, and takes one kernel more, which is as long as reading a few megabytes.
inline constexpr uint64_t k_index_bytes_for_each_copied = 8;
inline constexpr uint64_t k_least_index_bytes_for_copy = uint64_t{8} << 20U;

// Joining

// So many arrays share a task, if each has so few elements that its own would mostly be starting.
inline constexpr size_t k_least_joined_arrays = 4;
inline constexpr double k_launch_cost_per_joined_element = 4;

// Pieces of a row that are shorter than a sector of memory are staged, which moves the result twice
// more. That pays from so many arrays and rows on, once it is too large for the nearest caches.
inline constexpr int64_t k_least_direct_piece_bytes = 32;
inline constexpr int64_t k_least_staged_arrays = 3;
inline constexpr int64_t k_least_staged_rows = 256;
inline constexpr uint64_t k_least_staged_bytes = uint64_t{4} << 20U;

// Rolls

// Each rolled axis doubles the number of pieces to copy, so more than this take several passes.
inline constexpr size_t k_rolls_in_one_pass = 4;

}  // namespace weft::impl::index_tuning
