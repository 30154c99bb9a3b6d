// An operation on large arrays: checked, timed beside its peers, and reported.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tests/bench/handles.hpp"
#include "tests/bench/rows.hpp"

namespace weft::bench {

// The value that a result must have at a row-major position, computed by plain host code.
// For uint8 it is taken modulo 256.
using Expected = std::function<double(std::int64_t position)>;

// Another library's way to the same result. The call returns the address of the first element.
struct Peer {
  std::string name;
  std::function<std::shared_ptr<void>()> call;
};

struct Workload {
  std::function<ArrayPtr()> call;  // The result must be row-major.
  Extents shape;                   // The result's.
  Expected expected;
  double bytes_read = 0;
  std::vector<Peer> peers = {};
  std::function<void()> restore = [] {};  // Undoes a call that works in place.
};

// Compares both ends and a sample between them, and throws if one differs.
void check_values(const std::string& who, const void* data, WeftDType dtype, std::int64_t size,
                  const Expected& expected);
void check_values(const ArrayPtr& result, const Expected& expected);

// A row with a target in T, and one shown against the bandwidth limit.
Row target_row(std::string name, double target, std::function<Workload()> make);
Row neighbour_row(std::string name, std::function<Workload()> make);

}  // namespace weft::bench
