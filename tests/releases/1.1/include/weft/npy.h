/** @file
 *  NumPy's .npy files.
 */
#ifndef WEFT_NPY_H
#define WEFT_NPY_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** Reads a file of format 1, 2 or 3, in either byte order, onto a stream. A file in Fortran order
 *  gives a column-major array. Large files are streamed. For dates, and for a field of a
 *  structured array, see WeftArchive_Load().
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_IO` if the file cannot be read or is malformed;
 *    `WEFT_ERROR_UNSUPPORTED` for a dtype that Weft lacks or more than 32 axes.
 *  @waits It may. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LoadNpy(const WeftStream* stream, const char* path,
                                                    WeftArray** out);

/** Writes the array to exactly `path`. The file is written under another name and then renamed, so
 *  an error leaves an older file whole.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_IO` if the file cannot be written; `WEFT_ERROR_UNSUPPORTED` for
 *    `bfloat16`, which the format lacks; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SaveNpy(const WeftArray* array, const char* path);

WEFT_END_DECLS

#endif
