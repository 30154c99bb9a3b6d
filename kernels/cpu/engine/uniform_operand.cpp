#include "kernels/cpu/engine/uniform_operand.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/common/op_dispatch.hpp"
#include "kernels/cpu/engine/highway_targets.hpp"
#include "kernels/cpu/engine/tuning.hpp"
#include "kernels/scalar/bitwise.hpp"
#include "kernels/scalar/compare.hpp"
#include "kernels/scalar/transcendental.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/engine/uniform_operand.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// The loops are plain, for the compiler to vectorise for each target.
HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

using namespace engine_tuning;

using scalar::Bits;
using scalar::k_bit_count;

template <class T, class Function>
HWY_INLINE void map(T* out, const T* x, int64_t count, const Function& function) {
  const Function local = function;  // stores cannot change a copy's captures
  WEFT_INDEPENDENT_ITERATIONS
#pragma GCC unroll 2
  for (int64_t i = 0; i < count; ++i) {
    out[i] = static_cast<T>(local(x[i]));
  }
}

// The mask changes nothing, but shows the compiler that narrow words need not be widened.
template <class T>
HWY_INLINE T shifted_right(T x, int bits) {
  return static_cast<T>(x >> (bits & (k_bit_count<T> - 1)));
}

// Divides unsigned words by multiplying, as in Granlund and Montgomery's "Division by invariant
// integers using multiplication". The divisor is 2 or more. The factor needs one bit more than the
// dividend has; if that is a whole word, its top bit is made up for by an addition.
template <class Word, bool IsWholeWord>
class Divider {
 public:
  explicit Divider(Word divisor)
      : shift_(static_cast<int>(std::bit_width(static_cast<Word>(divisor - 1))) - 1),
        factor_(factor_for(divisor, shift_)) {}

  Word operator()(Word x) const {
    auto high = static_cast<Word>((Wide{x} * factor_) >> k_bit_count<Word>);
    if constexpr (IsWholeWord) {
      high += static_cast<Word>(x - high) >> 1U;
    }
    return shifted_right(high, shift_);
  }

 private:
  using Wide = std::conditional_t<sizeof(Word) == 2, uint32_t,
                                  std::conditional_t<sizeof(Word) == 4, uint64_t, __uint128_t>>;

  // Inlined, it would lead the compiler to multiply by a wide factor.
  static HWY_NOINLINE Word factor_for(Word divisor, int shift) {
    const Wide scale = IsWholeWord ? (Wide{2} << shift) - divisor : Wide{1} << shift;
    return static_cast<Word>(((scale << k_bit_count<Word>)+divisor - 1) / divisor);
  }

  int shift_;
  Word factor_;
};

// For bytes, a factor with eight bits to spare needs no shift.
template <bool IsWholeWord>
class Divider<uint8_t, IsWholeWord> {
 public:
  HWY_NOINLINE explicit Divider(uint8_t divisor)
      : factor_(static_cast<uint16_t>((0xffff / divisor) + 1)) {}

  uint8_t operator()(uint8_t x) const {
    return static_cast<uint8_t>(static_cast<uint16_t>((uint32_t{x} * factor_) >> 16U));
  }

 private:
  uint16_t factor_;
};

// For a negative x, floor(x / d) is ~(~x / d). A negative divisor negates both.
template <class T>
HWY_NOINLINE void floor_divide(T* out, const T* x, T divisor, int64_t count) {
  using Word = Bits<T>;
  const auto magnitude = static_cast<Word>(scalar::abs(divisor));
  if (magnitude <= 1) {
    return map(out, x, count, [=](T value) HWY_ATTR { return scalar::multiply(value, divisor); });
  }
  const Divider<Word, !scalar::Signed<T>> divide(magnitude);
  if constexpr (!scalar::Signed<T>) {
    map(out, x, count, divide);
  } else if (divisor > 0) {
    map(out, x, count, [=](T value) HWY_ATTR {
      const T flips = value < 0 ? -1 : 0;
      return divide(value ^ flips) ^ flips;
    });
  } else {
    map(out, x, count, [=](T value) HWY_ATTR {
      const T flips = value > 0 ? -1 : 0;
      return divide(scalar::negative(value) ^ flips) ^ flips;
    });
  }
}

// For work in several passes, whose output may be its input.
template <class T>
constexpr int64_t k_batch = k_uniform_batch_bytes / sizeof(T);

template <class T>
void remainder(T* out, const T* x, T divisor, int64_t count) {
  if (divisor == 0) {
    std::fill_n(out, count, 0);
    return;
  }
  std::array<T, k_batch<T>> quotients;  // NOLINT(*-member-init): written before it is read
  for (int64_t first = 0; first < count; first += k_batch<T>) {
    const int64_t size = std::min(k_batch<T>, count - first);
    floor_divide(quotients.data(), x + first, divisor, size);
    WEFT_INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < size; ++i) {
      out[first + i] = scalar::subtract(x[first + i], scalar::multiply(quotients[i], divisor));
    }
  }
}

template <class T>
void shift_right(T* out, const T* x, T bits, int64_t count) {
  if (scalar::shifts_all_out(bits) && !scalar::Signed<T>) {
    std::fill_n(out, count, 0);
    return;
  }
  const int moved = scalar::shifts_all_out(bits) ? k_bit_count<T> - 1 : static_cast<int>(bits);
  map(out, x, count, [=](T value) HWY_ATTR { return shifted_right(value, moved); });
}

