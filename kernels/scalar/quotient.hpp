// Integer division that rounds down.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl::scalar {

// A GPU has no divider. It multiplies by a reciprocal that is a little too small, and corrects the
// product (Barrett's reduction). With no branches, elements that share a divisor share its
// reciprocal, which they do not in the compiler's own division.
#ifdef __CUDA_ARCH__

WEFT_HOST_DEVICE uint32_t unsigned_quotient(uint32_t dividend, uint32_t divisor) {
  const uint32_t estimate = __umulhi(dividend, ~uint32_t{0} / divisor);
  return estimate + (dividend - (estimate * divisor) >= divisor ? 1 : 0);
}

WEFT_HOST_DEVICE uint64_t unsigned_quotient(uint64_t dividend, uint64_t divisor) {
  // One Newton step gives 43 bits, so two products leave less than three divisors.
  const double seed = __fdividef(1, static_cast<float>(divisor));
  const double refined = ::fma(::fma(-seed, static_cast<double>(divisor), 1.0), seed, seed);
  const auto reciprocal = static_cast<uint64_t>(refined * (0x1p64 - 0x1p24));
  uint64_t quotient = __umul64hi(dividend, reciprocal);
  quotient += __umul64hi(dividend - (quotient * divisor), reciprocal);
  const uint64_t rest = dividend - (quotient * divisor);
  return quotient + (rest >= divisor ? 1 : 0) + (rest / 2 >= divisor ? 1 : 0);
}

#else

template <Integer T>
WEFT_HOST_DEVICE T unsigned_quotient(T dividend, T divisor) {
  return dividend / divisor;
}

#endif

// It wraps for the lowest value over -1, and is 0 for a divisor of 0.
template <Integer T>
WEFT_HOST_DEVICE T floored_quotient(T a, T b) {
  using Word = Wrapping<T>;
  const bool turns = Signed<T> && b < 0;
  const Word dividend = turns ? -static_cast<Word>(a) : static_cast<Word>(a);
  const Word divisor = turns ? -static_cast<Word>(b) : static_cast<Word>(b);
  // A negative n over a positive d is ~(~n / d).
  const Word flip = Signed<T> && (turns ? a > 0 : a < 0) ? ~Word{0} : 0;
  const Word kept = b != 0 ? ~Word{0} : 0;
  return static_cast<T>((unsigned_quotient(dividend ^ flip, divisor | ~kept) ^ flip) & kept);
}

}  // namespace weft::impl::scalar
