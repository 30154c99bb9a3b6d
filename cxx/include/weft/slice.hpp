/** @file
 *  What goes between the brackets of an array.
 *
 *  | NumPy             | C++                                  |
 *  |-------------------|--------------------------------------|
 *  | `x[3]`            | `x[3]`                               |
 *  | `x[1:-1]`         | `x[{1, -1}]` or `x[Slice(1, -1)]`    |
 *  | `x[1:]`, `x[:-1]` | `x[Slice::from(1)]`, `x[Slice::until(-1)]` |
 *  | `x[::-1]`         | `x[Slice::every(-1)]`                |
 *  | `x[5::-2]`        | `x[{5, {}, -2}]`                     |
 *  | `x[:, 0]`         | `x(Slice(), 0)`                      |
 *  | `x[..., None]`    | `x(Ellipsis(), NewAxis())`           |
 */
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

namespace weft {

/** Python's `start:stop:step`. Negative bounds count from the end, and bounds are clamped. */
class Slice {
 public:
  /** A bound; `{}` leaves that end open. */
  using Bound = std::optional<std::int64_t>;

  /** `:` */
  constexpr Slice() noexcept : Slice({}, {}) {}

  /** `start:stop:step` */
  constexpr Slice(Bound start, Bound stop, std::int64_t step = 1) noexcept
      : start_(start.value_or(step < 0 ? k_highest : k_lowest)),
        stop_(stop.value_or(step < 0 ? k_lowest : k_highest)),
        step_(step) {}

  /** `start:` */
  static constexpr Slice from(std::int64_t start) noexcept { return {start, {}}; }

  /** `:stop` */
  static constexpr Slice until(std::int64_t stop) noexcept { return {{}, stop}; }

  /** Every `step`th element of the whole axis. */
  static constexpr Slice every(std::int64_t step) noexcept { return {{}, {}, step}; }

  /** The first position, as WeftArray_Slice() takes it. */
  [[nodiscard]] constexpr std::int64_t start() const noexcept { return start_; }

  /** The position to stop before, as WeftArray_Slice() takes it. */
  [[nodiscard]] constexpr std::int64_t stop() const noexcept { return stop_; }

  /** The distance between positions. */
  [[nodiscard]] constexpr std::int64_t step() const noexcept { return step_; }

 private:
  static constexpr std::int64_t k_lowest = std::numeric_limits<std::int64_t>::min();
  static constexpr std::int64_t k_highest = std::numeric_limits<std::int64_t>::max();

  std::int64_t start_;
  std::int64_t stop_;
  std::int64_t step_;
};

/** Inserts an axis of extent 1, as NumPy's `None`. */
struct NewAxis {};

/** Stands for all the axes that the other subscripts leave, as Python's three dots. */
struct Ellipsis {};

}  // namespace weft
