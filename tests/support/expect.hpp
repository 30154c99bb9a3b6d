// Checks for child programs and their threads, where Catch2's assertions cannot be used.
#pragma once

#include <atomic>
#include <iostream>
#include <source_location>
#include <string>

#include "tests/support/checks.hpp"

namespace weft::test {

inline std::atomic<int> unmet_expectations{0};

/** Prints what does not hold and goes on, so that other ranks are not left waiting. */
inline void expect(const Outcome& outcome, const std::string& context = "",
                   std::source_location where = std::source_location::current()) {
  if (!outcome) {
    ++unmet_expectations;
    std::cerr << std::string(where.file_name()) + ":" + std::to_string(where.line()) + ": " +
                     context + " " + outcome.problem + "\n";
  }
}

inline Outcome that(bool is_true) {
  return {is_true ? "" : "is not so"};
}

/** A child program's exit status. */
inline int expectation_status() {
  return unmet_expectations == 0 ? 0 : 1;
}

}  // namespace weft::test
