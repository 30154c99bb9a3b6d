// Runs a row of Group::child in a new process, for costs that a process pays once.
#pragma once

#include <string>

#include "tests/support/temp_folder.hpp"

namespace weft::bench {

// The kernel cache of the children that start while this lives.
class EmptyCache {
 public:
  EmptyCache();

 private:
  test::TempFolder folder_;
};

struct ChildResult {
  std::string line;
  double seconds;  // From the start of the process to that line.
};

ChildResult run_child(const std::string& name);

// In the child: gives the parent its line.
void answer(const std::string& line);

}  // namespace weft::bench
