/** @file
 *  Left and right, for adjacent differences and for searching.
 */
#ifndef WEFT_SIDE_H
#define WEFT_SIDE_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** One of the `WEFT_SIDE_` constants: the neighbour that WeftArray_AdjacentDifference() pairs an
 *  element with, or the end of a run of equal elements that WeftArray_SearchSorted() finds. */
typedef int32_t WeftSide;

enum {
  WEFT_SIDE_LEFT = 0, /**< Towards the start of the axis. */
  WEFT_SIDE_RIGHT = 1 /**< Towards its end. */
};

/** The number of sides; they run from 0, unlike other enumerations, to one less than this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftSide_GetCount(void);

/** The side with a name such as "left".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftSide_FromName(const char* name, WeftSide* out);

/** The name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftSide_GetName(WeftSide side);

WEFT_END_DECLS

#endif
