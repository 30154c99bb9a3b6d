// What the tests do differently under a sanitizer.
#pragma once

#include <utility>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define WEFT_TEST_SANITIZED 1
#else
#define WEFT_TEST_SANITIZED 0
#endif

namespace weft::test {

/** A variable for a child process in which the check for leaks at exit cannot work. */
inline constexpr std::pair k_no_leak_check{"LSAN_OPTIONS", "detect_leaks=0"};

}  // namespace weft::test
