// The tuned numbers of random draws on the CPU. The values drawn do not depend on them.
#pragma once

#include <cstdint>

namespace weft::impl::cpu::random_tuning {

// The Philox blocks that are drawn at once; their values fit the first-level cache.
inline constexpr int64_t k_most_blocks = 512;

}  // namespace weft::impl::cpu::random_tuning
