// The tuned numbers of sorting that hold on every device.
#pragma once

#include <cstdint>

namespace weft::impl::sort_tuning {

// From so many elements on, a sort takes no more scratch memory than one copy of its keys and
// indices. Below it, fewer and larger steps matter more.
inline constexpr int64_t k_least_frugal_sort = int64_t{1} << 21U;

}  // namespace weft::impl::sort_tuning
