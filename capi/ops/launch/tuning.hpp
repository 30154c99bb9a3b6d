// The tuned numbers for launches of the user's kernels.
#pragma once

namespace weft::impl::launch_tuning {

// Small enough to fill a multiprocessor at nearly any register count, and to spread a short launch
// over many of them.
inline constexpr int k_preferred_block_size = 256;

}  // namespace weft::impl::launch_tuning
