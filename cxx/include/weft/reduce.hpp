/** @file
 *  Reductions over any set of axes.
 *
 *  Each comes in three forms: `sum(x, axes, options)` gives a new array,
 *  `sum_into(x, into, axes, options)` writes to one that exists, and as the last step of a lambda
 *  given to weft::fuse() it reduces the formula's values without storing them.
 */
#pragma once

#include <weft/reduce.h>

#include <cstdint>
#include <weft/array.hpp>
#include <weft/detail/flags.hpp>
#include <weft/op.hpp>
#include <weft/shape.hpp>
#include <weft/term.hpp>

namespace weft {

/** Options of a reduction, set in a chain: `ReduceOptions().keep_dims().correction(1)`. */
class ReduceOptions {
 public:
  /** The defaults. */
  ReduceOptions() noexcept { options_.struct_size = sizeof(options_); }

  /** Reduced axes stay, with extent 1. */
  ReduceOptions& keep_dims(bool on = true) noexcept { return set(WEFT_REDUCE_KEEP_DIMS, on); }

  /** NaNs are left out, as by `nansum`, `nanmax` and the like. */
  ReduceOptions& skip_nan(bool on = true) noexcept { return set(WEFT_REDUCE_SKIP_NAN, on); }

  /** For var and std: the divisor is the count less this (NumPy's `ddof`). */
  ReduceOptions& correction(double value) noexcept {
    options_.correction = value;
    return *this;
  }

  /** For sum, prod, mean, var and std: the elements are cast to it, and the result has it. */
  ReduceOptions& dtype(DType type) noexcept {
    options_.dtype = to_c(type);
    return *this;
  }

  /** The C struct, borrowed. */
  [[nodiscard]] const WeftReduceOptions* get() const noexcept { return &options_; }

 private:
  ReduceOptions& set(std::uint64_t flag, bool on) noexcept {
    options_.flags = detail::with_flag(options_.flags, flag, on);
    return *this;
  }

  WeftReduceOptions options_{};
};

/** Folds the given axes of `x`; by default, all of them. */
inline Array reduce(Reduction reduction, const Array& x, const Axes& axes = {},
                    const ReduceOptions& options = {}) {
  return Array::from_call(WeftArray_Reduce, to_c(reduction), x.get(), axes.data(), axes.count(),
                          options.get());
}

/** reduce() into an array that exists. */
inline void reduce_into(Reduction reduction, const Array& x, const Array& into,
                        const Axes& axes = {}, const ReduceOptions& options = {}) {
  check(WeftArray_ReduceInto(to_c(reduction), x.get(), axes.data(), axes.count(), options.get(),
                             into.get()));
}

/** A reduced formula, which a lambda given to weft::fuse() can only return. */
struct ReducedTerm {
  Reduction reduction;   /**< How the values are folded. */
  Term term;             /**< The values. */
  Axes axes;             /**< The axes to fold. */
  ReduceOptions options; /**< The reduction's options. */
};

/** reduce() inside weft::fuse(). */
inline ReducedTerm reduce(Reduction reduction, const Term& x, const Axes& axes = {},
                          const ReduceOptions& options = {}) {
  return {reduction, x, axes, options};
}

/** Defines the three forms of a reduction. */
#define WEFT_REDUCTION_FUNCTION(fold)                                                           \
  inline Array fold(const Array& x, const Axes& axes = {}, const ReduceOptions& options = {}) { \
    return reduce(Reduction::fold, x, axes, options);                                           \
  }                                                                                             \
  inline void fold##_into(const Array& x, const Array& into, const Axes& axes = {},             \
                          const ReduceOptions& options = {}) {                                  \
    reduce_into(Reduction::fold, x, into, axes, options);                                       \
  }                                                                                             \
  inline ReducedTerm fold(const Term& x, const Axes& axes = {},                                 \
                          const ReduceOptions& options = {}) {                                  \
    return reduce(Reduction::fold, x, axes, options);                                           \
  }

/** The sum; integers widen to 64 bits. */
WEFT_REDUCTION_FUNCTION(sum)
/** The product; integers widen to 64 bits. */
WEFT_REDUCTION_FUNCTION(prod)
/** The smallest element. minimum() compares two arrays. */
WEFT_REDUCTION_FUNCTION(min)
/** The largest element. maximum() compares two arrays. */
WEFT_REDUCTION_FUNCTION(max)
/** Whether every element is nonzero. */
WEFT_REDUCTION_FUNCTION(all)
/** Whether some element is nonzero. */
WEFT_REDUCTION_FUNCTION(any)
/** The number of nonzero elements. */
WEFT_REDUCTION_FUNCTION(count_nonzero)
/** The arithmetic mean. */
WEFT_REDUCTION_FUNCTION(mean)
/** The variance. */
WEFT_REDUCTION_FUNCTION(var)
/** The standard deviation. */
WEFT_REDUCTION_FUNCTION(std)
/** The position of the first smallest element, in row-major order over the reduced axes. */
WEFT_REDUCTION_FUNCTION(argmin)
/** The position of the first largest element, in row-major order over the reduced axes. */
WEFT_REDUCTION_FUNCTION(argmax)

#undef WEFT_REDUCTION_FUNCTION

}  // namespace weft
