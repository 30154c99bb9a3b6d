// The lanes in which an op's result is surely NaN. Data with gaps has many, and the scalar
// functions are slow for them.

// Highway's include guard, which lets the file be compiled once for each instruction set.
#if defined(WEFT_VECTOR_DOMAINS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_DOMAINS
#undef WEFT_VECTOR_DOMAINS
#else
#define WEFT_VECTOR_DOMAINS
#endif

#include <hwy/highway.h>

#include "kernels/common/op.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// For an op of one operand, `b` is `a`.
template <Op Value, class Tag>
HWY_INLINE hn::Mask<Tag> gives_nan(Tag tag, hn::Vec<Tag> a, hn::Vec<Tag> b) {
  const auto zero = hn::Zero(tag);
  const auto one = hn::Set(tag, 1);
  const auto has_nan = hn::Or(hn::IsNaN(a), hn::IsNaN(b));
  if constexpr (Value == Op::log || Value == Op::log2 || Value == Op::log10) {
    return hn::Or(has_nan, hn::Lt(a, zero));
  } else if constexpr (Value == Op::log1p) {
    return hn::Or(has_nan, hn::Lt(a, hn::Neg(one)));
  } else if constexpr (Value == Op::asin || Value == Op::acos || Value == Op::atanh) {
    return hn::Or(has_nan, hn::Gt(hn::Abs(a), one));
  } else if constexpr (Value == Op::acosh) {
    return hn::Or(has_nan, hn::Lt(a, one));
  } else if constexpr (Value == Op::hypot) {
    return hn::AndNot(hn::Or(hn::IsInf(a), hn::IsInf(b)), has_nan);
  } else if constexpr (Value == Op::pow) {
    return hn::AndNot(hn::Or(hn::Eq(a, one), hn::Eq(b, zero)), has_nan);
  } else {
    return has_nan;
  }
}

}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
