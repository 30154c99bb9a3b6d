// The tuned numbers of matrix products on the CPU.
#pragma once

namespace weft::impl::cpu::linalg_tuning {

// OpenBLAS spreads a product with more multiplications than this over its own threads. A batch of
// smaller ones is shared among Weft's, with about so many multiplications as the grain.
inline constexpr double k_small_product = 1 << 18;

}  // namespace weft::impl::cpu::linalg_tuning
