/** @file
 *  Extending an array past its ends, as `numpy.pad`.
 */
#ifndef WEFT_PAD_H
#define WEFT_PAD_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** What goes past the ends of `a b c d`: one of the `WEFT_PAD_MODE_` constants. */
typedef int32_t WeftPadMode;

enum {
  WEFT_PAD_MODE_CONSTANT = 1,    /**< The given values. */
  WEFT_PAD_MODE_EDGE = 2,        /**< `a a | a b c d | d d` */
  WEFT_PAD_MODE_REFLECT = 3,     /**< `c b | a b c d | c b` */
  WEFT_PAD_MODE_SYMMETRIC = 4,   /**< `b a | a b c d | d c` */
  WEFT_PAD_MODE_WRAP = 5,        /**< `c d | a b c d | a b` */
  WEFT_PAD_MODE_LINEAR_RAMP = 6, /**< A straight line from the last element to the given value. */
  WEFT_PAD_MODE_MAXIMUM = 7,     /**< The largest element along the axis. */
  WEFT_PAD_MODE_MEAN = 8,        /**< The mean, rounded for integers. */
  WEFT_PAD_MODE_MEDIAN = 9,      /**< The median, likewise. Not for complex numbers. */
  WEFT_PAD_MODE_MINIMUM = 10     /**< The smallest element. */
};

/** The number of modes; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftPadMode_GetCount(void);

/** The one with a name such as "linear_ramp".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftPadMode_FromName(const char* name, WeftPadMode* out);

/** The name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftPadMode_GetName(WeftPadMode mode);

/** The bits of WeftPadOptions::flags. */
enum {
  /** For reflect and symmetric: each mirrored element is taken from twice the one at the end. */
  WEFT_PAD_ODD = 1
};

/** Options of WeftArray_Pad(). */
typedef struct WeftPadOptions {
  uint64_t struct_size; /**< `sizeof(WeftPadOptions)`. */
  uint64_t flags;       /**< `WEFT_PAD_ODD`, or 0. */
  /** For maximum, mean, median and minimum: how many of the nearest elements the statistic is of,
   *  listed as the widths are. By default it is of the whole axis. */
  const int64_t* stat_lengths;
  int32_t nstat_lengths; /**< How many numbers that list has. */
  int32_t reserved;      /**< Must be 0. */
} WeftPadOptions;

/** A copy of `x` with more elements before and after each axis. `widths` has 1, 2 or 2 * ndim
 *  numbers: one for all sides, one pair of before and after for all axes, or a pair for each. Axes
 *  are extended in order, so a corner is the last axis's padding of the others'.
 *
 *  `values` is for the modes constant and linear_ramp: a scalar, an array that broadcasts to the
 *  shape (ndim, 2), or NULL for 0. A constant is cast as by WeftArray_CopyInto(), and a ramp of
 *  integers is rounded down.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Pad(const WeftArray* x, const WeftArray* values,
                                                const int64_t* widths, int32_t nwidths,
                                                WeftPadMode mode, const WeftPadOptions* options,
                                                WeftArray** out);

/** WeftArray_Pad() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_PadInto(const WeftArray* x, const WeftArray* values,
                                                    const int64_t* widths, int32_t nwidths,
                                                    WeftPadMode mode, const WeftPadOptions* options,
                                                    const WeftArray* into);

WEFT_END_DECLS

#endif
