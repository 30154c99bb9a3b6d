// The tuned numbers of collectives.
#pragma once

#include <cstdint>

namespace weft::impl::comm_tuning {

// Up to this, an all-gather, which sends everything everywhere in one round, beats a reduce-scatter
// and an all-gather, which send less in two.
inline constexpr uint64_t k_most_gathered_bytes = uint64_t{1} << 20U;

}  // namespace weft::impl::comm_tuning
