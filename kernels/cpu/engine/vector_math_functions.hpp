// The vector form of each op. Every form says which of its lanes can be trusted: Highway's math is
// wrong outside its ranges, and the other lanes are left to the scalar function. NaN fails every
// comparison, and so is never trusted.

// Highway's include guard, which lets the file be compiled once for each instruction set.
#if defined(WEFT_VECTOR_MATH_FUNCTIONS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_MATH_FUNCTIONS
#undef WEFT_VECTOR_MATH_FUNCTIONS
#else
#define WEFT_VECTOR_MATH_FUNCTIONS
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <limits>
#include <numbers>

#include "kernels/common/op.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <Op Value>
struct Form {};

// The forms for lanes of T, as overloads of compute().
template <class T>
struct VectorForms {
  using Tag = hn::ScalableTag<T>;
  using Vector = hn::Vec<Tag>;
  using Mask = hn::Mask<Tag>;
  using Limits = std::numeric_limits<T>;

  struct Attempt {
    Vector value;
    Mask trusted;
  };

  static constexpr Tag k_tag{};
  static constexpr bool k_single = sizeof(T) == 4;
  // Within this of 0, exp is a normal number.
  static constexpr T k_exp_range = k_single ? 87 : 706;
  // Below this, exp is 0.
  static constexpr T k_exp_underflow = k_single ? -105 : -1001;

  // Within this of 0, cos rounds to 1.
  static constexpr T k_flat_top = k_single ? 0x1p-12 : 0x1p-27;

  static HWY_INLINE Vector all(T value) { return hn::Set(k_tag, value); }

  static HWY_INLINE Mask between(Vector x, T low, T high) {
    return hn::And(hn::Ge(x, all(low)), hn::Le(x, all(high)));
  }

  static HWY_INLINE Mask within(Vector x, T bound) { return hn::Le(hn::Abs(x), all(bound)); }

  static HWY_INLINE Mask is_positive_normal(Vector x) {
    return between(x, Limits::min(), Limits::max());
  }

  static HWY_INLINE Attempt everywhere(Vector value) {
    return {value, hn::Not(hn::FirstN(k_tag, 0))};
  }

  // Lowest power first.
  template <size_t Count>
  static HWY_INLINE Vector polynomial(Vector x, const std::array<T, Count>& coefficients) {
    Vector sum = all(coefficients.back());
    for (size_t i = Count - 1; i-- > 0;) {
      sum = hn::MulAdd(sum, x, all(coefficients[i]));
    }
    return sum;
  }

  // Rounding

  static HWY_INLINE Attempt compute(Form<Op::ceil>, Vector x) { return everywhere(hn::Ceil(x)); }
  static HWY_INLINE Attempt compute(Form<Op::floor>, Vector x) { return everywhere(hn::Floor(x)); }
  static HWY_INLINE Attempt compute(Form<Op::trunc>, Vector x) { return everywhere(hn::Trunc(x)); }
  static HWY_INLINE Attempt compute(Form<Op::round>, Vector x) { return everywhere(hn::Round(x)); }

  // Flooring division, with the bits of the scalar functions

  // fmod. The fused product is exact, but the quotient may have been rounded up to a whole number.
  static HWY_INLINE Attempt truncated_remainder(Vector a, Vector b) {
    const Vector quotient = hn::Div(a, b);
    const Vector rest = hn::NegMulAdd(hn::Trunc(quotient), b, a);
    return {hn::IfThenElse(overshoots(rest, a), hn::Add(rest, hn::CopySign(b, a)), rest),
            hn::And(within(quotient, 1 / Limits::epsilon()), within(b, Limits::max()))};
  }

  static HWY_INLINE Mask overshoots(Vector rest, Vector sign_source) {
    return hn::Lt(hn::Xor(rest, hn::And(sign_source, all(-0.0))), all(0));
  }

  static HWY_INLINE Attempt compute(Form<Op::remainder>, Vector a, Vector b) {
    const auto [rest, trusted] = truncated_remainder(a, b);
    return {hn::CopySign(hn::IfThenElse(overshoots(rest, b), hn::Add(rest, b), rest), b), trusted};
  }

  static HWY_INLINE Attempt compute(Form<Op::floor_divide>, Vector a, Vector b) {
    const auto [rest, trusted] = truncated_remainder(a, b);
    const Vector nearly_whole =
        hn::Sub(hn::Div(hn::Sub(a, rest), b), hn::IfThenElseZero(overshoots(rest, b), all(1)));
    const Vector below = hn::Floor(nearly_whole);
    const Mask rounds_up = hn::Gt(hn::Sub(nearly_whole, below), all(0.5));
    return {hn::CopySign(hn::IfThenElse(rounds_up, hn::Add(below, all(1)), below), hn::Xor(a, b)),
            trusted};
  }

  // Powers and roots

