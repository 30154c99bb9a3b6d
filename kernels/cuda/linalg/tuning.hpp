// The tuned numbers of linear algebra on a GPU.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl::cuda::linalg_tuning {

// A graph keeps the workspace of each call, so only large products get the size that cuBLAS advises
// for recent GPUs. Their size is MatMulTask::work().
constexpr double k_least_large_work = 0x1p30;
constexpr uint64_t k_large_workspace_bytes = uint64_t{32} << 20U;
constexpr uint64_t k_small_workspace_bytes = uint64_t{1} << 20U;

// Small matrices

// One thread takes a member whose slots have up to so many bytes, in its registers.
constexpr int64_t k_most_register_bytes = 384;
// Unrolled, the code of reflections and rotations is too long past this side.
constexpr int64_t k_most_unrolled_orthogonal_side = 4;
// A block stages all its threads' members in shared memory.
constexpr int k_solo_block_size = 64;
// Other members are shared by a team, which is part of a warp, and lie in shared memory. Every GPU
// gives a block this much.
constexpr int64_t k_most_shared_bytes = 47 << 10;
constexpr int k_team_block_size = 128;
constexpr int k_least_team = 4;
// cuSOLVER takes tens of microseconds for each member, however small. A warp is slower on one, but
// takes them all at once.
constexpr int64_t k_least_small_batch = 16;

// Mending large systems

// A block takes an item at a time, and has scratch memory for a column.
constexpr int k_mending_block_size = 256;
constexpr int64_t k_most_mending_blocks = 512;

}  // namespace weft::impl::cuda::linalg_tuning
