#include "kernels/cpu/engine/vector_math.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include "kernels/common/op_dispatch.hpp"
#include "kernels/cpu/engine/highway_targets.hpp"
#include "kernels/cpu/engine/integer_division.hpp"
#include "kernels/cpu/engine/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/engine/vector_math.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "kernels/cpu/engine/vector_domains.hpp"
#include "kernels/cpu/engine/vector_powers.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

using namespace engine_tuning;

// Emulated vectors are slower than the scalar functions, and the forms' bounds need a fused
// multiply-add.
#if HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SCALAR || !HWY_NATIVE_FMA

BlockFunction math_of_target(Op /*op*/, DType /*dtype*/) {
  return nullptr;
}

BlockFunction cast_of_target(DType /*from*/, DType /*to*/) {
  return nullptr;
}

#else

template <class T>
constexpr int64_t k_lanes = hn::MaxLanes(hn::ScalableTag<T>());

// Lets `Whole`, which takes multiples of `Lanes` elements, take any number. The last few go through
// the same code as the others, in buffers.
template <class To, class From, int Arity, int64_t Lanes, auto Whole>
void with_tail(void* out, const void* a, const void* b, int64_t count) {
  auto* results = static_cast<To*>(out);
  const auto* first = static_cast<const From*>(a);
  const auto* second = static_cast<const From*>(Arity == 2 ? b : a);
  const int64_t rest = count % Lanes;
  const int64_t whole = count - rest;
  Whole(results, first, second, whole);
  if (rest == 0) {
    return;
  }
  std::array<From, Lanes> last_first;
  std::array<From, Lanes> last_second;
  std::array<To, Lanes> last_results;
  for (int64_t lane = 0; lane < Lanes; ++lane) {
    last_first[lane] = first[std::min(whole + lane, count - 1)];
    last_second[lane] = second[std::min(whole + lane, count - 1)];
  }
  Whole(last_results.data(), last_first.data(), last_second.data(), Lanes);
  std::copy_n(last_results.begin(), rest, results + whole);
}

// Elements of T, computed in lanes of Work.
template <Op Value, class T, class Work>
struct Loop {
  using Forms = VectorForms<Work>;
  static constexpr hn::Rebind<T, typename Forms::Tag> k_stored{};

  static HWY_INLINE auto load(const T* from) {
    if constexpr (sizeof(T) == sizeof(Work)) {
      return hn::LoadU(k_stored, from);
    } else {
      return hn::PromoteTo(Forms::k_tag, hn::LoadU(k_stored, from));
    }
  }

  static HWY_INLINE void store(typename Forms::Vector value, T* to) {
    if constexpr (sizeof(T) == sizeof(Work)) {
      hn::StoreU(value, k_stored, to);
    } else {
      hn::StoreU(hn::DemoteTo(k_stored, value), k_stored, to);
    }
  }

  static HWY_INLINE auto attempt(const T* a, [[maybe_unused]] const T* b) {
    if constexpr (info(Value).arity == 2) {
      return Forms::compute(Form<Value>(), load(a), load(b));
    } else {
      return Forms::compute(Form<Value>(), load(a));
    }
  }

  // Stores the trusted lanes of `value`, and the scalar function's results for the others.
  static HWY_NOINLINE void store_with_fallback(typename Forms::Vector value,
                                               typename Forms::Mask trusted, T* out, const T* a,
                                               const T* b) {
    const auto is_nan = gives_nan<Value>(Forms::k_tag, load(a), load(b));
    std::array<T, k_lanes<Work> > values;  // `out` may be an operand
    store(hn::IfThenElse(is_nan, Forms::all(Forms::Limits::quiet_NaN()), value), values.data());
    uint64_t untrusted = 0;
    hn::StoreMaskBits(Forms::k_tag, hn::Not(hn::Or(trusted, is_nan)),
                      reinterpret_cast<uint8_t*>(&untrusted));
    for (; untrusted != 0; untrusted &= untrusted - 1) {
      const int lane = std::countr_zero(untrusted);
      values[lane] = OpTag<Value>::apply(a[lane], b[lane]);
    }
    std::ranges::copy(values, out);
  }

