/** @file
 *  Arrays: making them, their facts, views and copies.
 *
 *  Extents and strides count elements, and the rank is at most 32. Every new array is row-major,
 *  unless it is loaded from a .npy file or an .npz member in Fortran order.
 *  An `Into` form writes to `into`, which must be writable, may have any strides and may overlap
 *  any input. Unless it says otherwise, `into` has exactly the result's shape, and a dtype that the
 *  result casts to by NumPy's `same_kind` rule. For counts and positions, that dtype must also hold
 *  exactly every one that the operands' shapes allow.
 */
#ifndef WEFT_ARRAY_H
#define WEFT_ARRAY_H

#include <weft/base.h>
#include <weft/dtype.h>

WEFT_BEGIN_DECLS

/** Flags of WeftArray_Scalar(). */
enum {
  WEFT_SCALAR_WEAK = 1 /**< Only its kind counts in promotion, like a Python number's. */
};

/** Flags of WeftArray_Linspace(). */
enum {
  WEFT_LINSPACE_OPEN = 1 /**< Leave `stop` out, as NumPy's `endpoint=False`. */
};

/** The bits of WeftArray_GetFlags(). Later versions may set more. */
enum {
  WEFT_ARRAY_READ_ONLY = 1,    /**< Cannot be a destination. Also a flag of WeftArray_Wrap(). */
  WEFT_ARRAY_C_CONTIGUOUS = 2, /**< Row-major with no gaps. */
  WEFT_ARRAY_F_CONTIGUOUS = 4, /**< Column-major with no gaps. */
  WEFT_ARRAY_PINNED = 8,       /**< Host memory that a GPU can copy without waiting. */
  WEFT_ARRAY_SCALAR = 16,      /**< Made by WeftArray_Scalar(). */
  WEFT_ARRAY_WEAK = 32         /**< A scalar made with `WEFT_SCALAR_WEAK`. */
};

/** Flags of WeftArray_BeginAccess() and WeftArray_EndAccess(); give at least one. */
enum { WEFT_ACCESS_READ = 1, WEFT_ACCESS_WRITE = 2 };

/** Adds a reference.
 *  @ownership Release `array` once more. @errors None. @waits No. */
WEFT_API void WeftArray_Retain(const WeftArray* array);

/** Drops a reference. The memory is reused only after the queued work that touches it.
 *  @ownership Takes the caller's reference.
 *  @errors None.
 *  @waits Only for a CPU array that WeftArray_BeginAccess() lent to a GPU's stream. */
WEFT_API void WeftArray_Release(const WeftArray* array);

/** @name Making arrays
 *  `shape` may be NULL when `ndim` is 0.
 *  @{ */

