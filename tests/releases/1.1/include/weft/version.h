/** @file
 *  The version of the headers and of the library.
 */
#ifndef WEFT_VERSION_H
#define WEFT_VERSION_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

enum {
  WEFT_VERSION_MAJOR = 1, /**< Part of the library's SONAME. */
  WEFT_VERSION_MINOR = 1, /**< Grows with each release that adds to the ABI. */
  WEFT_VERSION_PATCH = 0, /**< Grows with each release that only corrects. */
  /** The headers' version in the form of Weft_GetVersion(). */
  WEFT_VERSION = (WEFT_VERSION_MAJOR * 1000000) + (WEFT_VERSION_MINOR * 1000) + WEFT_VERSION_PATCH
};

/** The loaded library's version: major * 1,000,000 + minor * 1,000 + patch.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API uint32_t Weft_GetVersion(void);

/** The loaded library's version as text, such as "1.0.0".
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* Weft_GetVersionString(void);

WEFT_END_DECLS

#endif
