// Sums of floats into slots, in any order, that overflow only if their result does.
//
// A finite value is *large* from somewhat less than half an ulp of the largest number, divided by
// the count of values. All the others together cannot overflow even that number, and are added as
// usual, with 0 for each large one. Those are added afterwards: exactly, in a long accumulator of
// fixed point. Its limbs have room for all carries, so their additions commute.
#pragma once

#include "kernels/scalar/combine.hpp"
#include "kernels/scalar/scaled.hpp"

namespace weft::impl {

// How the partial sums of a task are kept in range.
enum class RangeGuard : uint8_t {
  none,       // its values are too narrow to overflow them
  set_aside,  // as above
  // The elements have far less range than the sums, and could not hold what the large values are to
  // cancel. Nor can they hold what underflows, so all values are simply scaled down.
  scale,
};

namespace scalar {

// A power of two, which changes no rounding.
template <Float T>
WEFT_HOST_DEVICE T scaled_down(T value) {
  return value * T(0x1p-40);
}

// As combine_total(), for a sum of values that were scaled down.
template <class Element, Float Total>
WEFT_HOST_DEVICE Element add_scaled_total(Element element, Total total) {
  return cast<Element>((scaled_down(cast<Total>(element)) + total) * Total(0x1p40));
}

template <Float T>
WEFT_HOST_DEVICE bool is_large(T value, T least_large) {
  return abs(value) >= least_large && isfinite(value);
}

// A sum in double that adds terms which do not overlap, from the highest down, and rounds once. It
// is the last step of Shewchuk's summation.
class DescendingSum {
 public:
  [[nodiscard]] WEFT_HOST_DEVICE bool is_zero() const { return sum_ == 0; }
  [[nodiscard]] WEFT_HOST_DEVICE bool is_exact() const { return error_ == 0; }

  WEFT_HOST_DEVICE void add(double term) {
    if (is_exact()) {
      const double next = sum_ + term;
      error_ = term - (next - sum_);
      sum_ = next;
    } else if (below_ == 0) {
      below_ = term;
    }
  }

  // The terms below the error can only break a tie.
  [[nodiscard]] WEFT_HOST_DEVICE double nearest() const {
    const bool is_further = below_ != 0 && (below_ < 0) == (error_ < 0);
    return is_further ? sum_ + (error_ * (1 + 0x1p-52)) : sum_;
  }

  // Rounded to odd, so that a cast to a narrower float is the only rounding.
  [[nodiscard]] WEFT_HOST_DEVICE double odd() const {
    const auto bits = bit_cast<uint64_t>(sum_);
    const uint64_t toward_zero = (error_ < 0) == (sum_ < 0) ? bits : bits - 1;
    return is_exact() ? sum_ : bit_cast<double>(toward_zero | 1U);
  }

 private:
  double sum_ = 0;
  double error_ = 0;  // of the first addition that was inexact
  double below_ = 0;  // the first term after that, other than 0
};

// The format of the accumulators. Each has `limb_count` limbs, the highest first, which start as 0.
struct LongAccumulator {
  double least_large;
  int64_t top_exponent;  // of a 1 in the first limb
  int64_t digit_bits;    // from one limb to the next
  int64_t limb_count;

  // Calls add(number of a limb, digit) for a finite value. It returns what is below the last limb,
  // which for a large value is 0.
  template <class Add>
  WEFT_HOST_DEVICE double split(double value, const Add& add) const {
    for (int64_t i = 0; i < limb_count; ++i) {
      const auto digit = static_cast<int64_t>(value * power_of_two<double>(-exponent_of(i)));
      if (digit != 0) {
        add(i, digit);
        value -= static_cast<double>(digit) * power_of_two<double>(exponent_of(i));
      }
    }
    return value;
  }

  // Adds an accumulator to its element, and clears it. An element that got no large value may be in
  // a gap of a view, and is not touched.
  template <class Element>
  WEFT_HOST_DEVICE void empty_into(Element& element, int64_t* limbs) const {
    bool is_used = false;
    for (int64_t i = 0; i < limb_count; ++i) {
      is_used |= limbs[i] != 0;
    }
    if (!is_used) {
      return;
    }
    if (isfinite(cast<double>(element))) {
      element = rounded_sum(element, limbs);
    }
    for (int64_t i = 0; i < limb_count; ++i) {
      limbs[i] = 0;
    }
  }

 private:
  [[nodiscard]] WEFT_HOST_DEVICE int64_t exponent_of(int64_t limb) const {
    return top_exponent - (limb * digit_bits);
  }

  template <class Element>
  WEFT_HOST_DEVICE Element rounded_sum(Element element, int64_t* limbs) const {
    const double rest =
        split(cast<double>(element), [limbs](int64_t i, int64_t digit) { limbs[i] += digit; });
    const int64_t base = int64_t{1} << digit_bits;
    for (int64_t i = limb_count - 1; i > 0; --i) {
      limbs[i - 1] += limbs[i] >> digit_bits;
      limbs[i] &= base - 1;
    }
    // The terms are scaled down, since the first may be out of range.
    constexpr int k_headroom = 64;
    DescendingSum sum;
    for (int64_t i = 0; i < limb_count; ++i) {
      sum.add(static_cast<double>(limbs[i]) * power_of_two<double>(exponent_of(i) - k_headroom));
    }
    if (sum.is_zero()) {
      return cast<Element>(rest);
    }
    // Once the sum is inexact only the sign counts, which must not underflow.
    sum.add(sum.is_exact() ? rest * power_of_two<double>(-k_headroom) : rest);
    return cast<Element>((is_same<Element, double> ? sum.nearest() : sum.odd()) *
                         power_of_two<double>(k_headroom));
  }
};

}  // namespace scalar
}  // namespace weft::impl
