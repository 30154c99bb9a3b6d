#include "capi/ops/search.hpp"

#include "capi/entry/arguments.hpp"
#include "capi/entry/side.hpp"

using namespace weft::impl;

namespace {

Answer answer_argument(WeftSide side) {
  return side_argument(side) == Side::left ? Answer::below : Answer::not_above;
}

}  // namespace

WeftError* WeftArray_SearchSorted(const WeftArray* sorted, const WeftArray* values, WeftSide side,
                                  WeftArray** out) {
  return returning(__func__, out, [&] {
    return search_sorted(array_argument(sorted, "sorted"), operand_argument(values, "values"),
                         answer_argument(side), nullptr);
  });
}

WeftError* WeftArray_SearchSortedInto(const WeftArray* sorted, const WeftArray* values,
                                      WeftSide side, const WeftArray* into) {
  return guarded(__func__, [&] {
    search_sorted(array_argument(sorted, "sorted"), operand_argument(values, "values"),
                  answer_argument(side), into_argument(into));
  });
}