  static HWY_INLINE void store_checked(typename Forms::Attempt result, T* out, const T* a,
                                       const T* b) {
    if (HWY_LIKELY(hn::AllTrue(Forms::k_tag, result.trusted))) {
      store(result.value, out);
    } else {
      store_with_fallback(result.value, result.trusted, out, a, b);
    }
  }

  static HWY_NOINLINE void run(T* out, const T* a, const T* b, int64_t count) {
    for (int64_t i = 0; i < count; i += k_lanes<Work>) {
      store_checked(attempt(a + i, b + i), out + i, a + i, b + i);
    }
  }
};

// The commonest powers are one correctly rounded operation each.
template <class T>
bool is_common_exponent(T y) {
  return (y == 2) | (y == -1) | (y == T(0.5)) | (y == 1) | (y == 0);
}

template <class T>
HWY_NOINLINE void raise_to_common(T* out, const T* x, T y, int64_t count) {
  if (y == 2) {
    std::transform(x, x + count, out, [](T base) { return base * base; });
  } else if (y == 1) {
    std::memmove(out, x, count * sizeof(T));
  } else if (y == 0) {
    std::fill_n(out, count, 1);
  } else if (y == -1) {
    std::transform(x, x + count, out, [](T base) { return 1 / base; });
  } else {
    // Unlike a square root, the power is not negative at -0.0, nor NaN at minus infinity.
    std::transform(x, x + count, out, [](T base) {
      return scalar::abs(scalar::sqrt(base == scalar::lowest<T>() ? -base : base));
    });
  }
}

// Loop fission: the logarithms of a batch, then its exponentials, then its checks.
template <class T>
struct PowerLoop : Loop<Op::pow, T, double> {
  using Base = Loop<Op::pow, T, double>;
  using Forms = PowerForms<T>;

  static HWY_INLINE void raise(T* out, const T* x, const T* y, int64_t count) {
    std::array<double, k_power_batch> high;
    std::array<double, k_power_batch> low;
    std::array<double, k_power_batch> powers;
    for (int64_t i = 0; i < count; i += k_lanes<double>) {
      const auto z = Forms::exponent_of(Base::load(x + i), Base::load(y + i));
      hn::StoreU(z.high, Forms::k_tag, &high[i]);
      hn::StoreU(z.low, Forms::k_tag, &low[i]);
    }
    for (int64_t i = 0; i < count; i += k_lanes<double>) {
      const auto power =
          Forms::exponential({hn::LoadU(Forms::k_tag, &high[i]), hn::LoadU(Forms::k_tag, &low[i])});
      hn::StoreU(power, Forms::k_tag, &powers[i]);
    }
    for (int64_t i = 0; i < count; i += k_lanes<double>) {
      Base::store_checked(
          Forms::checked(Base::load(x + i), Base::load(y + i), hn::LoadU(Forms::k_tag, &high[i]),
                         hn::LoadU(Forms::k_tag, &powers[i])),
          out + i, x + i, y + i);
    }
  }

  static HWY_NOINLINE void run(T* out, const T* x, const T* y, int64_t count) {
    if (count > 0 && is_common_exponent(y[0]) &&
        std::memcmp(y, y + 1, (count - 1) * sizeof(T)) == 0) {
      return raise_to_common(out, x, y[0], count);
    }
    for (; count > 0;
         count -= k_power_batch, out += k_power_batch, x += k_power_batch, y += k_power_batch) {
      const int64_t size = std::min(count, k_power_batch);
      int common = 0;
      for (int64_t i = 0; i < size; ++i) {
        common += is_common_exponent(y[i]) ? 1 : 0;
      }
      std::array<T, k_power_batch> results;  // `out` may be an operand, which is needed below
      raise(common == 0 ? out : results.data(), x, y, size);
      for (int64_t i = 0; common > 0 && i < size; ++i) {
        if (is_common_exponent(y[i])) {
          raise_to_common(&results[i], x + i, y[i], 1);
        }
        out[i] = results[i];
      }
    }
  }
};

template <class T>
constexpr BlockFunction k_power_function = with_tail<T, T, 2, k_lanes<double>, PowerLoop<T>::run>;