/** An array whose elements are not set.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Empty(const WeftStream* stream, WeftDType dtype,
                                                  const int64_t* shape, int32_t ndim,
                                                  WeftArray** out);

/** An array on the CPU device, not set, in page-locked memory: WeftArray_CopyInto() between it and
 *  `gpu` runs at the speed of the link and does not wait. Given the CPU it is an ordinary array.
 *  @ownership Release `out`. @errors The usual. @waits It may, for the GPU. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_EmptyPinned(const WeftDevice* gpu, WeftDType dtype,
                                                        const int64_t* shape, int32_t ndim,
                                                        WeftArray** out);

/** An array of zeros.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Zeros(const WeftStream* stream, WeftDType dtype,
                                                  const int64_t* shape, int32_t ndim,
                                                  WeftArray** out);

/** An array filled with `value`: a scalar, or an array that broadcasts to the shape.
 *  WeftArray_CopyInto() fills an array that exists.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Full(const WeftStream* stream, WeftDType dtype,
                                                 const int64_t* shape, int32_t ndim,
                                                 const WeftArray* value, WeftArray** out);

/** `start + i * step` for each value before `stop`, computed in float64 and then cast.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Arange(const WeftStream* stream, WeftDType dtype,
                                                   double start, double stop, double step,
                                                   WeftArray** out);

/** Sets element `i` of a 1-d array of any dtype as WeftArray_Arange() would.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ArangeInto(double start, double step,
                                                       const WeftArray* into);

/** As WeftArray_Arange(), computed exactly in int64. Every value must fit an integer dtype.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ArangeInt(const WeftStream* stream, WeftDType dtype,
                                                      int64_t start, int64_t stop, int64_t step,
                                                      WeftArray** out);

/** Sets element `i` of a 1-d array of any dtype as WeftArray_ArangeInt() would.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ArangeIntInto(int64_t start, int64_t step,
                                                          const WeftArray* into);

/** `count` evenly spaced values from `start` to `stop`, as `numpy.linspace`.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Linspace(const WeftStream* stream, WeftDType dtype,
                                                     double start, double stop, int64_t count,
                                                     uint64_t flags, WeftArray** out);

/** Fills a 1-d array of any dtype as WeftArray_Linspace() would.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LinspaceInto(double start, double stop, uint64_t flags,
                                                         const WeftArray* into);

/** Ones on one diagonal and zeros elsewhere. `diagonal` is 0 for the main one, positive above.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Eye(const WeftStream* stream, WeftDType dtype,
                                                int64_t rows, int64_t columns, int64_t diagonal,
                                                WeftArray** out);

/** Fills a 2-d array of any dtype as WeftArray_Eye() would.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_EyeInto(int64_t diagonal, const WeftArray* into);

/** A copy of row-major host data; `nbytes` must be the array's. The caller's buffer is free again
 *  when the call returns.
 *  @ownership Release `out`. @errors The usual. @waits It may. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FromHost(const WeftStream* stream, WeftDType dtype,
                                                     const int64_t* shape, int32_t ndim,
                                                     const void* data, uint64_t nbytes,
                                                     WeftArray** out);

/** As WeftArray_FromHost(), for data of the dtype and shape of `into`.
 *  @ownership Unchanged. @errors The usual. @waits It may. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FromHostInto(const void* data, uint64_t nbytes,
                                                         const WeftArray* into);

/** A read-only 0-d value on no device or stream, copied from `value`. It can be any operand. It
 *  travels in the kernel's parameters, so a new value compiles nothing. A call with only scalars
 *  and no destination is an error, and so is a view of a scalar.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Scalar(WeftDType dtype, const void* value,
                                                   uint64_t flags, WeftArray** out);

/** An array over the caller's memory on the stream's device, with no copy. `data` is the address of
 *  element (0, ..., 0), aligned to the item size. NULL `strides` means row-major. `flags` is 0 or
 *  `WEFT_ARRAY_READ_ONLY`; strides under which elements may share an address make it read-only too.
 *
 *  `deleter(context)` runs once, after the last view is released and the queued work is done:
 *  inside some Weft call with no lock held, at the latest in the next WeftDevice_Synchronize(), and
 *  never once the process is exiting. It may be NULL, and does not run on failure.
 *  @ownership Release `out`. `data` must stay valid until `deleter` runs or, with no deleter, until
 *    the last view is released and its work is done.
 *  @errors The usual.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Wrap(const WeftStream* stream, WeftDType dtype,
                                                 const int64_t* shape, const int64_t* strides,
                                                 int32_t ndim, void* data, uint64_t flags,
                                                 void (*deleter)(void*), void* context,
                                                 WeftArray** out);

/** @} */

/** @name Facts
 *  @{ */

/** The element type.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API WeftDType WeftArray_GetDType(const WeftArray* array);

/** The number of axes.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftArray_GetNDim(const WeftArray* array);

/** The extent of each axis.
 *  @ownership Borrowed from `array`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const int64_t* WeftArray_GetShape(const WeftArray* array);

/** The step along each axis, in elements. It may be negative or zero.
 *  @ownership Borrowed from `array`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const int64_t* WeftArray_GetStrides(const WeftArray* array);

/** The number of elements.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int64_t WeftArray_GetSize(const WeftArray* array);

/** Bytes in one element.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftArray_GetItemSize(const WeftArray* array);

/** Elements times item size, for any view, as NumPy's `nbytes`.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftArray_GetNBytes(const WeftArray* array);

/** Bytes of the memory that this view keeps alive; 0 for a scalar.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftArray_GetStorageNBytes(const WeftArray* array);

/** The `WEFT_ARRAY_` bits that hold for this array.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftArray_GetFlags(const WeftArray* array);

/** The address of element (0, ..., 0) on the array's device. It orders nothing: see
 *  WeftArray_BeginAccess(). NULL for a scalar, and possibly for an array with no elements.
 *  The memory is shared from then on (fusion.h).
 *  @ownership Borrowed from `array`.
 *  @errors None; NULL for a bad handle, or if pending work on the memory fails, which
 *  WeftArray_BeginAccess() reports.
 *  @waits Only if work on the memory was pending. */
