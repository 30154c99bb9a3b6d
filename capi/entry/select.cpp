#include "capi/ops/index/select.hpp"

#include "capi/entry/arguments.hpp"

using namespace weft::impl;

namespace {

Places places_argument(uint64_t flags) {
  check_flags(flags, WEFT_NONZERO_FLAT);
  return flags != 0 ? Places::flat : Places::coordinates;
}

const Array* count_argument(const WeftArray* count) {
  return count != nullptr ? into_argument(count, "count") : nullptr;
}

}  // namespace

WeftError* WeftArray_Select(const WeftArray* x, const WeftArray* mask, WeftArray** out) {
  return returning(__func__, out,
                   [&] { return select(array_argument(x, "x"), array_argument(mask, "mask")); });
}

WeftError* WeftArray_SelectInto(const WeftArray* x, const WeftArray* mask, const WeftArray* into,
                                const WeftArray* count) {
  return guarded(__func__, [&] {
    select_into(array_argument(x, "x"), array_argument(mask, "mask"), *into_argument(into),
                count_argument(count));
  });
}

WeftError* WeftArray_NonZero(const WeftArray* x, uint64_t flags, WeftArray** out) {
  return returning(__func__, out,
                   [&] { return nonzero(array_argument(x, "x"), places_argument(flags)); });
}

WeftError* WeftArray_NonZeroInto(const WeftArray* x, uint64_t flags, const WeftArray* into,
                                 const WeftArray* count) {
  return guarded(__func__, [&] {
    nonzero_into(array_argument(x, "x"), places_argument(flags), *into_argument(into),
                 count_argument(count));
  });
}