template <Op Value, class T, class Work = T>
constexpr BlockFunction k_block_function =
    with_tail<T, T, info(Value).arity, k_lanes<Work>, Loop<Value, T, Work>::run>;

struct Entry {
  Op op;
  BlockFunction float32;
  BlockFunction float64;
};

template <Op Value>
constexpr Entry k_both{Value, k_block_function<Value, float>, k_block_function<Value, double>};

// For a form that is accurate enough only if it has bits to spare.
template <Op Value>
constexpr Entry k_float32_in_doubles{Value, k_block_function<Value, float, double>, nullptr};

constexpr std::array k_entries{
    k_both<Op::ceil>,
    k_both<Op::floor>,
    k_both<Op::trunc>,
    k_both<Op::round>,
    k_both<Op::remainder>,
    k_both<Op::floor_divide>,
    k_both<Op::exp>,
    k_both<Op::exp2>,
    k_both<Op::expm1>,
    k_both<Op::cbrt>,
    k_both<Op::hypot>,
    k_both<Op::log>,
    k_both<Op::log2>,
    k_both<Op::log10>,
    k_both<Op::log1p>,
    k_both<Op::sin>,
    k_both<Op::cos>,
    k_both<Op::asin>,
    k_both<Op::acos>,
    k_both<Op::atan>,
    k_both<Op::atan2>,
    k_both<Op::sinh>,
    k_both<Op::cosh>,
    k_both<Op::tanh>,
    k_both<Op::asinh>,
    k_both<Op::acosh>,
    k_both<Op::atanh>,
    k_float32_in_doubles<Op::tan>,
    k_float32_in_doubles<Op::logaddexp>,
    Entry{Op::pow, k_power_function<float>, k_power_function<double>},
    Entry{Op::erf, k_block_function<Op::erf, float>, nullptr},
};

BlockFunction math_of_target(Op op, DType dtype) {
  const auto* entry = std::ranges::find(k_entries, op, &Entry::op);
  if (entry == k_entries.end() || (dtype != DType::float32 && dtype != DType::float64)) {
    return nullptr;
  }
  return dtype == DType::float32 ? entry->float32 : entry->float64;
}

// Elsewhere Highway may emulate the conversion, and then truncates.
#if HWY_ARCH_X86 && !defined(HWY_DISABLE_F16C)

constexpr hn::ScalableTag<float> k_floats;
constexpr hn::Rebind<hwy::float16_t, hn::ScalableTag<float> > k_halves;

void widen(float* out, const hwy::float16_t* x, const hwy::float16_t* /*unused*/, int64_t count) {
  for (int64_t i = 0; i < count; i += k_lanes<float>) {
    hn::StoreU(hn::PromoteTo(k_floats, hn::LoadU(k_halves, x + i)), k_floats, out + i);
  }
}

void narrow(hwy::float16_t* out, const float* x, const float* /*unused*/, int64_t count) {
  for (int64_t i = 0; i < count; i += k_lanes<float>) {
    hn::StoreU(hn::DemoteTo(k_halves, hn::LoadU(k_floats, x + i)), k_halves, out + i);
  }
}

BlockFunction cast_of_target(DType from, DType to) {
  if (from == DType::float16 && to == DType::float32) {
    return with_tail<float, hwy::float16_t, 1, k_lanes<float>, widen>;
  }
  if (from == DType::float32 && to == DType::float16) {
    return with_tail<hwy::float16_t, float, 1, k_lanes<float>, narrow>;
  }
  return nullptr;
}

#else

BlockFunction cast_of_target(DType /*from*/, DType /*to*/) {
  return nullptr;
}

#endif
#endif

}  // namespace
}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::impl::cpu {

HWY_EXPORT(math_of_target);
HWY_EXPORT(cast_of_target);

BlockFunction find_vector_math(Op op, DType dtype) {
  return is_float(dtype) ? HWY_DYNAMIC_DISPATCH(math_of_target)(op, dtype)
                         : find_integer_division(op, dtype);
}

BlockFunction find_vector_cast(DType from, DType to) {
  return HWY_DYNAMIC_DISPATCH(cast_of_target)(from, to);
}

}  // namespace weft::impl::cpu
#endif
