// The vector form of pow, as exp(y log x). The exponential magnifies the logarithm's error up to
// 700 times, so float32 is computed in doubles, and float64 in double-double arithmetic.

// Highway's include guard, which lets the file be compiled once for each instruction set.
#if defined(WEFT_VECTOR_POWERS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_POWERS
#undef WEFT_VECTOR_POWERS
#else
#define WEFT_VECTOR_POWERS
#endif

#include "kernels/cpu/engine/vector_math_functions.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {

// Lanes of doubles, for results that are stored as Result.
template <class Result>
struct PowerForms : VectorForms<double> {
  static constexpr bool k_in_pairs = sizeof(Result) == sizeof(double);
  static constexpr hn::RebindToUnsigned<Tag> k_words{};
  static constexpr int k_fraction_bits = Limits::digits - 1;
  static constexpr double k_bias = Limits::max_exponent - 1;
  // What the nearest doubles lack.
  static constexpr double k_ln2_low = 2.3190468138462996e-17;
  static constexpr double k_two_thirds_low = 3.700743415417188e-17;

  // A number that is the sum of the two.
  struct Pair {
    Vector high;
    Vector low;
  };

  static HWY_INLINE Pair exact_product(Vector a, Vector b) {
    const Vector product = hn::Mul(a, b);
    return {product, hn::MulSub(a, b, product)};
  }

  // Dekker's Fast2Sum. `larger` may also be 0.
  static HWY_INLINE Pair exact_sum(Vector larger, Vector smaller) {
    const Vector sum = hn::Add(larger, smaller);
    return {sum, hn::Add(hn::Sub(larger, sum), smaller)};
  }

  // As polynomial(), in two chains of half the length.
  template <size_t Count>
  static HWY_INLINE Vector series(Vector x, const std::array<double, Count>& terms) {
    const Vector square = hn::Mul(x, x);
    Vector sums[2] = {all(terms[(Count - 1) / 2 * 2]), all(terms[(Count / 2 * 2) - 1])};
#pragma GCC unroll 16
    for (size_t i = Count - 2; i-- > 0;) {
      sums[i % 2] = hn::MulAdd(sums[i % 2], square, all(terms[i]));
    }
    return hn::MulAdd(sums[1], x, sums[0]);
  }

  // 2/First, 2/(First + 2), ...: the series of 2 atanh.
  template <int First, int Count>
  static constexpr auto k_atanh_terms = [] {
    std::array<double, Count> terms{};
    for (int i = 0; i < Count; ++i) {
      terms[i] = 2.0 / (First + (2 * i));
    }
    return terms;
  }();

  // 1/2!, 1/3!, ...
  static constexpr auto k_exp_terms = [] {
    std::array<double, k_in_pairs ? 12 : 7> terms{};
    double factorial = 1;
    for (size_t i = 0; i < terms.size(); ++i) {
      factorial *= static_cast<double>(i + 2);
      terms[i] = 1 / factorial;
    }
    return terms;
  }();