// One comparison keeps the rules for floats: a NaN fails it and stays, and the sign of the bound
// says who wins a tie of zeros.
template <bool Largest, class T>
void extreme(T* out, const T* x, T bound, int64_t count) {
  if (scalar::isnan(bound)) {
    map(out, x, count, [=](T value) HWY_ATTR { return scalar::isnan(value) ? value : bound; });
  } else if (scalar::Float<T> && bound == 0 && scalar::signbit(bound) != Largest) {
    map(out, x, count, [](T value) HWY_ATTR {
      constexpr T k_zero = Largest ? T(0) : -T(0);
      return (Largest ? value <= 0 : value >= 0) ? k_zero : value;
    });
  } else {
    map(out, x, count, [=](T value) HWY_ATTR {
      return (Largest ? bound > value : bound < value) ? bound : value;
    });
  }
}

template <class Word>
HWY_NOINLINE void multiply(Word* out, const Word* a, const Word* b, int64_t count) {
  WEFT_INDEPENDENT_ITERATIONS
  for (int64_t i = 0; i < count; ++i) {
    out[i] = scalar::multiply(a[i], b[i]);
  }
}

// Exponentiation by squaring, from the exponent's highest bit down.
template <class T>
void raise(T* out, const T* x, T exponent, int64_t count) {
  using Word = Bits<T>;
  if (exponent < 1) {
    for (int64_t i = 0; i < count; ++i) {
      out[i] = exponent == 0 ? 1 : scalar::pow(x[i], exponent);
    }
    return;
  }
  std::array<Word, k_batch<T>> powers;  // NOLINT(*-member-init): written before it is read
  const auto bits = static_cast<Word>(exponent);
  for (int64_t first = 0; first < count; first += k_batch<T>) {
    const int64_t size = std::min(k_batch<T>, count - first);
    const auto* bases = reinterpret_cast<const Word*>(x + first);
    const Word* so_far = bases;
    for (Word bit = std::bit_floor(bits) / 2; bit != 0; bit /= 2) {
      multiply(powers.data(), so_far, so_far, size);
      so_far = powers.data();
      if ((bits & bit) != 0) {
        multiply(powers.data(), so_far, bases, size);
      }
    }
    std::memmove(out + first, so_far, size * sizeof(T));
  }
}

template <class T, void (*Function)(T*, const T*, T, int64_t)>
void on_block(void* out, const void* a, const void* b, int64_t count) {
  Function(static_cast<T*>(out), static_cast<const T*>(a), *static_cast<const T*>(b), count);
}

BlockFunction uniform_of_target(Op op, DType dtype) {
  return visit_dtype(dtype, [&]<class Tag>(Tag) -> BlockFunction {
    using T = typename Tag::Type;
    if constexpr (scalar::Integer<T> || scalar::Float<T>) {
      if (op == Op::maximum || op == Op::minimum) {
        return op == Op::maximum ? on_block<T, extreme<true, T>> : on_block<T, extreme<false, T>>;
      }
    }
    if constexpr (is_integer(Tag::k_dtype)) {
      switch (op) {
        case Op::floor_divide:
          return on_block<T, floor_divide<T>>;
        case Op::remainder:
          return on_block<T, remainder<T>>;
        case Op::bitwise_right_shift:
          return on_block<T, shift_right<T>>;
        case Op::pow:
          return on_block<T, raise<T>>;
        default:
          break;
      }
    }
    return nullptr;
  });
}

template <Op Value, class T, int Side>
void with_scalar(void* out, const void* a, const void* b, int64_t count) {
  using Result = std::conditional_t<gives_bool(Value), uint8_t, T>;
  const T fixed = *static_cast<const T*>(Side == 0 ? a : b);
  const auto* x = static_cast<const T*>(Side == 0 ? b : a);
  WEFT_INDEPENDENT_ITERATIONS
#pragma GCC unroll 2
  for (int64_t i = 0; i < count; ++i) {
    static_cast<Result*>(out)[i] =
        Side == 0 ? OpTag<Value>::apply(fixed, x[i]) : OpTag<Value>::apply(x[i], fixed);
  }
}

template <class T, Op... Values>
BlockFunction with_scalar_among(Op op, int side) {
  BlockFunction found = nullptr;
  const auto consider = [&]<Op Value>(OpTag<Value>) {
    if (op == Value) {
      found = side == 0 ? with_scalar<Value, T, 0> : with_scalar<Value, T, 1>;
    }
  };
  (consider(OpTag<Values>()), ...);
  return found;
}

BlockFunction scalar_of_target(Op op, DType dtype, int side) {
  return visit_dtype(dtype, [&]<class Tag>(Tag) -> BlockFunction {
    using T = typename Tag::Type;
    using enum Op;
    if constexpr (scalar::Float<T>) {
      if (op == divide) {
        return with_scalar_among<T, divide>(op, side);
      }
    }
    if constexpr (scalar::Float<T> || (scalar::Signed<T> && sizeof(T) >= sizeof(int32_t))) {
      return with_scalar_among<T, add, subtract, Op::multiply, equal, not_equal, less, less_equal,
                               greater, greater_equal>(op, side);
    }
    return nullptr;
  });
}

}  // namespace
}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::impl::cpu {

HWY_EXPORT(uniform_of_target);
HWY_EXPORT(scalar_of_target);

BlockFunction find_scalar_function(Op op, DType dtype, int side) {
  return HWY_DYNAMIC_DISPATCH(scalar_of_target)(op, dtype, side);
}

BlockFunction find_uniform_function(Op op, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(uniform_of_target)(op, dtype);
}

}  // namespace weft::impl::cpu
#endif
