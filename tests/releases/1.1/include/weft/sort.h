/** @file
 *  Sorting, and the elements at given places of the sorted order.
 *
 *  One order holds throughout. Equal elements keep their order, in both directions. -0.0 equals
 *  0.0. NaNs equal each other and come last, in both directions. Elements keep their bits, except
 *  that a true bool becomes 1.
 *
 *  Complex numbers go by their real parts, and then by their imaginary ones. After them come those
 *  with a NaN in the imaginary part, in the real part, and in both. They have no quantiles.
 */
#ifndef WEFT_SORT_H
#define WEFT_SORT_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** The flags of sorting. */
enum {
  WEFT_SORT_DESCENDING = 1 /**< From the largest to the smallest. */
};

/** The elements of `x` in order along an axis. `flags` are `WEFT_SORT_` bits.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Sort(const WeftArray* x, int32_t axis, uint64_t flags,
                                                 WeftArray** out);

/** WeftArray_Sort() into an array that exists, which may be `x` itself.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SortInto(const WeftArray* x, int32_t axis,
                                                     uint64_t flags, const WeftArray* into);

/** The `int64` positions along an axis that put `x` in order. `flags` are `WEFT_SORT_` bits.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ArgSort(const WeftArray* x, int32_t axis,
                                                    uint64_t flags, WeftArray** out);

/** WeftArray_ArgSort() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ArgSortInto(const WeftArray* x, int32_t axis,
                                                        uint64_t flags, const WeftArray* into);

/** The `int64` positions along an axis that sort by several keys. As in `numpy.lexsort`, the
 *  **last** key decides first, and each key before it breaks the ties that are left.
 *  @param keys   `count` arrays, at least one, of one shape and of any dtypes.
 *  @param flags  `WEFT_SORT_` bits for each key, or NULL for ascending order in all.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LexSort(const WeftArray* const* keys, int32_t count,
                                                    int32_t axis, const uint64_t* flags,
                                                    WeftArray** out);

/** WeftArray_LexSort() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LexSortInto(const WeftArray* const* keys, int32_t count,
                                                        int32_t axis, const uint64_t* flags,
                                                        const WeftArray* into);

/** The flags of WeftArray_TopK(). */
enum {
  WEFT_TOP_K_SMALLEST = 1 /**< The smallest elements, from the smallest up. */
};

/** The `k` largest elements along an axis, from the largest down, and their `int64` positions. Ties
 *  go to the lower position, and a NaN is taken only when no number is left.
 *  @param k        From 0 to the extent of the axis.
 *  @param flags    `WEFT_TOP_K_` bits.
 *  @param values   May be NULL.
 *  @param indices  May be NULL if `values` is not.
 *  @ownership Release `values` and `indices`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_TopK(const WeftArray* x, int32_t axis, int64_t k,
                                                 uint64_t flags, WeftArray** values,
                                                 WeftArray** indices);

/** WeftArray_TopK() into arrays that exist and do not overlap each other. One may be NULL. The work
 *  is queued on the stream of the first that is given.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_TopKInto(const WeftArray* x, int32_t axis, int64_t k,
                                                     uint64_t flags, const WeftArray* values,
                                                     const WeftArray* indices);

/** What a quantile is when it falls between two elements: a `WEFT_QUANTILE_METHOD_` constant. */
typedef int32_t WeftQuantileMethod;

/** The methods of `numpy.quantile` that have these names. */
enum {
  WEFT_QUANTILE_METHOD_LINEAR = 1,  /**< On the line between the two. The default. */
  WEFT_QUANTILE_METHOD_LOWER = 2,   /**< The lower one. */
  WEFT_QUANTILE_METHOD_HIGHER = 3,  /**< The higher one. */
  WEFT_QUANTILE_METHOD_NEAREST = 4, /**< The nearer one; halfway, the one at an even position. */
  WEFT_QUANTILE_METHOD_MIDPOINT = 5 /**< Their mean. */
};

/** The number of methods; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftQuantileMethod_GetCount(void);

/** The method with a name such as "linear".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftQuantileMethod_FromName(const char* name,
                                                              WeftQuantileMethod* out);

/** The name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftQuantileMethod_GetName(WeftQuantileMethod method);

/** The bits of WeftQuantileOptions::flags. */
enum {
  WEFT_QUANTILE_KEEP_DIMS = 1, /**< Reduced axes stay, with extent 1. */
  WEFT_QUANTILE_SKIP_NAN = 2   /**< NaNs are left out, as by `numpy.nanquantile`. */
};

/** Options of WeftArray_Quantile(). */
typedef struct WeftQuantileOptions {
  uint64_t struct_size;      /**< `sizeof(WeftQuantileOptions)`. */
  uint64_t flags;            /**< `WEFT_QUANTILE_KEEP_DIMS` and `WEFT_QUANTILE_SKIP_NAN`. */
  WeftQuantileMethod method; /**< Linear by default. */
  int32_t reserved;          /**< Must be 0. */
} WeftQuantileOptions;

/** Quantiles over the given axes of `x`, or all of them with `WEFT_ALL_AXES`. The result's first
 *  axis has one position for each quantile, even if there is only one, as when `numpy.quantile` is
 *  given a list. The axes that are not reduced follow.
 *
 *  The result has the dtype of `x`, except that the linear and midpoint methods give `float64` for
 *  integers and bools. They compute in `float64` and round once; between an infinity and a number
 *  they give the infinity. A NaN among the elements makes their quantiles NaN, unless it is
 *  skipped. An axis of extent 0 cannot be reduced.
 *  @param q  `count` numbers from 0 to 1, in host memory and in any order. The median is 0.5.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Quantile(const WeftArray* x, const double* q,
                                                     int32_t count, const int32_t* axes,
                                                     int32_t naxes,
                                                     const WeftQuantileOptions* options,
                                                     WeftArray** out);

/** WeftArray_Quantile() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_QuantileInto(const WeftArray* x, const double* q,
                                                         int32_t count, const int32_t* axes,
                                                         int32_t naxes,
                                                         const WeftQuantileOptions* options,
                                                         const WeftArray* into);

WEFT_END_DECLS

#endif
