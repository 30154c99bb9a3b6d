#include "capi/ops/core/operands.hpp"

#include <algorithm>

#include "capi/ops/core/overlap.hpp"

namespace weft::impl {

Stream& stream_for(const Array* into, const NamedArrays& inputs) {
  NamedArray first{into, "into"};
  for (const NamedArray& input : inputs) {
    if (input.array == nullptr || input.array->is_scalar()) {
      continue;
    }
    if (first.array == nullptr) {
      first = input;
    } else if (&input.array->device() != &first.array->device()) {
      refuse(first.name, " is on ", first.array->device(), " and ", input.name, " is on ",
             input.array->device(), "; operands must be on one device");
    }
  }
  if (first.array == nullptr) {
    refuse("every operand is a scalar, so there is no device to run on; give an array, or use an ",
           "Into form");
  }
  Stream& stream = *first.array->stream;
  // A call of several steps must not be refused after its first.
  if (into != nullptr) {
    into->storage->check_available(stream);
  }
  for (const NamedArray& input : inputs) {
    if (input.array != nullptr && !input.array->is_scalar()) {
      input.array->storage->check_available(stream);
    }
  }
  return stream;
}

bool overlaps_any(const Array* into, const NamedArrays& inputs) {
  return into != nullptr && std::any_of(inputs.begin(), inputs.end(), [&](const NamedArray& input) {
           return input.array != nullptr && may_overlap(*input.array, *into);
         });
}

}  // namespace weft::impl
