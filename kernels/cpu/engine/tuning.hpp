// The tuned numbers that all families share on the CPU.
#pragma once

#include <cstdint>

namespace weft::impl::cpu::engine_tuning {

// Threads

// Below this many elements, waking another thread costs more than it saves. Float sums are split
// by it, so a change moves their last bits.
inline constexpr int64_t k_parallel_grain = int64_t{1} << 16U;
// The same, for the bytes of a plain copy.
inline constexpr int64_t k_copy_grain_bytes = int64_t{1} << 20U;
// A Team hands out its items in about so many chunks a thread, which balances the load.
inline constexpr int64_t k_chunks_per_worker = 16;
// What different threads write is kept this far apart, against false sharing.
inline constexpr int64_t k_false_sharing_bytes = 128;

// Block programs

// A few of these fit the first-level cache.
inline constexpr int64_t k_usual_buffer_bytes = 8192;
// So many such buffers lie on the stack, and cost no allocation.
inline constexpr int64_t k_stack_buffers = 6;
// More buffers than those are shortened, to fit together in so much of the first-level cache. Below
// the least length, calling a step would cost as much as its loop.
inline constexpr int64_t k_all_buffers_bytes = 32768;
inline constexpr int64_t k_least_buffer_bytes = 1024;
// Interleaved operands are moved together if their rows are this long, since each row is a call.
inline constexpr int64_t k_least_interleaved_row = 16;
// Of each value of the lists that are folded side by side. Their states lie on the stack.
inline constexpr int64_t k_list_batch_bytes = 2048;
// From this length a strip is a single row, which is used where it lies. Several must be packed.
inline constexpr int64_t k_least_lone_row = 512;
// Memory would be idle while a fold finds its next values, so this much of them is prefetched.
inline constexpr int64_t k_next_fold_prefetch_bytes = 2048;
// Of the temporaries of an op that takes several passes over a uniform operand's block.
inline constexpr int64_t k_uniform_batch_bytes = 2048;
// One power is so long a chain of steps that the processor could not overlap it with the next. So
// each part of it goes over a batch.
inline constexpr int64_t k_power_batch = 256;

// Copying tiles

// A loop shorter than this is mostly overhead.
inline constexpr int64_t k_short_loop = 8;
// The next row of a strided source is prefetched if its elements are at most this far apart.
inline constexpr int64_t k_most_prefetched_step = 4;
// A transpose prefetches so many columns ahead: the processor does not foresee reads of short,
// distant ones.
inline constexpr int64_t k_columns_ahead = 16;
// Likewise a copy of a tile's rows, if they are at most so long and further apart.
inline constexpr int64_t k_rows_ahead = 8;
inline constexpr int64_t k_most_prefetched_row_bytes = 1024;
// Lines that start at most this many elements apart are read in one stream, and so a transpose can
// take a whole vector of them at once.
inline constexpr int64_t k_longest_record = 16;
// A run is filled in whole pieces of so many bytes, but at most so many elements.
inline constexpr int64_t k_fill_piece_bytes = 64;
inline constexpr int64_t k_longest_fill_piece = 32;

// Complex products and quotients are checked in batches of so many, which are done again if one of
// them needs care.
inline constexpr int64_t k_complex_batch = 128;

// The Philox blocks that are drawn at once; their values fit the first-level cache.
inline constexpr int64_t k_most_blocks = 512;

// Non-temporal stores

// Work outgrows the caches from three quarters of the last level. That is held between two bounds,
// since the size may be unknown, or that of a cache which many cores must share.
inline constexpr int64_t k_usable_cache_quarters = 3;
inline constexpr int64_t k_least_uncached_bytes = int64_t{8} << 20U;
inline constexpr int64_t k_most_cached_bytes = int64_t{64} << 20U;
// In a tile that is not dense, shorter rows cover too few whole cache lines.
inline constexpr int64_t k_least_non_temporal_row_bytes = 256;
// The columns of an output that runs down the tiles pass through so much of the first-level cache,
// which must hold enough of them for vectors to transpose.
inline constexpr int64_t k_staged_columns_bytes = 8192;
inline constexpr int64_t k_most_staged_column_bytes = k_staged_columns_bytes / 8;

// The memory pool

// Blocks from this size are mapped. The C library would keep them too, where the pool could
// neither count nor bound them.
inline constexpr uint64_t k_least_mapped_bytes = uint64_t{256} << 10U;
// Idle blocks take at most one byte in so many of the machine's memory.
inline constexpr uint64_t k_memory_per_idle_byte = 8;
// Idle ranges of pages. Each request looks at all of them.
inline constexpr int k_most_idle_ranges = 64;

}  // namespace weft::impl::cpu::engine_tuning
