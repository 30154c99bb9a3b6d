/** @file
 *  The names of elementwise functions and reductions.
 */
#ifndef WEFT_OP_H
#define WEFT_OP_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** An elementwise function: one of the `WEFT_OP_` constants. */
typedef int32_t WeftOp;

/** Each has the meaning of the NumPy function of that name. `erf` is the error function,
 *  `rsqrt(x)` is `1 / sqrt(x)`, and `complex(a, b)` has the real part `a` and the imaginary `b`. */
enum {
  /* Two operands */
  WEFT_OP_ADD = 1,
  WEFT_OP_SUBTRACT = 2,
  WEFT_OP_MULTIPLY = 3,
  WEFT_OP_DIVIDE = 4,
  WEFT_OP_FLOOR_DIVIDE = 5,
  WEFT_OP_REMAINDER = 6,
  WEFT_OP_POW = 7,
  WEFT_OP_MAXIMUM = 8,
  WEFT_OP_MINIMUM = 9,
  WEFT_OP_FMAX = 10,
  WEFT_OP_FMIN = 11,
  WEFT_OP_ATAN2 = 12,
  WEFT_OP_HYPOT = 13,
  WEFT_OP_LOGADDEXP = 14,
  WEFT_OP_COPYSIGN = 15,
  WEFT_OP_NEXTAFTER = 16,
  WEFT_OP_EQUAL = 17,
  WEFT_OP_NOT_EQUAL = 18,
  WEFT_OP_LESS = 19,
  WEFT_OP_LESS_EQUAL = 20,
  WEFT_OP_GREATER = 21,
  WEFT_OP_GREATER_EQUAL = 22,
  WEFT_OP_LOGICAL_AND = 23,
  WEFT_OP_LOGICAL_OR = 24,
  WEFT_OP_LOGICAL_XOR = 25,
  WEFT_OP_BITWISE_AND = 26,
  WEFT_OP_BITWISE_OR = 27,
  WEFT_OP_BITWISE_XOR = 28,
  WEFT_OP_BITWISE_LEFT_SHIFT = 29,
  WEFT_OP_BITWISE_RIGHT_SHIFT = 30,

  /* One operand */
  WEFT_OP_NEGATIVE = 31,
  WEFT_OP_POSITIVE = 32,
  WEFT_OP_ABS = 33,
  WEFT_OP_SIGN = 34,
  WEFT_OP_SQUARE = 35,
  WEFT_OP_RECIPROCAL = 36,
  WEFT_OP_CONJ = 37,
  WEFT_OP_REAL = 38,
  WEFT_OP_IMAG = 39,
  WEFT_OP_CEIL = 40,
  WEFT_OP_FLOOR = 41,
  WEFT_OP_TRUNC = 42,
  WEFT_OP_ROUND = 43,
  WEFT_OP_SQRT = 44,
  WEFT_OP_RSQRT = 45,
  WEFT_OP_CBRT = 46,
  WEFT_OP_EXP = 47,
  WEFT_OP_EXP2 = 48,
  WEFT_OP_EXPM1 = 49,
  WEFT_OP_LOG = 50,
  WEFT_OP_LOG2 = 51,
  WEFT_OP_LOG10 = 52,
  WEFT_OP_LOG1P = 53,
  WEFT_OP_SIN = 54,
  WEFT_OP_COS = 55,
  WEFT_OP_TAN = 56,
  WEFT_OP_ASIN = 57,
  WEFT_OP_ACOS = 58,
  WEFT_OP_ATAN = 59,
  WEFT_OP_SINH = 60,
  WEFT_OP_COSH = 61,
  WEFT_OP_TANH = 62,
  WEFT_OP_ASINH = 63,
  WEFT_OP_ACOSH = 64,
  WEFT_OP_ATANH = 65,
  WEFT_OP_ERF = 66,
  WEFT_OP_ISFINITE = 67,
  WEFT_OP_ISINF = 68,
  WEFT_OP_ISNAN = 69,
  WEFT_OP_SIGNBIT = 70,
  WEFT_OP_LOGICAL_NOT = 71,
  WEFT_OP_BITWISE_INVERT = 72,
  WEFT_OP_ANGLE = 73,

  /* Two operands */
  WEFT_OP_COMPLEX = 74
};

/** The number of ops; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftOp_GetCount(void);

/** The op with a name of the Python array API standard, such as "floor_divide". NumPy's older
 *  names, such as "arctan2" and "power", are accepted too.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftOp_FromName(const char* name, WeftOp* out);

/** The standard name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftOp_GetName(WeftOp op);

/** The number of operands, or 0 for an unknown value.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftOp_GetArity(WeftOp op);

/** A way to fold many elements into one: one of the `WEFT_REDUCTION_` constants. */
typedef int32_t WeftReduction;

/** Each has the meaning of the NumPy function of that name. */
enum {
  WEFT_REDUCTION_SUM = 1,
  WEFT_REDUCTION_PROD = 2,
  WEFT_REDUCTION_MIN = 3,
  WEFT_REDUCTION_MAX = 4,
  WEFT_REDUCTION_ALL = 5,
  WEFT_REDUCTION_ANY = 6,
  WEFT_REDUCTION_COUNT_NONZERO = 7,
  WEFT_REDUCTION_MEAN = 8,
  WEFT_REDUCTION_VAR = 9,
  WEFT_REDUCTION_STD = 10,
  WEFT_REDUCTION_ARGMIN = 11,
  WEFT_REDUCTION_ARGMAX = 12
};

/** The number of reductions; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftReduction_GetCount(void);

/** The reduction with a name such as "sum" or "argmax".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftReduction_FromName(const char* name, WeftReduction* out);

/** The name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftReduction_GetName(WeftReduction reduction);

WEFT_END_DECLS

#endif
