#include "capi/ops/search/is_in.hpp"

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/search/search.hpp"
#include "capi/ops/sort/sort.hpp"
#include "capi/ops/sort/sort_rows.hpp"

namespace weft::impl {

Array is_in(const Array& x, const Array& set, bool invert, const Array* into) {
  Stream& stream = stream_for(into, {{&x, "x"}, {&set, "set"}});
  if (into != nullptr) {
    check_destination(*into, DType::boolean, x.shape);
  }
  // uint64 and a signed integer would promote to float64. They are compared as int64 instead, where
  // a negative value stands for different numbers in the two.
  const bool has_mixed_signs = have_no_common_integer(x.dtype, set.dtype);
  const auto comparable = [&](const Array& array) {
    const bool is_wrapped = has_mixed_signs && array.dtype == DType::uint64;
    return is_wrapped ? reinterpret(array, DType::int64) : array;
  };
  const Array values = comparable(x);
  const Array sorted =
      sort(flattened(on_stream(comparable(set), stream)), 0, Direction::ascending, nullptr);
  if (!invert && !has_mixed_signs) {
    return search_sorted(sorted, values, Answer::contains, into);
  }

  const Array found = search_sorted(sorted, values, Answer::contains, nullptr);
  Computation computation;
  Value answer = computation.input(found, "x");
  if (has_mixed_signs) {
    const Value zero = Computation::literal(ScalarValue::of(int64_t{0}));
    answer = computation.apply(
        Op::logical_and, answer,
        computation.apply(Op::greater_equal, computation.input(values, "x"), zero));
  }
  return evaluate(computation, invert ? computation.apply(Op::logical_not, answer) : answer, into);
}

}  // namespace weft::impl
