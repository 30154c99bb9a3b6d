// The one task behind sorts and top-k.
#pragma once

#include "capi/ops/sort/sort.hpp"

namespace weft::impl {

// The arrays of a SortTask. All but the input may be null.
struct SortArrays {
  const Array* input = nullptr;
  const Array* order = nullptr;
  const Array* values = nullptr;
  const Array* indices = nullptr;
  const Array* spare = nullptr;
};

// The arrays may be a slab of a sort of `whole_size` elements.
void submit_sort(Stream& stream, const SortArrays& arrays, Direction direction, int64_t whole_size);

}  // namespace weft::impl