  static HWY_INLINE Attempt compute(Form<Op::exp>, Vector x) {
    return {hn::Exp(k_tag, x), hn::Or(within(x, k_exp_range), hn::Lt(x, all(k_exp_underflow)))};
  }

  static HWY_INLINE Attempt compute(Form<Op::expm1>, Vector x) {
    // Where exp(x) - 1 would cancel, the result is built from that of half the argument.
    const Mask halved = between(hn::Abs(x), T(0.34), T(0.69));
    const Vector part = hn::Expm1(k_tag, hn::IfThenElse(halved, hn::Mul(x, all(0.5)), x));
    const Vector whole = hn::IfThenElse(halved, hn::MulAdd(part, part, hn::Add(part, part)), part);
    return {hn::CopySign(whole, x), within(x, k_exp_range)};
  }

  static HWY_INLINE Attempt compute(Form<Op::exp2>, Vector x) {
    constexpr int k_fraction_bits = Limits::digits - 1;
    const hn::RebindToUnsigned<Tag> bits;
    // The sum's lowest bits are then the biased exponent of 2 to the nearest integer.
    const Vector shifter = all(T(1.5) / Limits::epsilon() + (Limits::max_exponent - 1));
    const Vector shifted = hn::Add(x, shifter);
    const Vector scale =
        hn::BitCast(k_tag, hn::ShiftLeft<k_fraction_bits>(hn::BitCast(bits, shifted)));
    const Vector fraction = hn::Sub(x, hn::Sub(shifted, shifter));
    return {hn::Mul(hn::Exp(k_tag, hn::Mul(fraction, all(std::numbers::ln2_v<T>))), scale),
            within(x, -Limits::min_exponent)};
  }

  static HWY_INLINE Attempt compute(Form<Op::cbrt>, Vector x) {
    const Vector third = all(T(1) / 3);
    const Vector magnitude = hn::Abs(x);
    const Vector guess = hn::Exp(k_tag, hn::Mul(hn::Log(k_tag, magnitude), third));
    // One step of Newton's method removes the error that exp has magnified.
    const Vector square = hn::Mul(guess, guess);
    const Vector excess = hn::Div(hn::MulSub(square, guess, magnitude), square);
    return {hn::CopySign(hn::NegMulAdd(excess, third, guess), x),
            between(magnitude, Limits::min() / Limits::epsilon(), Limits::max() / 2)};
  }

  static HWY_INLINE Attempt compute(Form<Op::hypot>, Vector a, Vector b) {
    const Vector larger = hn::Max(hn::Abs(a), hn::Abs(b));
    const Vector smaller = hn::Min(hn::Abs(a), hn::Abs(b));
    const Vector squares = hn::MulAdd(larger, larger, hn::Mul(smaller, smaller));
    const Mask numbers = hn::And(hn::Eq(a, a), hn::Eq(b, b));  // Max and Min may drop a NaN
    return {hn::Sqrt(squares),
            hn::And(numbers, between(squares, Limits::min() / Limits::epsilon(), Limits::max()))};
  }

  // Logarithms

  // The logarithm of a power of the base must be exactly whole, so no result near that is trusted.
  static HWY_INLINE Attempt unless_nearly_whole(Vector x, Vector logarithm) {
    const Vector gap = hn::Abs(hn::Sub(logarithm, hn::Round(logarithm)));
    const Mask clear = hn::Ge(gap, hn::Mul(hn::Abs(logarithm), all(4 * Limits::epsilon())));
    return {logarithm, hn::And(is_positive_normal(x), clear)};
  }

  static HWY_INLINE Attempt compute(Form<Op::log>, Vector x) {
    return {hn::Log(k_tag, x), is_positive_normal(x)};
  }

  static HWY_INLINE Attempt compute(Form<Op::log2>, Vector x) {
    return unless_nearly_whole(x, hn::Log2(k_tag, x));
  }

  static HWY_INLINE Attempt compute(Form<Op::log10>, Vector x) {
    return unless_nearly_whole(x, hn::Log10(k_tag, x));
  }

  static HWY_INLINE Attempt compute(Form<Op::log1p>, Vector x) {
    return {hn::Log1p(k_tag, x), is_positive_normal(hn::Add(x, all(1)))};
  }

  // Circular functions

  // Near a zero of sin or cos, too few bits survive taking multiples of pi from the argument.
  static HWY_INLINE Attempt unless_near_zero(Vector x, Vector value) {
    constexpr T k_range = 39000;
    constexpr T k_least_ratio = k_single ? 0x1p-26 : 0x1p-44;
    const Mask clear = hn::Ge(hn::Abs(value), hn::Mul(hn::Abs(x), all(k_least_ratio)));
    // Highway can overshoot a peak by an ulp, which would make asin(sin(x)) NaN.
    return {hn::Clamp(value, all(-1), all(1)), hn::And(within(x, k_range), clear)};
  }

