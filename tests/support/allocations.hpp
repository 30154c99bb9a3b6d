#pragma once

#include <cstdint>

namespace weft::test {

/** How often this thread has called `operator new`, in the tests or in the library. Tag the cases
 *  that ask `[heap]`. */
std::uint64_t heap_allocations();

/** The blocks that this thread has got from `operator new`, less those that it has deleted. */
std::int64_t heap_blocks_held();

/** Until the end of the scope, this thread's calls of `operator new` fail after the first
 *  `successes`. Tag the cases that use it `[heap]`. */
class HeapShortage {
 public:
  explicit HeapShortage(std::uint64_t successes = 0);
  HeapShortage(const HeapShortage&) = delete;
  HeapShortage& operator=(const HeapShortage&) = delete;
  ~HeapShortage();
};

}  // namespace weft::test
