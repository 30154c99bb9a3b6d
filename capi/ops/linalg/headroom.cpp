#include "capi/ops/linalg/headroom.hpp"

#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/linalg/matrices.hpp"
#include "capi/ops/reduce/reduce.hpp"
#include "kernels/scalar/matrix_view.hpp"

namespace weft::impl {
namespace {

using scalar::Headroom;

constexpr double k_unit = Headroom<double>::k_unit;

// The largest size along some axes of an array, and whether any is near underflow.
class Sizes {
 public:
  Sizes(const Array& x, DType dtype, std::span<const int32_t> axes, bool finds_tiny)
      : near_overflow_(by_precision(dtype, Headroom<float>::k_near_overflow,
                                    Headroom<double>::k_near_overflow)),
        near_underflow_(by_precision(dtype, Headroom<float>::k_near_underflow,
                                     Headroom<double>::k_near_underflow)),
        lift_(1 / (epsilon_of(dtype) * epsilon_of(dtype))),
        peaks_(largest(x, dtype, axes, false)),
        tiny_(finds_tiny ? largest(x, dtype, axes, true)
                         : Array::scalar(ScalarValue::of(false), true)) {}

  // A line that is all near underflow is scaled up, and with `lifts_any` so is one that has any
  // element there, if there is room.
  [[nodiscard]] Array scales(bool lifts_any) const {
    Computation choice;
    const Value peak = choice.input(peaks_, "a");
    const auto unless_past = [&](double bound, double below, double above) {
      return choice.where(choice.apply(Op::less, peak, Computation::number(bound)),
                          choice.cast(Computation::number(below), peaks_.dtype),
                          choice.cast(Computation::number(above), peaks_.dtype));
    };
    const Value if_tiny =
        unless_past(lifts_any ? near_overflow_ / lift_ : near_underflow_, lift_, 1);
    const Value is_tiny =
        choice.apply(Op::logical_or, choice.input(tiny_, "a"),
                     choice.apply(Op::less, peak, Computation::number(near_underflow_)));
    const Value scale = choice.where(is_tiny, if_tiny, unless_past(near_overflow_, 1, 1 / k_unit));
    return evaluate(choice, choice.where(choice.apply(Op::isnan, peak), peak, scale), nullptr);
  }

 private:
  // Of the sizes, or of whether each is near underflow. It is 0 for no elements.
  [[nodiscard]] Array largest(const Array& x, DType dtype, std::span<const int32_t> axes,
                              bool of_tiny) const {
    Computation each;
    Value value = each.rough_size(each.cast(each.input(x, "a"), dtype));
    if (of_tiny) {
      value = each.apply(Op::logical_and, value,
                         each.apply(Op::less, value, Computation::number(near_underflow_)));
    }
    const Reduction reduction = x.size() > 0 ? Reduction::max : Reduction::sum;
    return reduce(each, value,
                  {.reduction = reduction, .axes = axes, .keep_dims = true, .dtype = {}}, nullptr);
  }

  double near_overflow_;
  double near_underflow_;
  double lift_;
  Array peaks_;
  Array tiny_;
};

}  // namespace

Array column_scales(const Array& x, DType dtype) {
  return Sizes(x, dtype, std::array{-2}, true).scales(false);
}

Array pivot_scales(const Array& x, DType dtype) {
  return Sizes(x, dtype, std::array{-2}, true).scales(true);
}

Array matrix_scales(const Array& x, DType dtype) {
  return Sizes(x, dtype, std::array{-2, -1}, false).scales(false);
}

Value scaled(Computation& computation, const Value& x, const Value& scale) {
  const auto part = [&](Op op) {
    return computation.apply(Op::multiply, computation.apply(op, x), scale);
  };
  return is_complex(x.dtype) ? computation.apply(Op::complex, part(Op::real), part(Op::imag))
                             : computation.apply(Op::multiply, x, scale);
}

void store_scaled(const Array& x, const Array& scales, const Array& into) {
  Computation computation;
  const Value value = computation.cast(computation.input(x, "a"), into.dtype);
  store(computation, scaled(computation, value, computation.input(scales, "a")), into);
}

void store_unscaled(const Array& x, const Array& scales, const Array& into) {
  store_scaled(x, unary(Op::reciprocal, scales, nullptr), into);
}

void unscale_upper(const Array& packed, const Array& scales) {
  const Places places(*packed.stream, rows_of(packed), columns_of(packed));
  Computation computation;
  const Value one = Computation::number(1.0);
  const Value unit =
      computation.where(places.row_is(Op::greater, computation), one,
                        computation.apply(Op::divide, one, computation.input(scales, "a")));
  store(computation, scaled(computation, computation.input(packed, "a"), unit), packed);
}

}  // namespace weft::impl
