/** @file
 *  Operations along an axis, in which each element depends on its neighbours.
 *
 *  cumsum() and its kin also come as `cumsum_into(x, into, axis, options)`.
 */
#pragma once

#include <weft/scan.h>

#include <cstdint>
#include <weft/array.hpp>
#include <weft/detail/flags.hpp>
#include <weft/op.hpp>
#include <weft/side.hpp>

namespace weft {

/** Options of a scan, set in a chain: `ScanOptions().exclusive().reversed()`. */
class ScanOptions {
 public:
  /** The defaults. */
  ScanOptions() noexcept { options_.struct_size = sizeof(options_); }

  /** Each result leaves out its own element, and the first is the identity. */
  ScanOptions& exclusive(bool on = true) noexcept { return set(WEFT_SCAN_EXCLUSIVE, on); }

  /** The scan runs from the end of the axis to its start. */
  ScanOptions& reversed(bool on = true) noexcept { return set(WEFT_SCAN_REVERSED, on); }

  /** NaNs are left out, as by `nancumsum`. */
  ScanOptions& skip_nan(bool on = true) noexcept { return set(WEFT_SCAN_SKIP_NAN, on); }

  /** For sum, prod and linear_scan(): the elements are cast to it, and the result has it. */
  ScanOptions& dtype(DType type) noexcept {
    options_.dtype = to_c(type);
    return *this;
  }

  /** The C struct, borrowed. */
  [[nodiscard]] const WeftScanOptions* get() const noexcept { return &options_; }

 private:
  ScanOptions& set(std::uint64_t flag, bool on) noexcept {
    options_.flags = detail::with_flag(options_.flags, flag, on);
    return *this;
  }

  WeftScanOptions options_{};
};

/** The running sum, prod, min or max along an axis; the result has the shape of `x`. */
inline Array scan(Reduction reduction, const Array& x, std::int32_t axis = -1,
                  const ScanOptions& options = {}) {
  return Array::from_call(WeftArray_Scan, to_c(reduction), x.get(), axis, options.get());
}

/** scan() into an array that exists. Given `x` itself it needs no second array. */
inline void scan_into(Reduction reduction, const Array& x, const Array& into,
                      std::int32_t axis = -1, const ScanOptions& options = {}) {
  check(WeftArray_ScanInto(to_c(reduction), x.get(), axis, options.get(), into.get()));
}

/** Defines the two forms of a scan. */
#define WEFT_SCAN_FUNCTION(function, fold)                                                         \
  inline Array function(const Array& x, std::int32_t axis = -1, const ScanOptions& options = {}) { \
    return scan(Reduction::fold, x, axis, options);                                                \
  }                                                                                                \
  inline void function##_into(const Array& x, const Array& into, std::int32_t axis = -1,           \
                              const ScanOptions& options = {}) {                                   \
    scan_into(Reduction::fold, x, into, axis, options);                                            \
  }

/** The running sum; integers widen to 64 bits. */
WEFT_SCAN_FUNCTION(cumsum, sum)
/** The running product; integers widen to 64 bits. */
WEFT_SCAN_FUNCTION(cumprod, prod)
/** The smallest element so far. */
WEFT_SCAN_FUNCTION(cummin, min)
/** The largest element so far. */
WEFT_SCAN_FUNCTION(cummax, max)

#undef WEFT_SCAN_FUNCTION

/** Solves `y[i] = a[i] * y[i-1] + b[i]` along an axis, with `y[0] = b[0]`. */
inline Array linear_scan(const Operand& a, const Operand& b, std::int32_t axis = -1,
                         const ScanOptions& options = {}) {
  return Array::from_call(WeftArray_LinearScan, a.get(), b.get(), nullptr, axis, options.get());
}

/** linear_scan() into an array that exists, which may be `a` or `b`. */
inline void linear_scan_into(const Operand& a, const Operand& b, const Array& into,
                             std::int32_t axis = -1, const ScanOptions& options = {}) {
  check(WeftArray_LinearScanInto(a.get(), b.get(), nullptr, axis, options.get(), into.get()));
}

/** linear_scan() with `y[-1] = initial`, which broadcasts to the shape without the axis. A moving
 *  average is `linear_scan_from(x[0], 1 - alpha, alpha * x)`. */
inline Array linear_scan_from(const Operand& initial, const Operand& a, const Operand& b,
                              std::int32_t axis = -1, const ScanOptions& options = {}) {
  return Array::from_call(WeftArray_LinearScan, a.get(), b.get(),
                          detail::given(initial, "weft::linear_scan_from: initial"), axis,
                          options.get());
}

/** linear_scan_from() into an array that exists. */
inline void linear_scan_from_into(const Operand& initial, const Operand& a, const Operand& b,
                                  const Array& into, std::int32_t axis = -1,
                                  const ScanOptions& options = {}) {
  check(WeftArray_LinearScanInto(a.get(), b.get(),
                                 detail::given(initial, "weft::linear_scan_from: initial"), axis,
                                 options.get(), into.get()));
}

/** Combines each element with its neighbour along an axis; the result has the shape of `x`.
 *  `op` is any op of two operands whose result has the dtype of `x`. Side::left gives
 *  `op(x[i], x[i-1])` and keeps the first element; Side::right is its mirror image. */
inline Array adjacent_difference(const Array& x, std::int32_t axis = -1, Side side = Side::left,
                                 Op op = Op::subtract) {
  return Array::from_call(WeftArray_AdjacentDifference, to_c(op), x.get(), axis, to_c(side));
}

/** adjacent_difference() into an array that exists. Given `x` itself it needs no second array. */
inline void adjacent_difference_into(const Array& x, const Array& into, std::int32_t axis = -1,
                                     Side side = Side::left, Op op = Op::subtract) {
  check(WeftArray_AdjacentDifferenceInto(to_c(op), x.get(), axis, to_c(side), into.get()));
}

/** `x[i+1] - x[i]` along an axis, taken `order` times, as `numpy.diff`. */
inline Array diff(const Array& x, std::int32_t order = 1, std::int32_t axis = -1) {
  return Array::from_call(WeftArray_Diff, x.get(), axis, order);
}

/** diff() into an array that exists. */
inline void diff_into(const Array& x, const Array& into, std::int32_t order = 1,
                      std::int32_t axis = -1) {
  check(WeftArray_DiffInto(x.get(), axis, order, into.get()));
}

}  // namespace weft
