/** @file
 *  Strings that the library makes for the caller.
 */
#ifndef WEFT_TEXT_H
#define WEFT_TEXT_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** The characters, in UTF-8 and ending in a zero byte.
 *  @ownership Borrowed from `text`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftText_GetData(const WeftText* text);

/** The number of bytes before the closing zero.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftText_GetLength(const WeftText* text);

/** Adds a reference.
 *  @ownership Release `text` once more. @errors None. @waits No. */
WEFT_API void WeftText_Retain(const WeftText* text);

/** Drops a reference.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftText_Release(const WeftText* text);

WEFT_END_DECLS

#endif
