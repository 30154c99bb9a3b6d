// Processors divide vectors of floats only. Where the float holds both integers with a bit to
// spare, rounding cannot carry a quotient to the next whole number, so its floor is exact.

#include "kernels/cpu/engine/integer_division.hpp"

#include <cmath>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/engine/highway_targets.hpp"
#include "kernels/scalar/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/engine/integer_division.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// The loops are plain, for the compiler to vectorise for each target.
HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SCALAR

BlockFunction division_of_target(Op /*op*/, DType /*dtype*/) {
  return nullptr;
}

#else

using scalar::bit_cast;
using scalar::Bits;

template <class T>
using Real = std::conditional_t<sizeof(T) <= 2, float, double>;

// Added to a whole number, it leaves that in the lowest bits. Not every instruction set has the
// conversions that this stands for.
template <class T>
constexpr Real<T> k_shifter = sizeof(T) <= 2 ? 0x1.8p23 : 0x1.8p52;

template <class T>
Real<T> to_real(T x) {
  return bit_cast<Real<T> >(bit_cast<Bits<Real<T> > >(k_shifter<T>) + x) - k_shifter<T>;
}

template <class T>
T from_real(Real<T> whole) {
  return static_cast<T>(bit_cast<Bits<Real<T> > >(whole + k_shifter<T>) -
                        bit_cast<Bits<Real<T> > >(k_shifter<T>));
}

template <class T>
bool all_fit(const T* values, int64_t count) {
  constexpr uint64_t k_bound = uint64_t{1} << 50U;
  uint64_t bits = 0;
  for (int64_t i = 0; i < count; ++i) {
    bits |= static_cast<uint64_t>(values[i]) + (scalar::Signed<T> ? k_bound : 0);
  }
  return bits < 2 * k_bound;
}

template <class T, bool IsRemainder>
void divide_block(void* out, const void* a, const void* b, int64_t count) {
  auto* results = static_cast<T*>(out);
  const auto* dividends = static_cast<const T*>(a);
  const auto* divisors = static_cast<const T*>(b);
  if (sizeof(T) == sizeof(double) && !(all_fit(dividends, count) && all_fit(divisors, count))) {
    for (int64_t i = 0; i < count; ++i) {
      results[i] = IsRemainder ? scalar::remainder(dividends[i], divisors[i])
                               : scalar::floor_divide(dividends[i], divisors[i]);
    }
    return;
  }
  WEFT_INDEPENDENT_ITERATIONS
  for (int64_t i = 0; i < count; ++i) {
    const Real<T> dividend = to_real(dividends[i]);
    const Real<T> divisor = to_real(divisors[i]);
    const Real<T> quotient = std::floor(dividend / divisor);
    const Real<T> result = IsRemainder ? dividend - (quotient * divisor) : quotient;
    results[i] = from_real<T>(divisor == 0 ? 0 : result);
  }
}

BlockFunction division_of_target(Op op, DType dtype) {
  return visit_dtype(dtype, [&]<class Tag>(Tag) -> BlockFunction {
    if constexpr (is_integer(Tag::k_dtype)) {
      using T = typename Tag::Type;
      return op == Op::remainder ? divide_block<T, true> : divide_block<T, false>;
    } else {
      return nullptr;
    }
  });
}

#endif

}  // namespace
}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::impl::cpu {

HWY_EXPORT(division_of_target);

BlockFunction find_integer_division(Op op, DType dtype) {
  const bool divides = op == Op::floor_divide || op == Op::remainder;
  return divides ? HWY_DYNAMIC_DISPATCH(division_of_target)(op, dtype) : nullptr;
}

}  // namespace weft::impl::cpu
#endif
