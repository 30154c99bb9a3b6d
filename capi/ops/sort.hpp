// Sorting and top-k, as sort.h describes them.
#pragma once

#include <optional>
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

// One of top_k's results.
struct WantedResult {
  bool wanted = true;
  const Array* into = nullptr;
};

struct SortedElements {
  std::optional<Array> values;
  std::optional<Array> indices;
};

// The first `k` elements of the sorted order. With all of them it is sort and argsort in one.
SortedElements top_k(const Array& x, int64_t k, int32_t axis, Direction direction,
                     WantedResult values = {}, WantedResult indices = {});

}  // namespace weft::impl
