// Operations on the set of an array's values, as search.h describes them.
#pragma once

#include <optional>

#include "capi/runtime/array.hpp"

namespace weft::impl {

template <class T>
struct UniqueParts {
  T values{};
  T first{};
  T inverse{};
  T counts{};
};

using UniqueResults = UniqueParts<std::optional<Array>>;

// Waits.
UniqueResults unique(const Array& x, UniqueParts<bool> wanted);

Array is_in(const Array& x, const Array& set, bool invert, const Array* into);

}  // namespace weft::impl
