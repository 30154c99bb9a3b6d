/** @file
 *  A thread's share of a one-dimensional grid's work, in 64 bits.
 */
#pragma once

#include <weft/attributes.hpp>
#include <weft/integers.cuh>

namespace weft {

/** This thread's place among all those of the grid, along x. */
WEFT_DEVICE_FUNCTION int64_t thread_index() {
  return (static_cast<int64_t>(blockIdx.x) * blockDim.x) + threadIdx.x;
}

/** The threads of the grid, along x. */
WEFT_DEVICE_FUNCTION int64_t thread_count() {
  return static_cast<int64_t>(gridDim.x) * blockDim.x;
}

/** Evenly spaced indices, for a range-based `for`. */
class IndexRange {
 public:
  /** Where the loop stops. */
  struct End {
    int64_t limit; /**< The first index left out. */
  };

  /** The loop's place. */
  struct Iterator {
    int64_t index; /**< The current index. */
    int64_t step;  /**< The distance to the next. */

    /** @cond */
    WEFT_DEVICE_FUNCTION int64_t operator*() const { return index; }
    WEFT_DEVICE_FUNCTION void operator++() { index += step; }
    WEFT_DEVICE_FUNCTION bool operator!=(End end) const { return index < end.limit; }
    /** @endcond */
  };

  /** From `first` up to `limit`, by a positive `step`. */
  WEFT_DEVICE_FUNCTION IndexRange(int64_t first, int64_t limit, int64_t step)
      : begin_{first, step}, end_{limit} {}

  /** The first index. */
  WEFT_DEVICE_FUNCTION Iterator begin() const { return begin_; }
  /** The limit. */
  WEFT_DEVICE_FUNCTION End end() const { return end_; }

 private:
  Iterator begin_;
  End end_;
};

/** This thread's indices below `count`. Over a grid of any size, each index comes up once. */
WEFT_DEVICE_FUNCTION IndexRange grid_stride(int64_t count) {
  return {thread_index(), count, thread_count()};
}

/** This thread's indices below `count`, which come up once in each block of any shape. */
WEFT_DEVICE_FUNCTION IndexRange block_stride(int64_t count) {
  return {(((threadIdx.z * blockDim.y) + threadIdx.y) * blockDim.x) + threadIdx.x, count,
          blockDim.x * blockDim.y * blockDim.z};
}

}  // namespace weft