  static HWY_INLINE Attempt compute(Form<Op::sin>, Vector x) {
    return unless_near_zero(x, hn::IfThenElse(hn::Eq(x, all(0)), x, hn::Sin(k_tag, x)));
  }

  static HWY_INLINE Attempt compute(Form<Op::cos>, Vector x) {
    // Highway's polynomial is centred on the zeros, and need not give cos(0) = 1.
    const Vector cosine = hn::IfThenElse(within(x, k_flat_top), all(1), hn::Cos(k_tag, x));
    return unless_near_zero(x, cosine);
  }

  static HWY_INLINE Attempt compute(Form<Op::tan>, Vector x) {
    const Attempt sine = compute(Form<Op::sin>(), x);
    const Attempt cosine = compute(Form<Op::cos>(), x);
    return {hn::Div(sine.value, cosine.value), hn::And(sine.trusted, cosine.trusted)};
  }

  static HWY_INLINE Attempt compute(Form<Op::asin>, Vector x) {
    return {hn::Asin(k_tag, x), within(x, 1)};
  }

  static HWY_INLINE Attempt compute(Form<Op::acos>, Vector x) {
    return {hn::Acos(k_tag, x), within(x, 1)};
  }

  static HWY_INLINE Attempt compute(Form<Op::atan>, Vector x) {
    return {hn::Atan(k_tag, x), within(x, Limits::max())};
  }

  static HWY_INLINE Attempt compute(Form<Op::atan2>, Vector y, Vector x) {
    const Vector slope = hn::Abs(hn::Div(y, x));
    const Vector acute = hn::Atan(k_tag, slope);
    const Vector obtuse = hn::Sub(all(std::numbers::pi_v<T>), acute);
    return {hn::CopySign(hn::IfThenElse(hn::Lt(x, all(0)), obtuse, acute), y),
            is_positive_normal(slope)};
  }

  // Hyperbolic functions

  static HWY_INLINE Attempt compute(Form<Op::sinh>, Vector x) {
    const Attempt rise = compute(Form<Op::expm1>(), hn::Abs(x));
    const Vector fall = hn::Div(rise.value, hn::Add(rise.value, all(1)));
    return {hn::CopySign(hn::Mul(hn::Add(rise.value, fall), all(0.5)), x), rise.trusted};
  }

  static HWY_INLINE Attempt compute(Form<Op::cosh>, Vector x) {
    const Vector half = all(0.5);
    const Vector growth = hn::Exp(k_tag, hn::Abs(x));
    return {hn::MulAdd(growth, half, hn::Div(half, growth)), within(x, k_exp_range - 1)};
  }

  static HWY_INLINE Attempt compute(Form<Op::tanh>, Vector x) {
    return {hn::Tanh(k_tag, x), hn::Eq(x, x)};
  }

  static HWY_INLINE Attempt compute(Form<Op::asinh>, Vector x) {
    return {hn::Asinh(k_tag, x), within(x, Limits::max())};
  }

  static HWY_INLINE Attempt compute(Form<Op::acosh>, Vector x) {
    return {hn::Acosh(k_tag, x), between(x, 1, Limits::max())};
  }

  static HWY_INLINE Attempt compute(Form<Op::atanh>, Vector x) {
    return {hn::Atanh(k_tag, x), hn::Lt(hn::Abs(x), all(1))};
  }

  static HWY_INLINE Attempt compute(Form<Op::erf>, Vector x)
    requires k_single
  {
    // Chebyshev interpolants: of erf(x) / x - 1 in x * x below 1, and of log(erfc(x)) in x - 1 from
    // 1 to 4, beyond which erf rounds to 1.
    constexpr std::array k_near{0.12837917F,   -0.37612626F,    0.11283594F,  -0.026854211F,
                                0.0051890872F, -0.00080168643F, 7.875875e-05F};
    constexpr std::array k_far{-1.8496056F,    -2.6389678F,    -0.8431047F,
                               -0.04157574F,   0.010077808F,   -0.0020543009F,
                               0.00032023957F, -3.296083e-05F, 1.6371514e-06F};
    const Vector one = all(1);
    const Vector magnitude = hn::Min(hn::Abs(x), all(4));
    const Vector near = hn::MulAdd(polynomial(hn::Mul(x, x), k_near), magnitude, magnitude);
    const Vector far = hn::Sub(one, hn::Exp(k_tag, polynomial(hn::Sub(magnitude, one), k_far)));
    return {hn::CopySign(hn::IfThenElse(hn::Lt(magnitude, one), near, far), x), hn::Eq(x, x)};
  }

  // The sum cancels where the result is near 0.
  static HWY_INLINE Attempt compute(Form<Op::logaddexp>, Vector a, Vector b) {
    const Vector gap = hn::Abs(hn::Sub(a, b));
    const Vector excess = hn::Log1p(k_tag, hn::Exp(k_tag, hn::Neg(gap)));
    return {hn::Add(hn::Max(a, b), excess), within(gap, Limits::max())};
  }
};

}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
