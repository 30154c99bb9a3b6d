// Named ranges for profilers, in the NVTX domain "Weft". They need neither a GPU nor the driver.
#pragma once

namespace weft::impl::cuda {

// Whether a tool is listening. The first call loads it, and the answer never changes.
bool is_profiled() noexcept;

// Only if one is.
void push_range(const char* name) noexcept;
void pop_range() noexcept;

}  // namespace weft::impl::cuda
