/** @file
 *  Files of several named arrays: NumPy's .npz, and safetensors.
 *
 *  Members pass through a bounded buffer, whatever their size. Nothing in a file is ever executed
 *  or unpickled. An `index` runs from 0 to the count less 1, in the order of the file's own list.
 */
#ifndef WEFT_ARCHIVE_H
#define WEFT_ARCHIVE_H

#include <weft/base.h>
#include <weft/dtype.h>

WEFT_BEGIN_DECLS

/** How to save an archive: one of the `WEFT_ARCHIVE_FORMAT_` constants. */
typedef int32_t WeftArchiveFormat;

enum {
  WEFT_ARCHIVE_FORMAT_NPZ = 1,            /**< As `numpy.savez`. It lacks `bfloat16`. */
  WEFT_ARCHIVE_FORMAT_COMPRESSED_NPZ = 2, /**< As `numpy.savez_compressed`. It lacks `bfloat16`. */
  WEFT_ARCHIVE_FORMAT_SAFETENSORS = 3     /**< It lacks `complex128`. */
};

/** The number of formats; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftArchiveFormat_GetCount(void);

/** A name such as "npz", or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftArchiveFormat_GetName(WeftArchiveFormat format);

/** The format that has this name.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArchiveFormat_FromName(const char* name,
                                                             WeftArchiveFormat* out);

/** Opens a file and lists its members. Its content tells the format, not its name. A .npy file is
 *  an archive of one member, "arr_0". The file stays open until the last release, so saving over
 *  its path does not change what is loaded.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_IO` if the file cannot be read, is of another format, or is cut
 *    short or malformed as a whole; `WEFT_ERROR_UNSUPPORTED` for a zip in several files, a
 *    safetensors name with a zero byte, or a .npy file past Weft's limits.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArchive_Open(const char* path, WeftArchive** out);

/** The number of members, with those that cannot be loaded.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int64_t WeftArchive_GetCount(const WeftArchive* archive);

/** A member's name, in UTF-8, without the ".npy" that an .npz file adds, unless another entry of
 * the zip has that name. No two are the same.
 *  @ownership Borrowed from `archive`. @errors None; NULL for a bad handle or index. @waits No. */
WEFT_API const char* WeftArchive_GetName(const WeftArchive* archive, int64_t index);

/** The dtype that loading a member with no options gives, or 0 if that is sure to be refused.
 *  @ownership Unchanged. @errors None; 0 for a bad handle or index. @waits No. */
WEFT_API WeftDType WeftArchive_GetDType(const WeftArchive* archive, int64_t index);

/** A member's type as its format spells it, such as "<M8[ns]", "[('x', '<f4')]" or "F8_E4M3".
 *  It is empty for one that is no array, or whose header cannot be read or is past Weft's limits.
 *  @ownership Borrowed from `archive`. @errors None; NULL for a bad handle or index. @waits No. */
WEFT_API const char* WeftArchive_GetStoredType(const WeftArchive* archive, int64_t index);

/** The number of a member's axes. It is 0 too if its stored type is empty, or it has more than 32.
 *  @ownership Unchanged. @errors None; 0 for a bad handle or index. @waits No. */
WEFT_API int32_t WeftArchive_GetNDim(const WeftArchive* archive, int64_t index);

/** A member's extents, one for each axis.
 *  @ownership Borrowed from `archive`. @errors None; NULL for a bad handle or index. @waits No. */
WEFT_API const int64_t* WeftArchive_GetShape(const WeftArchive* archive, int64_t index);

/** Flags of #WeftLoadOptions. */
enum {
  /** Loads `datetime64` and `timedelta64` as `int64` counts of their unit. Dates count from the
   *  start of 1970, and NaT is the least `int64`. Other dtypes load as they would without it. */
  WEFT_LOAD_TIMES_AS_INT64 = 1
};

/** What to take from a member whose dtype Weft lacks. */
typedef struct WeftLoadOptions {
  uint64_t struct_size; /**< `sizeof(WeftLoadOptions)`. */
  uint64_t flags;       /**< The `WEFT_LOAD_` flags. */
  /** The field to load from a structured array; a nested one is "outer.inner". Axes that the field
   *  has follow the member's. */
  const char* field;
} WeftLoadOptions;

/** Reads one member onto a stream. A `name` of NULL stands for the only one. A member in Fortran
 *  order keeps that order in its own axes. `unit`, unless it is NULL, gets that of dates or
 * durations as NumPy spells it, such as "ns" or "15m"; for anything else it is empty.
 *  @ownership Release `out` and `unit`.
 *  @errors The usual, also for a name or field that the archive lacks; `WEFT_ERROR_IO` if the
 *    member is damaged or no array; `WEFT_ERROR_UNSUPPORTED` if it has a dtype that Weft lacks or
 *    more than 32 axes, is encrypted, or is compressed by another method than deflate. The other
 *    members can still be loaded.
 *  @waits It may. */
WEFT_API WEFT_MUST_USE WeftError* WeftArchive_Load(const WeftArchive* archive, const char* name,
                                                   const WeftStream* stream,
                                                   const WeftLoadOptions* options, WeftArray** out,
                                                   WeftText** unit);

/** Writes arrays to exactly `path`, as WeftArray_SaveNpy() does one: an error leaves an older file
 *  whole. They may be any views, on any devices, or scalars. The names are UTF-8, and all differ;
 *  in an .npz they have no control characters but tabs and line ends, and in safetensors none is
 *  `__metadata__`.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_IO` if the file cannot be written; `WEFT_ERROR_UNSUPPORTED` for a
 *    dtype that the format lacks; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArchive_Save(const WeftArray* const* arrays,
                                                   const char* const* names, int32_t count,
                                                   const char* path, WeftArchiveFormat format);

/** Adds a reference.
 *  @ownership Release `archive` once more. @errors None. @waits No. */
WEFT_API void WeftArchive_Retain(const WeftArchive* archive);

/** Drops a reference. The last closes the file; arrays that were loaded live on.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftArchive_Release(const WeftArchive* archive);

WEFT_END_DECLS

#endif
