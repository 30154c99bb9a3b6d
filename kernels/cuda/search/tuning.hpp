// The tuned numbers of searches, histograms and hashing, measured on H100 and H200 GPUs.
#pragma once

#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda::search_tuning {

// Distinct values

// So few integers are sorted in less time than the host takes to learn their range.
constexpr int64_t k_most_quickly_sorted = int64_t{1} << 20U;
// Hashing is in vain if the values are many. From so many elements, finding that out costs little
// beside the sort.
constexpr int64_t k_least_hashed = int64_t{1} << 24U;

constexpr int k_hashing_threads = 512;
constexpr int k_hashing_unroll = 4;
constexpr int64_t k_hashing_blocks = 4;  // for each multiprocessor
// However small the table, a sample with more repeats does not rule hashing out.
constexpr int k_most_repeated_keys = index_tuning::k_sample_slots / 8;

// Histograms

constexpr int k_histogram_threads = 1024;
// In samples: the widest packet, and what a thread has in flight, in so many packets at most.
constexpr int k_most_packet_samples = 16;
constexpr int k_most_weighted_packet_samples = 4;
constexpr int k_thread_samples = 16;
constexpr int k_weighted_thread_samples = 8;
constexpr int k_most_histogram_unroll = 4;

// More copies of the bins are made only while they fit in this, so that a multiprocessor still
// holds so many blocks.
constexpr int64_t k_copies_bytes = 72 << 10;
constexpr int k_histogram_blocks = 2;
// With a copy for each lane, a warp's additions never meet in a bank. Weights are added by
// exchanges, so for them it also pays to keep warps apart.
constexpr int k_most_copies = k_warp_size;
constexpr int k_most_weighted_copies = 128;
// With fewer copies, warp aggregation pays.
constexpr int64_t k_least_uncontended_copies = 8;

// For more bins than shared memory holds.
constexpr int k_cache_slots = 2048;
// A bin that misses that cache is worth warp aggregation if so many lanes have it.
constexpr int k_least_aggregated_lanes = 4;

// A guide to the edges is worth building for so many samples, if there are also a few for each bin.
constexpr int64_t k_least_guided_samples = int64_t{1} << 18U;
constexpr int64_t k_least_samples_per_bin = 8;
constexpr int64_t k_least_guided_bins = 8;
// More cells save reads of edges, but not once they crowd those out of the first-level cache. So a
// bin has one cell while the edges stay there, and several beyond.
constexpr int64_t k_most_cached_bins = 32768;
constexpr int64_t k_cells_per_uncached_bin = 4;
constexpr int64_t k_least_guide_cells = 1024;
constexpr int64_t k_most_guide_cells = int64_t{1} << 22U;

// Grouping by ranges pays for so many samples, again with a few for each bin.
constexpr int64_t k_least_grouped_samples = int64_t{1} << 22U;
// A tile in which more samples return to a bin is not scattered.
constexpr int k_most_repeated_bins = index_tuning::k_range_tile * 7 / 8;

// Fewer even edges stay in the first-level cache, and are seldom needed.
constexpr int64_t k_least_computed_edges = 4096;
// With these margins, in bins, nearly every warp would have a sample whose guess is uncertain, and
// the nearest edge still settles it.
constexpr double k_least_nearest_edge_margin = 1.0 / 512;
constexpr double k_most_nearest_edge_margin = 0.49;

// Searches

constexpr int k_bisecting_blocks = 256;  // at most, for each multiprocessor

// A tree is worth building for so many queries, if there is also one for every few elements.
constexpr int64_t k_least_tree_queries = int64_t{1} << 18U;
constexpr int64_t k_most_elements_per_query = 4;
constexpr int64_t k_most_heap_bytes = 128 << 10;
constexpr int k_tree_threads = 1024;
constexpr int k_tree_unroll = 4;
// For each multiprocessor. Each block loads the heap, so there are only as many as run at once.
constexpr int k_tree_blocks = 2;

// Likewise for a rank table, unless the whole tree fits in shared memory.
constexpr int64_t k_least_table_queries = int64_t{1} << 22U;
constexpr int64_t k_least_queries_per_element = 8;
// A warp for which the table leaves more steps of bisection a query uses the tree, for so many
// batches.
constexpr int k_most_steps_per_query = 3;
constexpr int k_batches_without_table = 16;

// Floats need several buckets for each power of two, and doubles have more of those.
constexpr int rank_bucket_bits(int key_size) {
  return key_size > k_word_bytes ? 13 : 12;
}

// A bucket uses a power of two of these, so a cell has two or three keys on average.
template <class Count>
constexpr Count rank_cells_for(Count keys) {
  return keys * 2 / 3;
}

}  // namespace weft::impl::cuda::search_tuning
