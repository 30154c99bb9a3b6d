// The tuned numbers of searches and histograms on a GPU.
#pragma once

#include "kernels/cuda/device/parameters.hpp"

namespace weft::impl::cuda::search_tuning {

// So few integers are sorted in less time than the host takes to learn their range.
inline constexpr int64_t k_most_quickly_sorted = int64_t{1} << 20U;
// Hashing is in vain if the values are many. From so many elements, finding that out costs little
// beside the sort.
inline constexpr int64_t k_least_hashed = int64_t{1} << 24U;

}  // namespace weft::impl::cuda::search_tuning
