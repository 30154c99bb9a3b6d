#include "capi/ops/core/destination.hpp"

#include "capi/ops/core/elementwise.hpp"

namespace weft::impl {

void check_writable(const Array& into) {
  if (into.read_only) {
    refuse("into is read-only, as scalars and broadcast and sliding-window views are; it must be ",
           "writable");
  }
}

void check_castable(OperandType result, const Array& into) {
  if (!casts_same_kind(result, into.dtype)) {
    refuse("into is ", into.dtype, ", which the ", result.dtype, " result does not cast to by the ",
           "same_kind rule; WeftArray_CopyInto casts freely");
  }
}

void check_destination(const Array& into, DType dtype, const Dims& shape) {
  check_writable(into);
  if (into.shape != shape) {
    refuse("into has shape ", into.shape, "; it must have the result's shape, ", shape);
  }
  check_castable({dtype}, into);
}

void check_holds(const Array* into, int64_t largest, std::string_view noun, std::string_view name) {
  const auto is_exact = [&](int64_t number) {
    return is_exact_in(into->dtype, ScalarValue::of(number));
  };
  // A float that holds two neighbours holds every integer below them.
  if (into != nullptr && into->size() > 0 && largest > 1 &&
      !(is_exact(largest) && is_exact(largest - 1))) {
    refuse(name, " is ", into->dtype, ", but a ", noun, " may be as large as ", largest,
           "; it must have a dtype that holds every ", noun, " exactly");
  }
}

void assign(const Array& from, const Array& into) {
  Computation computation;
  store(computation, computation.input(from, "from"), into);
}

}  // namespace weft::impl
