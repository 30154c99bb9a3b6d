// The tuned numbers of elementwise tasks on the CPU.
#pragma once

#include <cstdint>

namespace weft::impl::cpu::elementwise_tuning {

// Tiles and strips

// If the last two axes have fewer elements, tiles go down the longest outer axis instead.
inline constexpr int64_t k_least_tile_size = 128;
// Locating a tile takes divisions, which its strips share.
inline constexpr int64_t k_strips_in_tile = 16;

// Tasks that outgrow the caches

// While one step reads or writes memory, the processor goes on fetching for the other steps, but
// only about this far. With longer strips they would wait for memory in turn.
inline constexpr int64_t k_small_buffer_bytes = 2048;
// With non-temporal stores, shorter rows would leave too many cache lines half written, each of
// which holds up the stores behind it.
inline constexpr int64_t k_least_non_temporal_output_row_bytes = 2 * k_small_buffer_bytes;

// Transposes

// A transposed tile is read in short pieces and written in others. Memory serves longer pieces so
// much faster that a large task gains by tiles that only fit the second-level cache.
inline constexpr int64_t k_large_buffer_bytes = 65536;
inline constexpr int64_t k_least_for_large_buffers = int64_t{1} << 20U;

// Arithmetic on rows with gaps

// Each row is a call, so shorter ones are packed after all.
inline constexpr int64_t k_least_strided_columns = 32;
// No buffer has to hold these tiles.
inline constexpr int64_t k_strided_tile_size = 16384;

// What fusion weighs, as bytes of memory traffic at about 15 GB/s

// Starting a task takes about 0.4 us, and planning a step about 1.3.
inline constexpr double k_launch_cost = 6e3;
inline constexpr double k_planning_cost = 2e4;
// The interpreter passes over a buffer in the first-level cache for each simple op.
inline constexpr double k_instruction_cost = 0.5;

}  // namespace weft::impl::cpu::elementwise_tuning
