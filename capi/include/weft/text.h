/** @file
 *  Strings that the library makes for the caller.
 */
#ifndef WEFT_TEXT_H
#define WEFT_TEXT_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** The characters, in UTF-8 and ending in a zero byte. */
WEFT_API const char* WeftText_GetData(const WeftText* text);

/** The number of bytes before the closing zero. */
WEFT_API uint64_t WeftText_GetLength(const WeftText* text);

/** Adds a reference. */
WEFT_API void WeftText_Retain(const WeftText* text);

/** Drops a reference. */
WEFT_API void WeftText_Release(const WeftText* text);

WEFT_END_DECLS

#endif
