#include "tests/bench/check.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "tests/bench/machine.hpp"
#include "tests/bench/random.hpp"

namespace weft::bench {
namespace {

std::set<std::int64_t> sample_positions(std::int64_t size) {
  std::set<std::int64_t> positions;
  for (std::int64_t index = 0; index < std::min<std::int64_t>(size, 20); ++index) {
    positions.insert({index, size - 1 - index});
  }
  for (std::int64_t index = 0; index < 40; ++index) {
    const auto position = static_cast<std::int64_t>(random_bits(0, index) >> 1) % size;
    // Round positions are where one block's work meets the next one's.
    positions.insert({position, position / 4096 * 4096, position / 65536 * 65536});
  }
  return positions;
}

bool agree(double got, double wanted) {
  return std::abs(got - wanted) / std::max(std::abs(wanted), 0.05) < 2e-5;
}

}  // namespace

void check_values(const void* data, std::int64_t size, const Expected& expected) {
  for (const std::int64_t position : sample_positions(size)) {
    const double got = read_element(data, position);
    const double wanted = expected(position);
    if (!agree(got, wanted)) {
      std::ostringstream message;
      message.precision(12);
      message << "Weft gave " << got << " at " << position << ", not " << wanted;
      throw std::runtime_error(message.str());
    }
  }
}

void check_values(const ArrayPtr& result, const Expected& expected) {
  check(WeftStream_Synchronize(WeftArray_GetStream(result.get())));
  check_values(WeftArray_GetData(result.get()), WeftArray_GetSize(result.get()), expected);
}

}  // namespace weft::bench
