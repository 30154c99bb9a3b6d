// Finding where an elementwise task reads the same memory twice, as shifted views of an array do.
#pragma once

#include "kernels/cuda/elementwise/row_layout.hpp"

namespace weft::impl::cuda {

// One for each input, or none if no two inputs lie close together.
SmallVector<Window, 16> find_windows(const ElementwiseTask& task, const RowLayout& layout);

// The shortest distance, in packets, at which reads repeat too far apart for one block to make
// both; or 0.
int64_t find_repeat_pitch(const ElementwiseTask& task, const RowLayout& layout);

}  // namespace weft::impl::cuda