WEFT_API void* WeftArray_GetData(const WeftArray* array);

/** The array's stream; NULL for a scalar.
 *  @ownership Borrowed from `array`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const WeftStream* WeftArray_GetStream(const WeftArray* array);

/** The array's device; NULL for a scalar.
 *  @ownership Borrowed from `array`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const WeftDevice* WeftArray_GetDevice(const WeftArray* array);

/** @} */

/** @name Views
 *  A view shares its parent's memory and keeps it alive. It is read-only if its parent is.
 *  @{ */

/** Python's `start:stop:step` on one axis. Negative bounds count from the end, and bounds are
 *  clamped, so `INT64_MIN` and `INT64_MAX` are open ends (swapped for a negative step).
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Slice(const WeftArray* array, int32_t axis,
                                                  int64_t start, int64_t stop, int64_t step,
                                                  WeftArray** out);

/** One position of an axis, which the view then lacks. A negative position counts from the end.
 *  @ownership Release `out`, which shares the memory.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a position outside the axis.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Index(const WeftArray* array, int32_t axis,
                                                  int64_t position, WeftArray** out);

/** The axes in a new order: axis `i` of the view is axis `axes[i]` of the array.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Permute(const WeftArray* array, const int32_t* axes,
                                                    int32_t naxes, WeftArray** out);

/** The axes in reverse order, as NumPy's `.T`.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Transpose(const WeftArray* array, WeftArray** out);

/** The array repeated to a shape by NumPy's broadcasting rule. The view is read-only.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_BroadcastTo(const WeftArray* array,
                                                        const int64_t* shape, int32_t ndim,
                                                        WeftArray** out);

/** The same elements in row-major order under a new shape; one extent may be -1, to be inferred. If
 *  the strides allow no such view it is an error: WeftArray_Copy() first.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Reshape(const WeftArray* array, const int64_t* shape,
                                                    int32_t ndim, WeftArray** out);

/** A new axis of extent 1, at position `axis` of the view.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ExpandDims(const WeftArray* array, int32_t axis,
                                                       WeftArray** out);

/** Drops the given axes, which must have extent 1; with `WEFT_ALL_AXES`, every such axis.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Squeeze(const WeftArray* array, const int32_t* axes,
                                                    int32_t naxes, WeftArray** out);

/** Every run of `window` neighbours along an axis, as a new last axis; NumPy's
 *  `sliding_window_view`. The view is read-only.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SlidingWindow(const WeftArray* array, int32_t axis,
                                                          int64_t window, WeftArray** out);

/** The elements whose position along `other_axis` is `offset` more than along `axis`, as a new last
 *  axis in the place of those two; NumPy's `diagonal`. The view is writable if `array` is.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Diagonal(const WeftArray* array, int32_t axis,
                                                     int32_t other_axis, int64_t offset,
                                                     WeftArray** out);

/** The same bytes as another dtype; NumPy's `view`. For another item size the last axis must be
 *  contiguous, and its extent changes; every element must come out aligned.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Reinterpret(const WeftArray* array, WeftDType dtype,
                                                        WeftArray** out);

/** A complex array as floats, with a new last axis of extent 2. WeftArray_Index() of that axis at 0
 *  is the real part, and at 1 the imaginary part.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Parts(const WeftArray* array, WeftArray** out);

/** The same elements, belonging to another stream of the same device.
 *  @ownership Release `out`, which shares the memory. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_OnStream(const WeftArray* array,
                                                     const WeftStream* stream, WeftArray** out);

/** @} */

/** @name Copies
 *  Casts from float to integer truncate and saturate, and NaN gives 0; other casts are NumPy's,
 *  so one from complex to real keeps the real part.
 *  @{ */

