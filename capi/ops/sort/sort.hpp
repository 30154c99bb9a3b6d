// Sorting, as sort.h describes it.
#pragma once

#include <span>

#include "capi/runtime/array.hpp"

namespace weft::impl {

enum class Direction : uint8_t { ascending, descending };

Array sort(const Array& x, int32_t axis, Direction direction, const Array* into);
Array argsort(const Array& x, int32_t axis, Direction direction, const Array* into);

struct SortKey {
  const Array* array;
  Direction direction;
};

// The last key decides first.
Array lexsort(std::span<const SortKey> keys, int32_t axis, const Array* into);

}  // namespace weft::impl
