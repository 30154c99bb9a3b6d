/** @file
 *  Convolution, IIR filters, interpolation and gradients.
 */
#ifndef WEFT_SIGNAL_H
#define WEFT_SIGNAL_H

#include <weft/base.h>
#include <weft/dtype.h>

WEFT_BEGIN_DECLS

/** Which results a convolution of `n` elements with `m` taps gives: one of the
 *  `WEFT_CONVOLVE_MODE_` constants. */
typedef int32_t WeftConvolveMode;

enum {
  WEFT_CONVOLVE_MODE_FULL = 1, /**< All `n + m - 1` that the signal has a part in. The default. */
  WEFT_CONVOLVE_MODE_SAME = 2, /**< `n` of those, from number `(m - 1) / 2`. */
  WEFT_CONVOLVE_MODE_VALID = 3 /**< The `n - m + 1` that need nothing past its ends. */
};

/** The number of modes; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftConvolveMode_GetCount(void);

/** The one with a name such as "same".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftConvolveMode_FromName(const char* name,
                                                            WeftConvolveMode* out);

/** The name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftConvolveMode_GetName(WeftConvolveMode mode);

/** What a convolution finds past the ends of `a b c d`: one of the `WEFT_CONVOLVE_EDGE_` constants,
 *  named as in `scipy.ndimage`. */
typedef int32_t WeftConvolveEdge;

enum {
  WEFT_CONVOLVE_EDGE_CONSTANT = 1, /**< The operand `fill`. The default. */
  WEFT_CONVOLVE_EDGE_NEAREST = 2,  /**< `a a | a b c d | d d` */
  WEFT_CONVOLVE_EDGE_REFLECT =
      3, /**< `b a | a b c d | d c`, which WeftArray_Pad() calls symmetric. */
  WEFT_CONVOLVE_EDGE_MIRROR = 4, /**< `c b | a b c d | c b`, which WeftArray_Pad() calls reflect. */
  WEFT_CONVOLVE_EDGE_WRAP = 5    /**< `c d | a b c d | a b` */
};

/** The number of edges; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftConvolveEdge_GetCount(void);

/** The one with a name such as "mirror".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftConvolveEdge_FromName(const char* name,
                                                            WeftConvolveEdge* out);

/** The name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftConvolveEdge_GetName(WeftConvolveEdge edge);

/** The bits of WeftConvolveOptions::flags. */
enum {
  /** Correlates: the kernels are conjugated and reversed first. */
  WEFT_CONVOLVE_CORRELATE = 1,
  /** Never goes by the FFT, however long the kernels are. */
  WEFT_CONVOLVE_DIRECT = 2
};

/** Options of WeftArray_Convolve(). */
typedef struct WeftConvolveOptions {
  uint64_t struct_size;  /**< `sizeof(WeftConvolveOptions)`. */
  uint64_t flags;        /**< `WEFT_CONVOLVE_CORRELATE` and `WEFT_CONVOLVE_DIRECT`. */
  WeftConvolveMode mode; /**< Which results there are. */
  WeftConvolveEdge edge; /**< What lies past the ends. */
} WeftConvolveOptions;

