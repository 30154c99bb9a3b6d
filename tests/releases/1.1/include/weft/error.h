/** @file
 *  Errors as values.
 */
#ifndef WEFT_ERROR_H
#define WEFT_ERROR_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** The kind of a failure: one of the `WEFT_ERROR_` constants. */
typedef int32_t WeftErrorCode;

enum {
  WEFT_ERROR_INVALID_ARGUMENT = 1, /**< The call is wrong as written. */
  WEFT_ERROR_OUT_OF_MEMORY = 2,    /**< Host or device memory, or the pool's limit, ran out. */
  WEFT_ERROR_UNSUPPORTED = 3,      /**< The device, the build or a missing library rules it out. */
  WEFT_ERROR_NO_DEVICE = 4,        /**< The device asked for cannot be used. */
  WEFT_ERROR_COMPILE = 5,          /**< A kernel did not compile or load. */
  WEFT_ERROR_IO = 6,               /**< A file or a connection failed, or a file is malformed. */
  WEFT_ERROR_OUT_OF_RANGE = 7,     /**< An index lies outside its array. */
  WEFT_ERROR_DEVICE_LOST = 8,      /**< A fault has ended this process's use of the GPU. */
  WEFT_ERROR_INTERNAL = 9,         /**< A defect in Weft or in a library under it. */
  /** A matrix is singular, or not positive definite (linalg.h). Any call that can report
   *  `WEFT_ERROR_OUT_OF_RANGE` from earlier work can report this likewise. */
  WEFT_ERROR_SINGULAR = 10
};

/** The error's `WEFT_ERROR_` code.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftError_GetCode(const WeftError* error);

/** The function, the argument, what it got and what it needs, in UTF-8.
 *  @ownership Borrowed from `error`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftError_GetMessage(const WeftError* error);

/** Frees an error.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftError_Release(WeftError* error);

/** The number of error codes; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftErrorCode_GetCount(void);

/** A name such as "out_of_memory", or NULL for an unknown code.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftErrorCode_GetName(WeftErrorCode code);

WEFT_END_DECLS

#endif
