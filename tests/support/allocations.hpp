#pragma once

#include <cstdint>

namespace weft::test {

/** How often this thread has called `operator new`, in the tests or in the library. Tag the cases
 *  that ask `[heap]`. */
std::uint64_t heap_allocations();

}  // namespace weft::test
