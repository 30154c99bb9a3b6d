// The op table, from which both backends and the formulas take their ops. CONTRIBUTING.md says what
// else a new row needs.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "kernels/common/dtype.hpp"

// ROW(name, arity, dtype rule), in the order of the ABI's numbers.
#define WEFT_OP_TABLE(ROW)           \
  ROW(add, 2, promoted)              \
  ROW(subtract, 2, numeric)          \
  ROW(multiply, 2, promoted)         \
  ROW(divide, 2, division)           \
  ROW(floor_divide, 2, bool_as_int8) \
  ROW(remainder, 2, bool_as_int8)    \
  ROW(pow, 2, bool_as_int8)          \
  ROW(maximum, 2, promoted)          \
  ROW(minimum, 2, promoted)          \
  ROW(fmax, 2, promoted)             \
  ROW(fmin, 2, promoted)             \
  ROW(atan2, 2, floating)            \
  ROW(hypot, 2, floating)            \
  ROW(logaddexp, 2, floating)        \
  ROW(copysign, 2, floating)         \
  ROW(nextafter, 2, floating)        \
  ROW(equal, 2, comparison)          \
  ROW(not_equal, 2, comparison)      \
  ROW(less, 2, comparison)           \
  ROW(less_equal, 2, comparison)     \
  ROW(greater, 2, comparison)        \
  ROW(greater_equal, 2, comparison)  \
  ROW(logical_and, 2, logical)       \
  ROW(logical_or, 2, logical)        \
  ROW(logical_xor, 2, logical)       \
  ROW(bitwise_and, 2, bitwise)       \
  ROW(bitwise_or, 2, bitwise)        \
  ROW(bitwise_xor, 2, bitwise)       \
  ROW(bitwise_left_shift, 2, shift)  \
  ROW(bitwise_right_shift, 2, shift) \
  ROW(negative, 1, numeric)          \
  ROW(positive, 1, numeric)          \
  ROW(abs, 1, promoted)              \
  ROW(sign, 1, numeric)              \
  ROW(square, 1, bool_as_int8)       \
  ROW(reciprocal, 1, bool_as_int8)   \
  ROW(conj, 1, bool_as_int8)         \
  ROW(real, 1, promoted)             \
  ROW(imag, 1, promoted)             \
  ROW(ceil, 1, promoted)             \
  ROW(floor, 1, promoted)            \
  ROW(trunc, 1, promoted)            \
  ROW(round, 1, bool_as_float16)     \
  ROW(sqrt, 1, floating)             \
  ROW(rsqrt, 1, floating)            \
  ROW(cbrt, 1, floating)             \
  ROW(exp, 1, floating)              \
  ROW(exp2, 1, floating)             \
  ROW(expm1, 1, floating)            \
  ROW(log, 1, floating)              \
  ROW(log2, 1, floating)             \
  ROW(log10, 1, floating)            \
  ROW(log1p, 1, floating)            \
  ROW(sin, 1, floating)              \
  ROW(cos, 1, floating)              \
  ROW(tan, 1, floating)              \
  ROW(asin, 1, floating)             \
  ROW(acos, 1, floating)             \
  ROW(atan, 1, floating)             \
  ROW(sinh, 1, floating)             \
  ROW(cosh, 1, floating)             \
  ROW(tanh, 1, floating)             \
  ROW(asinh, 1, floating)            \
  ROW(acosh, 1, floating)            \
  ROW(atanh, 1, floating)            \
  ROW(erf, 1, floating)              \
  ROW(isfinite, 1, classification)   \
  ROW(isinf, 1, classification)      \
  ROW(isnan, 1, classification)      \
  ROW(signbit, 1, classification)    \
  ROW(logical_not, 1, logical)       \
  ROW(bitwise_invert, 1, bitwise)

namespace weft::impl {

// How an op's operand dtypes decide the dtype that it computes in, which is also its result's
// unless the rule says bool.
enum class DTypeRule : uint8_t {
  promoted,         // the promoted dtype, whatever it is
  numeric,          // the same, but bool is refused
  bool_as_int8,     // the same, but bool becomes int8
  bool_as_float16,  // the same, but bool becomes float16
  division,         // the promoted dtype if it is a float, else float64
  floating,         // the smallest float that holds every operand
  classification,   // as floating; gives bool
  comparison,       // the promoted dtype, but exact for all integers; gives bool
  logical,          // bool
  bitwise,          // the promoted dtype; floats are refused
  shift,            // the same, but bool becomes int8
};

#define WEFT_OP_ENUMERATOR(name, arity, rule) name,
enum class Op : uint8_t { none, WEFT_OP_TABLE(WEFT_OP_ENUMERATOR) };
#undef WEFT_OP_ENUMERATOR

struct OpInfo {
  const char* name;
  int arity;
  DTypeRule rule;
};

#define WEFT_OP_INFO(name, arity, rule) OpInfo{#name, arity, DTypeRule::rule},
inline constexpr std::array k_ops{WEFT_OP_TABLE(WEFT_OP_INFO)};
#undef WEFT_OP_INFO

inline constexpr int k_op_count = k_ops.size();

constexpr const OpInfo& info(Op op) {
  return k_ops[static_cast<int>(op) - 1];
}

constexpr bool gives_bool(Op op) {
  return info(op).rule == DTypeRule::classification || info(op).rule == DTypeRule::comparison;
}

// Whether a program may apply `op` to operands of `dtype`. 16-bit floats are computed in float32,
// except by the ops that work on their bits.
constexpr bool computes_in(Op op, DType dtype) {
  if (is_half(dtype)) {
    return op == Op::negative || op == Op::abs || op == Op::copysign || op == Op::signbit ||
           op == Op::nextafter;
  }
  switch (info(op).rule) {
    case DTypeRule::division:
    case DTypeRule::floating:
    case DTypeRule::classification:
      return is_float(dtype);
    case DTypeRule::logical:
      return dtype == DType::boolean;
    case DTypeRule::bitwise:
    case DTypeRule::shift:
      return is_integral(dtype);
    default:
      return true;
  }
}

// Finds an op by its standard name or by NumPy's older one.
std::optional<Op> find_op(std::string_view name);

// The standard names.
std::span<const std::string_view> op_names();

inline void append_text(std::string& text, Op op) {
  text += info(op).name;
}

}  // namespace weft::impl
