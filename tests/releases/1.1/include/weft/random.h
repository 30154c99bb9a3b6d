/** @file
 *  Random numbers from Philox4x32-10, a counter-based generator. They are not for cryptography.
 *
 *  A generator is a seed and a 64-bit counter. The counter lives on the device and advances in
 *  stream order, so no call waits and each replay of a graph draws new numbers. Calls made at the
 *  same time get separate numbers. A call that fails leaves the counter alone.
 *
 *  Values depend only on the seed, the counter and the call's arguments: not on the device, the
 *  number of threads or the destination's strides. This is how, in every version:
 *
 *  - `block(p, a)` is the four 32-bit words that Philox4x32-10 gives for the key (low half of the
 *    seed, high half) and the counter (low half of `p`, high half, `a`, 0). `a` is 0 unless stated.
 *  - A call uses words of `W` bits, 32 or 64. A block holds `L = 128 / W` of them; a 64-bit word
 *    is two neighbours, the low half first.
 *  - With the counter at `c`, element `i` in row-major order has word `i % L` of block
 *    `c + i / L`. A call for `n` elements adds `ceil(n / L)` to the counter, which wraps.
 *  - Floats are computed in float32 with `W = 32`, except float64, which has `W = 64`.
 *
 *  A new array belongs to the generator's stream. An `Into` form takes the dtype and the shape
 *  from its destination, and runs on that array's stream, which must be on the generator's device.
 */
#ifndef WEFT_RANDOM_H
#define WEFT_RANDOM_H

#include <weft/base.h>
#include <weft/dtype.h>

WEFT_BEGIN_DECLS

/** Flags of WeftRandom_Integers(). */
enum {
  WEFT_INTEGERS_CLOSED = 1 /**< `high` itself may be drawn, as with NumPy's `endpoint`. */
};

/** A generator whose counter is 0. Different seeds give independent numbers, even seeds that are
 *  neighbours. It is refused while the stream is capturing: make it first.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftRandom_Create(const WeftStream* stream, uint64_t seed,
                                                    WeftRandom** out);

/** Adds a reference.
 *  @ownership Release `random` once more. @errors None. @waits No. */
WEFT_API void WeftRandom_Retain(const WeftRandom* random);

/** Drops a reference. Queued work and graphs that draw from the generator stay valid.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftRandom_Release(const WeftRandom* random);

/** The seed.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftRandom_GetSeed(const WeftRandom* random);

/** The generator's stream.
 *  @ownership Borrowed from `random`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const WeftStream* WeftRandom_GetStream(const WeftRandom* random);

/** The counter itself, a 0-d `uint64` array. Read it to save the generator's state; write it to
 *  restore that, or to skip ahead.
 *  @ownership Borrowed from `random`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const WeftArray* WeftRandom_GetCounter(const WeftRandom* random);

/** Floats spread evenly from `low` up to, but not including, `high`.
 *
 *  The bounds are first rounded to the dtype. They and their difference must then be finite, and
 *  `low` must not be above `high`. With `P` the dtype's precision (8, 11, 24 or 53 bits), `u` is
 *  the top `P` bits of the word over `2^P`. The value is `low + (high - low) * u`, each step
 *  rounded; or `low`, where that rounds up to `high`.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftRandom_Uniform(const WeftRandom* random, WeftDType dtype,
                                                     const int64_t* shape, int32_t ndim, double low,
                                                     double high, WeftArray** out);

/** WeftRandom_Uniform() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftRandom_UniformInto(const WeftRandom* random, double low,
                                                         double high, const WeftArray* into);

/** Normally distributed floats. `mean` and `stddev` must be finite, and `stddev` not negative.
 *
 *  By the Box-Muller transform, words `2k` and `2k + 1` give `u = (first + 1/2) / 2^W`, rounded to
 *  the working precision, and `t = 2 pi second / 2^W`. The two values are `mean + stddev * z`, for
 *  `z = sqrt(-2 log u) cos t` and then `sqrt(-2 log u) sin t`. Each `z` is within 8 ulps of that;
 *  its last bits may differ between versions. With 32-bit words no `z` is beyond 6.77.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftRandom_Normal(const WeftRandom* random, WeftDType dtype,
                                                    const int64_t* shape, int32_t ndim, double mean,
                                                    double stddev, WeftArray** out);

/** WeftRandom_Normal() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftRandom_NormalInto(const WeftRandom* random, double mean,
                                                        double stddev, const WeftArray* into);

/** Integers or booleans from `low` up to, but not including, `high`, all exactly as likely.
 *
 *  The range must not be empty, and must fit the dtype, which does not affect the values. For all
 *  of `uint64`, draw all of `int64` and use WeftArray_Reinterpret().
 *
 *  For a range of `R` values, `W` is 32 if `R <= 2^32`. By Lemire's method the value is
 *  `low + word * R / 2^W`, rounded down. A word is rejected if `word * R % 2^W < 2^W % R`; the
 *  element then tries its word of the same block with `a` = 1, 2 and so on.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftRandom_Integers(const WeftRandom* random, WeftDType dtype,
                                                      const int64_t* shape, int32_t ndim,
                                                      int64_t low, int64_t high, uint64_t flags,
                                                      WeftArray** out);

/** WeftRandom_Integers() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftRandom_IntegersInto(const WeftRandom* random, int64_t low,
                                                          int64_t high, uint64_t flags,
                                                          const WeftArray* into);

/** The `int64` numbers from 0 to `count - 1` in random order: the stable argsort of `count` 64-bit
 *  words. To shuffle an array, take its elements at these positions.
 *
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftRandom_Permutation(const WeftRandom* random, int64_t count,
                                                         WeftArray** out);

/** WeftRandom_Permutation() into a 1-d array of an integer dtype that holds every position.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftRandom_PermutationInto(const WeftRandom* random,
                                                             const WeftArray* into);

WEFT_END_DECLS

#endif
