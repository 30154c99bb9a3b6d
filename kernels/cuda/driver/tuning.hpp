// The tuned numbers of copies to and from the host, and of the memory pool.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl::cuda::driver_tuning {

// Large copies, double-buffered on several threads

// Of each of a thread's two pinned stages.
constexpr uint64_t k_piece_bytes = uint64_t{2} << 20U;
// One thread fills stages at a fraction of the link's speed.
constexpr uint64_t k_most_threads = 12;
// Starting a thread costs about as much as copying one piece.
constexpr uint64_t k_least_pieces_per_thread = 2;

// Small uploads, which share pinned stages

constexpr uint64_t k_stage_bytes = uint64_t{512} << 10U;
// The driver is quicker at longer copies than this.
constexpr uint64_t k_most_staged_bytes = 2 * k_stage_bytes;
// So many are pinned by one call of the driver.
constexpr int k_stages_in_slab = 4;
// Stages are never freed, so this bounds the memory that they pin.
constexpr int k_most_stages = 16;
// Each upload starts on a cache line of its stage.
constexpr uint64_t k_upload_alignment = 64;

// Each stream's free blocks

// Beyond this a kernel takes much longer than the driver's allocation.
constexpr uint64_t k_largest_shelved_block = uint64_t{1} << 20U;
constexpr uint64_t k_shelf_bytes = 16 * k_largest_shelved_block;

}  // namespace weft::impl::cuda::driver_tuning
