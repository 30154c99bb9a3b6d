// Gathering and scattering, as index.h describes them. An index may be a scalar.
#pragma once

#include <span>

#include "capi/runtime/array.hpp"
#include "kernels/common/tasks/index.hpp"

namespace weft::impl {

using IndexList = std::span<const Array* const>;

struct IndexRules {
  IndexMode mode = IndexMode::check;
  // The error's text for a bad index, as in Finding. With null, a bad read still gives 0
  // and a bad write is still skipped, but nothing is reported.
  const char* complaint = nullptr;
  bool repeatable = false;
  bool unique = false;
};

Array gather(const Array& x, IndexList indices, int32_t axis, IndexRules rules, const Array* into);
Array take(const Array& x, const Array& indices, int32_t axis, IndexRules rules, const Array* into);
Array take_along_axis(const Array& x, const Array& indices, int32_t axis, IndexRules rules,
                      const Array* into);

void scatter(Combine how, const Array& values, IndexList indices, int32_t axis, IndexRules rules,
             const Array& into);
void scatter_along_axis(Combine how, const Array& values, const Array& indices, int32_t axis,
                        IndexRules rules, const Array& into);

}  // namespace weft::impl