/** A new array with the same elements.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Copy(const WeftArray* array, WeftArray** out);

/** A new array with the same elements on `stream`, which may be of any device.
 *  @ownership Release `out`.
 *  @errors Those of WeftArray_CopyInto().
 *  @waits Only between the CPU and a GPU, as WeftArray_CopyInto() does. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_CopyTo(const WeftArray* array, const WeftStream* stream,
                                                   WeftArray** out);

/** A new array with the elements cast to `dtype`, even if that is the array's own.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Cast(const WeftArray* array, WeftDType dtype,
                                                 WeftArray** out);

/** Broadcasts `from` to the shape of `into`, casts it freely and stores it. A weak integer must fit
 *  an integer dtype, and a weak complex number needs a complex one. The two may be on different
 *  devices.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index, if it copies to the
 *    CPU.
 *  @waits Only between the CPU and a GPU, unless the side on the host is pinned and contiguous and
 *    has the dtype and shape of the other. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_CopyInto(const WeftArray* from, const WeftArray* into);

/** Writes the elements in row-major order to `data`, which has room for `capacity` bytes: at least
 *  WeftArray_GetNBytes().
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ToHost(const WeftArray* array, void* data,
                                                   uint64_t capacity);

/** Joins arrays of one rank along an axis, in the dtype that they promote to.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Concat(const WeftArray* const* arrays, int32_t count,
                                                   int32_t axis, WeftArray** out);

/** WeftArray_Concat() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ConcatInto(const WeftArray* const* arrays,
                                                       int32_t count, int32_t axis,
                                                       const WeftArray* into);

/** Joins arrays of one shape along a new axis, at position `axis` of the result.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Stack(const WeftArray* const* arrays, int32_t count,
                                                  int32_t axis, WeftArray** out);

/** WeftArray_Stack() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_StackInto(const WeftArray* const* arrays, int32_t count,
                                                      int32_t axis, const WeftArray* into);

/** Moves elements `shifts[i]` places along `axes[i]`, wrapping around. With `WEFT_ALL_AXES` the
 *  array is rolled in row-major order by the one value in `shifts`.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Roll(const WeftArray* array, const int64_t* shifts,
                                                 const int32_t* axes, int32_t naxes,
                                                 WeftArray** out);

/** WeftArray_Roll() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_RollInto(const WeftArray* array, const int64_t* shifts,
                                                     const int32_t* axes, int32_t naxes,
                                                     const WeftArray* into);

/** The array repeated `repeats[i]` times along each of the last `count` axes, as `numpy.tile`.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Tile(const WeftArray* array, const int64_t* repeats,
                                                 int32_t count, WeftArray** out);

/** WeftArray_Tile() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_TileInto(const WeftArray* array, const int64_t* repeats,
                                                     int32_t count, const WeftArray* into);

/** @} */

/** @name The caller's own reads and writes
 *  Weft cannot see work done through WeftArray_GetData(). Put it between these two calls, with the
 *  same arguments. `stream` is where that work is queued, or NULL for the host.
 *  @{ */

/** Orders what comes next on `stream` after Weft's work on the array.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Only if `stream` is NULL or of the CPU, and for a check of indices (index.h). */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_BeginAccess(const WeftArray* array,
                                                        const WeftStream* stream, uint64_t flags);

/** Orders Weft's later work on the array, and the reuse of its memory, after what is now queued on
 *  `stream`.
 *  @ownership Unchanged. @errors The usual. @waits Only if `stream` is NULL or of the CPU. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_EndAccess(const WeftArray* array,
                                                      const WeftStream* stream, uint64_t flags);

/** @} */

/** A WeftFormatOptions::precision of no digits, since 0 there means the default. */
enum { WEFT_FORMAT_NO_DECIMALS = -1 };

/** Options of WeftArray_Format(). They are NumPy's print options, with its defaults. */
typedef struct WeftFormatOptions {
  uint64_t struct_size; /**< `sizeof(WeftFormatOptions)`. */
  int64_t precision;    /**< The most digits after the point; by default 8. */
  int64_t threshold;    /**< Larger arrays are summarised; by default 1000. 1 summarises all. */
  int64_t edge_items;   /**< Items kept at each end of a summarised axis; by default 3. */
  int64_t line_width;   /**< By default 75 characters. */
} WeftFormatOptions;

/** The text that NumPy's `str` would give. Only the elements shown leave the device; more than 2^26
 *  are refused.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Format(const WeftArray* array,
                                                   const WeftFormatOptions* options,
                                                   WeftText** out);

WEFT_END_DECLS

#endif
