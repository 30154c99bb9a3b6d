// Checks a float32 result before it is timed.
#pragma once

#include <cstdint>
#include <functional>

#include "tests/bench/handles.hpp"

namespace weft::bench {

// The value that a result must have at a row-major position, computed by plain host code.
using Expected = std::function<double(std::int64_t position)>;

// Compares both ends and a sample between them, and throws if one differs.
void check_values(const void* data, std::int64_t size, const Expected& expected);
void check_values(const ArrayPtr& result, const Expected& expected);

}  // namespace weft::bench
