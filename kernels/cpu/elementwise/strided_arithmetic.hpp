#pragma once

#include "kernels/common/tasks/elementwise.hpp"

namespace weft::impl::cpu {

// Does a task that is one sum, difference, product or quotient along rows with gaps, which are not
// worth packing for so little work. For any other it returns false.
bool try_strided_arithmetic(const ElementwiseTask& task);

}  // namespace weft::impl::cpu
