/** @file
 *  NumPy's .npy files.
 */
#ifndef WEFT_NPY_H
#define WEFT_NPY_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** Reads a file of format 1, 2 or 3, in either byte order, onto a stream; it may wait. A file in
 *  Fortran order gives a column-major array. Large files are streamed. A file that cannot be read
 *  or is malformed gives `WEFT_ERROR_IO`, and a dtype that Weft lacks `WEFT_ERROR_UNSUPPORTED`. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LoadNpy(const WeftStream* stream, const char* path,
                                                    WeftArray** out);

/** Waits, and writes the array to exactly `path`. The file is written under another name and then
 *  renamed, so `WEFT_ERROR_IO` leaves an older file whole. The format has no `bfloat16`, which
 *  gives `WEFT_ERROR_UNSUPPORTED`. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SaveNpy(const WeftArray* array, const char* path);

WEFT_END_DECLS

#endif