/** Convolves `x` with each of `count` kernels in turn, for each place in its other axes. A kernel
 *  has one to three axes, and takes the next so many of `axes`; with `naxes` 0 or `WEFT_ALL_AXES`
 *  they take the last axes of `x`. So a separable filter is one 1-d kernel for each axis. No axis
 *  may be listed twice.
 *
 *  `fill` is for the edge constant, and lies past the ends anew for each kernel. It is a scalar
 *  from WeftArray_Scalar() that the result's dtype holds, or NULL for zeros.
 *
 *  In a call that `numpy.convolve` could make, with a 1-d `x`, the edge constant and a NULL
 *  `fill`, a kernel that is longer than `x` trades places with it. Otherwise, even with a `fill` of
 *  0, the mode same gives the length of `x`, and the mode valid refuses such a kernel.
 *
 *  The dtype is the one that all promote to. Integers are exact and wrap. Long kernels of floats go
 *  by the FFT where that is quicker; a result's error then follows the largest elements near it,
 *  and not its own size. Either way a NaN or an infinity reaches only the results that it is a term
 *  of, and the last bits differ between devices.
 *  @ownership Release `out`.
 *  @errors The usual; by the FFT, those of WeftArray_FFT().
 *  @waits It may by the FFT, as WeftArray_FFT() does. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Convolve(
    const WeftArray* x, const WeftArray* const* kernels, int32_t count, const WeftArray* fill,
    const int32_t* axes, int32_t naxes, const WeftConvolveOptions* options, WeftArray** out);

/** WeftArray_Convolve() into an array that exists.
 *  @ownership Unchanged.
 *  @errors Those of WeftArray_Convolve().
 *  @waits It may by the FFT, as WeftArray_FFT() does. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ConvolveInto(
    const WeftArray* x, const WeftArray* const* kernels, int32_t count, const WeftArray* fill,
    const int32_t* axes, int32_t naxes, const WeftConvolveOptions* options, const WeftArray* into);

/** Filters each signal along an axis by second-order sections, as `scipy.signal.sosfilt`. `sos` has
 *  six numbers for each section: `b0 b1 b2 a0 a1 a2`. It is divided by `a0`, and must then be
 *  finite.
 *
 *  The state has the shape of `x` with 2 for that axis, and an axis of `nsections` before all.
 *  `initial` broadcasts to that, or is NULL to start from rest. `final`, unless it is NULL, gets
 *  the state that the next piece of the signal starts from, as `float64` or `complex128`.
 *
 *  The arithmetic is in `float64`. The result has the dtype of `x`, or `float64` for bools and
 *  integers, and is complex if `initial` is. The last bits differ between devices, and with where a
 *  signal is cut.
 *  @ownership Release `out` and `final`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SosFilter(const WeftArray* x, const WeftArray* initial,
                                                      int32_t axis, const double* sos,
                                                      int32_t nsections, WeftArray** out,
                                                      WeftArray** final);

/** WeftArray_SosFilter() into arrays that exist. `into` may be `x`, and `final` may be `initial` or
 *  NULL.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SosFilterInto(const WeftArray* x,
                                                          const WeftArray* initial, int32_t axis,
                                                          const double* sos, int32_t nsections,
                                                          const WeftArray* into,
                                                          const WeftArray* final);

/** Options of WeftArray_Interp(). */
typedef struct WeftInterpOptions {
  uint64_t struct_size; /**< `sizeof(WeftInterpOptions)`. */
  /** If it is not 0, `x` and `xp` are taken modulo its magnitude, `xp` may be in any order, and
   *  `left` and `right` have no effect. */
  double period;
  /** The float or complex dtype that the result is rounded to. By default `float64`, or
   *  `complex128` for a complex `fp`. */
  WeftDType dtype;
  int32_t reserved; /**< Must be 0. */
} WeftInterpOptions;

/** At each element of `x`, the value of the straight lines that join the values `fp` at the knots
 *  `xp`, as `numpy.interp`. Those two are 1-d, and `xp` must be sorted. `left` and `right` are the
 *  values below and above all the knots: scalars, 0-d arrays, or NULL for the first and last of
 *  `fp`. The arithmetic is in `float64`, and gives the same bits on every device.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` if `xp` falls or has a NaN, which is reported as a
 *    bad index is (index.h); `WEFT_ERROR_UNSUPPORTED` for more than 2^32 - 3 knots.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Interp(const WeftArray* x, const WeftArray* xp,
                                                   const WeftArray* fp, const WeftArray* left,
                                                   const WeftArray* right,
                                                   const WeftInterpOptions* options,
                                                   WeftArray** out);

/** WeftArray_Interp() into an array that exists.
 *  @ownership Unchanged. @errors Those of WeftArray_Interp(). @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_InterpInto(const WeftArray* x, const WeftArray* xp,
                                                       const WeftArray* fp, const WeftArray* left,
                                                       const WeftArray* right,
                                                       const WeftInterpOptions* options,
                                                       const WeftArray* into);

/** The derivative along one axis, as `numpy.gradient`: by central differences, and at the ends by
 *  one-sided ones whose order is `edge_order`, 1 or 2. `spacing` is the distance between samples,
 *  as a scalar or a 0-d array; or a 1-d array of their coordinates; or NULL for 1. The result has
 *  the dtype of `x`, or `float64` for bools and integers.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Gradient(const WeftArray* x, const WeftArray* spacing,
                                                     int32_t axis, int32_t edge_order,
                                                     WeftArray** out);

/** WeftArray_Gradient() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_GradientInto(const WeftArray* x,
                                                         const WeftArray* spacing, int32_t axis,
                                                         int32_t edge_order, const WeftArray* into);

WEFT_END_DECLS

#endif
