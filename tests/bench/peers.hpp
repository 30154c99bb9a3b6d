// CUB and Thrust on the same inputs as Weft. On the CPU the lists are empty.
#pragma once

#include <vector>

#include "tests/bench/input.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {

// Differences along axis 0 of a row-major array, taken `passes` times; each pass drops `dropped`
// leading positions of that axis from the result. A matrix must be float32.
std::vector<Peer> difference_peers(const Input& x, int passes, int dropped);

// The adjacent difference of a contiguous vector, in place.
std::vector<Peer> in_place_peers(const Input& x);

// The sum of a contiguous float32 array.
std::vector<Peer> sum_peers(const Input& x);

}  // namespace weft::bench
