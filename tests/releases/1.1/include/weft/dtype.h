/** @file
 *  Element types.
 */
#ifndef WEFT_DTYPE_H
#define WEFT_DTYPE_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** An element type: one of the `WEFT_DTYPE_` constants. */
typedef int32_t WeftDType;

enum {
  WEFT_DTYPE_BOOL = 1, /**< One byte. Weft writes 0 or 1, and reads any other byte as true. */
  WEFT_DTYPE_INT8 = 2,
  WEFT_DTYPE_INT16 = 3,
  WEFT_DTYPE_INT32 = 4,
  WEFT_DTYPE_INT64 = 5,
  WEFT_DTYPE_UINT8 = 6,
  WEFT_DTYPE_UINT16 = 7,
  WEFT_DTYPE_UINT32 = 8,
  WEFT_DTYPE_UINT64 = 9,
  WEFT_DTYPE_FLOAT16 = 10,  /**< IEEE 754 binary16. */
  WEFT_DTYPE_BFLOAT16 = 11, /**< The upper half of a float32. */
  WEFT_DTYPE_FLOAT32 = 12,
  WEFT_DTYPE_FLOAT64 = 13,
  WEFT_DTYPE_COMPLEX64 = 14, /**< Two float32: the real part, then the imaginary. */
  WEFT_DTYPE_COMPLEX128 = 15 /**< Two float64. */
};

/** The number of dtypes; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftDType_GetCount(void);

/** The dtype with a NumPy name such as "float32".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftDType_FromName(const char* name, WeftDType* out);

/** The NumPy name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftDType_GetName(WeftDType dtype);

/** Bytes in one element, or 0 for an unknown value.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API uint64_t WeftDType_GetItemSize(WeftDType dtype);

/** The dtype that two dtypes combine to, as `numpy.promote_types`. `bfloat16` promotes like
 *  `float16`, and the two together give `float32`.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftDType_Promote(WeftDType a, WeftDType b, WeftDType* out);

WEFT_END_DECLS

#endif
