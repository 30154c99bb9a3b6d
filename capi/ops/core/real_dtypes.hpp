#pragma once

#include <algorithm>

#include "kernels/common/dtype.hpp"

namespace weft::impl {

// Code that treats all kinds alike, but only because their values are real numbers, asserts this.
// A dtype of another kind then fails to compile there, until it is handled or refused.
inline constexpr bool k_all_dtypes_are_real =
    std::ranges::all_of(k_dtypes, [](const DTypeInfo& dtype) {
      return dtype.kind == Kind::boolean || dtype.kind == Kind::unsigned_integer ||
             dtype.kind == Kind::signed_integer || dtype.kind == Kind::floating;
    });

}  // namespace weft::impl
