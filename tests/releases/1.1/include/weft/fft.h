/** @file
 *  Fourier transforms, as in `numpy.fft`.
 */
#ifndef WEFT_FFT_H
#define WEFT_FFT_H

#include <weft/base.h>
#include <weft/dtype.h>

WEFT_BEGIN_DECLS

/** A kind of transform: one of the `WEFT_FFT_KIND_` constants. Those that have a real side *halve*
 *  the last axis that is listed: for a length of `n`, their complex side has `n / 2 + 1` elements
 *  along it. */
typedef int32_t WeftFFTKind;

enum {
  WEFT_FFT_KIND_FFT = 1,   /**< Forward. */
  WEFT_FFT_KIND_IFFT = 2,  /**< Its inverse. */
  WEFT_FFT_KIND_RFFT = 3,  /**< Forward, from real numbers. */
  WEFT_FFT_KIND_IRFFT = 4, /**< Its inverse, to real numbers. */
  WEFT_FFT_KIND_HFFT = 5,  /**< Forward, from half of a Hermitian signal to real numbers. */
  WEFT_FFT_KIND_IHFFT = 6  /**< Its inverse, from real numbers. */
};

/** The number of kinds; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftFFTKind_GetCount(void);

/** The one with a name such as "rfft".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftFFTKind_FromName(const char* name, WeftFFTKind* out);

/** The name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftFFTKind_GetName(WeftFFTKind kind);

/** Which transforms are divided by `n`, the product of the lengths: one of the `WEFT_FFT_NORM_`
 *  constants. */
typedef int32_t WeftFFTNorm;

enum {
  WEFT_FFT_NORM_BACKWARD = 1, /**< The inverse ones. The default. */
  WEFT_FFT_NORM_ORTHO = 2,    /**< All, by the square root of `n`. */
  WEFT_FFT_NORM_FORWARD = 3   /**< The forward ones. */
};

/** The number of norms; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftFFTNorm_GetCount(void);

/** The one with a name such as "ortho".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftFFTNorm_FromName(const char* name, WeftFFTNorm* out);

/** The name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftFFTNorm_GetName(WeftFFTNorm norm);

/** Options of WeftArray_FFT(). */
typedef struct WeftFFTOptions {
  uint64_t struct_size; /**< `sizeof(WeftFFTOptions)`. */
  WeftFFTNorm norm;     /**< How the result is scaled. */
  int32_t reserved;     /**< Must be 0. */
} WeftFFTOptions;

/** The discrete Fourier transform over some axes, for each place in the others. No axis may be
 *  listed twice. `x` may be any view, and is never changed.
 *
 *  `lengths` is NULL, or has the transform's length along each of the axes: `x` is cut, or padded
 *  with zeros, to suit. -1 asks for the default, which is the extent, or `2 * (extent - 1)` along
 *  the axis that `irfft` and `hfft` halve. A length must come to at least 1.
 *
 *  Floats of up to 32 bits and `complex64` give `complex64`, and the other dtypes `complex128`;
 *  `irfft` and `hfft` give the floats of that precision. The last bits differ between devices.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` if the device's library, cuFFT or FFTW, cannot be
 *    opened or has no transform so long.
 *  @waits It may, in the first transform of a shape. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FFT(WeftFFTKind kind, const WeftArray* x,
                                                const int64_t* lengths, const int32_t* axes,
                                                int32_t naxes, const WeftFFTOptions* options,
                                                WeftArray** out);

/** WeftArray_FFT() into an array that exists, which may be `x`. It must have the shape that
 *  `lengths` gives.
 *  @ownership Unchanged.
 *  @errors Those of WeftArray_FFT().
 *  @waits It may, in the first transform of a shape. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FFTInto(WeftFFTKind kind, const WeftArray* x,
                                                    const int64_t* lengths, const int32_t* axes,
                                                    int32_t naxes, const WeftFFTOptions* options,
                                                    const WeftArray* into);

/** Flags of WeftArray_FFTFreq(). */
enum {
  WEFT_FFT_FREQ_REAL = 1 /**< Only the `length / 2 + 1` of a halved axis, as `rfftfreq`. */
};

/** The frequency of each element of a transform of `length` samples that are `spacing` apart, in
 *  cycles for each unit of the spacing, as `numpy.fft.fftfreq`. The dtype must be a float or
 *  complex.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FFTFreq(const WeftStream* stream, WeftDType dtype,
                                                    int64_t length, double spacing, uint64_t flags,
                                                    WeftArray** out);

/** WeftArray_FFTFreq() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FFTFreqInto(int64_t length, double spacing,
                                                        uint64_t flags, const WeftArray* into);

/** Flags of WeftArray_FFTShift(). */
enum {
  WEFT_FFT_SHIFT_INVERSE = 1 /**< Moves it back, as `ifftshift`. */
};

/** Rolls some axes so that the zero frequency comes to their middle, as `numpy.fft.fftshift`.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FFTShift(const WeftArray* x, const int32_t* axes,
                                                     int32_t naxes, uint64_t flags,
                                                     WeftArray** out);

/** WeftArray_FFTShift() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FFTShiftInto(const WeftArray* x, const int32_t* axes,
                                                         int32_t naxes, uint64_t flags,
                                                         const WeftArray* into);

WEFT_END_DECLS

#endif