  // Of a positive normal x = 2^k m, with m between the square roots of 1/2 and 2, as
  // k log 2 + 2 atanh s.
  static HWY_INLINE Pair logarithm(Vector x) {
    const auto least = hn::BitCast(k_words, all(std::numbers::sqrt2 / 2));
    const auto one = hn::BitCast(k_words, all(1));
    const auto biased =
        hn::ShiftRight<k_fraction_bits>(hn::Add(hn::BitCast(k_words, x), hn::Sub(one, least)));
    const Vector m = hn::BitCast(
        k_tag,
        hn::Add(hn::Sub(hn::BitCast(k_words, x), hn::ShiftLeft<k_fraction_bits>(biased)), one));
    const Vector k = hn::Sub(hn::Or(hn::BitCast(k_tag, biased), all(0x1p52)), all(0x1p52 + k_bias));

    const Vector above = hn::Sub(m, all(1));
    const Pair below = exact_sum(all(2), above);
    const Vector reciprocal = hn::Div(all(1), below.high);
    const Vector s = hn::Mul(above, reciprocal);
    const Pair whole = exact_product(k, all(std::numbers::ln2));
    const Pair square = exact_product(s, s);
    if constexpr (!k_in_pairs) {
      return {hn::MulAdd(s, series(square.high, k_atanh_terms<1, 7>), whole.high), all(0)};
    }

    // Only the series' first two terms are large enough to need pairs.
    const Vector s_low =
        hn::Mul(hn::NegMulAdd(s, below.low, hn::NegMulAdd(s, below.high, above)), reciprocal);
    const Pair cube = exact_product(square.high, s);
    const Pair second = exact_product(cube.high, all(2.0 / 3));
    const Pair with_first = exact_sum(whole.high, hn::Add(s, s));
    const Pair with_second = exact_sum(with_first.high, second.high);
    Vector low = hn::Add(hn::Add(whole.low, second.low), hn::Add(with_first.low, with_second.low));
    low = hn::MulAdd(k, all(k_ln2_low), low);
    low = hn::MulAdd(s_low, polynomial(square.high, std::array{2.0, 2.0, 2.0}), low);
    low = hn::MulAdd(hn::MulAdd(square.low, s, cube.low), all(2.0 / 3), low);
    low = hn::MulAdd(cube.high, all(k_two_thirds_low), low);
    low =
        hn::MulAdd(hn::Mul(cube.high, square.high), series(square.high, k_atanh_terms<5, 10>), low);
    return exact_sum(with_second.high, low);
  }

  // Of z = k log 2 + r, within k_exp_range of 0, as 2^k exp r.
  static HWY_INLINE Vector exponential(Pair z) {
    // The sum's lowest bits are then the biased exponent of 2^k.
    const Vector shifter = all(0x1.8p52 + k_bias);
    const Vector shifted = hn::MulAdd(z.high, all(std::numbers::log2e), shifter);
    const Vector scale =
        hn::BitCast(k_tag, hn::ShiftLeft<k_fraction_bits>(hn::BitCast(k_words, shifted)));
    const Vector k = hn::Sub(shifted, shifter);
    const Vector r = hn::NegMulAdd(k, all(std::numbers::ln2), z.high);
    const Pair head = exact_sum(all(1), r);
    Vector tail = hn::Mul(hn::Mul(r, r), series(r, k_exp_terms));
    if constexpr (k_in_pairs) {
      const Vector r_low = hn::NegMulAdd(k, all(k_ln2_low), z.low);
      tail = hn::Add(tail, hn::MulAdd(r_low, hn::Add(head.high, tail), head.low));
    }
    return hn::Mul(hn::Add(head.high, tail), scale);
  }

  // y log |x|
  static HWY_INLINE Pair exponent_of(Vector x, Vector y) {
    const Pair log = logarithm(hn::Abs(x));
    const Pair z = exact_product(y, log.high);
    return {z.high, hn::MulAdd(y, log.low, z.low)};
  }

  // Gives `power`, which is exp z, its sign, and says where it can be trusted.
  static HWY_INLINE Attempt checked(Vector x, Vector y, Vector z, Vector power) {
    const Mask is_zero = hn::Eq(x, all(0));
    const Vector magnitude = hn::IfThenZeroElse(is_zero, power);

    const Vector half = hn::Mul(y, all(0.5));
    const Mask is_whole = hn::Eq(y, hn::Floor(y));
    const Mask is_odd = hn::AndNot(hn::Eq(half, hn::Floor(half)), is_whole);
    const Mask is_real = hn::Or(is_whole, hn::Gt(x, all(0)));
    const Mask is_in_range = hn::And(is_positive_normal(hn::Abs(x)), within(z, k_exp_range));
    const Mask is_trusted =
        hn::Or(hn::And(is_real, is_in_range), hn::And(is_zero, hn::Gt(y, all(0))));
    return {hn::IfThenElse(is_odd, hn::CopySign(magnitude, x), magnitude), is_trusted};
  }
};

}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
