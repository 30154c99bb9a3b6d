/** @file
 *  Formulas given as text, which run as one pass with no temporaries.
 */
#ifndef WEFT_EXPR_H
#define WEFT_EXPR_H

#include <weft/base.h>
#include <weft/op.h>
#include <weft/reduce.h>

WEFT_BEGIN_DECLS

/** Parses a formula such as "a*b + c*sin(d)", whose inputs have the `count` given names.
 *
 *  It has Python's syntax and precedence for `+ - * / // % **`, comparisons, `& | ^ ~ << >>` and
 *  numbers, which are weak; the names `True`, `False`, `pi`, `e`, `inf` and `nan`, unless an input
 *  has the name; and calls of any op, `where`, `clip` and any dtype (a cast). Assignments may come
 *  first, as in "d = a - b; d*d". They change no array. The limits are 64 inputs, 16,384 bytes,
 *  1,024 distinct terms and 100 levels of nesting. An error gives the column.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftExpr_Create(const char* text, const char* const* names,
                                                  int32_t count, WeftExpr** out);

/** Adds a reference.
 *  @ownership Release `expr` once more. @errors None. @waits No. */
WEFT_API void WeftExpr_Retain(const WeftExpr* expr);

/** Drops a reference.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftExpr_Release(const WeftExpr* expr);

/** The text that the formula was made from.
 *  @ownership Borrowed from `expr`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftExpr_GetText(const WeftExpr* expr);

/** The number of inputs.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftExpr_GetInputCount(const WeftExpr* expr);

/** The name of an input, or NULL if there is none at `index`.
 *  @ownership Borrowed from `expr`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftExpr_GetInputName(const WeftExpr* expr, int32_t index);

/** Evaluates the formula on arrays and scalars, given in the order of the names, with the same bits
 *  as the separate calls of elementwise.h. Inputs that the text does not use play no part.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftExpr_Eval(const WeftExpr* expr,
                                                const WeftArray* const* inputs, int32_t count,
                                                WeftArray** out);

/** WeftExpr_Eval() into an array that exists, to whose shape the inputs broadcast.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftExpr_EvalInto(const WeftExpr* expr,
                                                    const WeftArray* const* inputs, int32_t count,
                                                    const WeftArray* into);

/** WeftArray_Reduce() of the formula's values, which are never stored.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftExpr_Reduce(WeftReduction reduction, const WeftExpr* expr,
                                                  const WeftArray* const* inputs, int32_t count,
                                                  const int32_t* axes, int32_t naxes,
                                                  const WeftReduceOptions* options,
                                                  WeftArray** out);

/** WeftExpr_Reduce() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftExpr_ReduceInto(WeftReduction reduction, const WeftExpr* expr,
                                                      const WeftArray* const* inputs, int32_t count,
                                                      const int32_t* axes, int32_t naxes,
                                                      const WeftReduceOptions* options,
                                                      const WeftArray* into);

WEFT_END_DECLS

#endif
