// A group is the threads of a block that share results, and merge their states at the end. A part
// is the share of a result's values that one block folds.
#pragma once

#include "kernels/cuda/device/parameters.hpp"

namespace weft::impl::cuda {

struct FoldRowsParameters {
  int64_t group_bits;  // a group has 2^group_bits threads, unless Config::k_group_bits says so
};

struct FoldStagesParameters {
  int64_t count;   // of rows
  int64_t length;  // of each
};

struct FoldColumnsParameters {
  NarrowDivisor groups;  // of a block
};

struct FoldResultsParameters {
  int64_t count;   // of results
  int64_t length;  // the values behind each
  Divisor blocks_per_part;
  int64_t parts;
  NarrowDivisor merging_groups;  // of a block of the second pass
  Address partials;              // with several parts, each one's state for each result
};

}  // namespace weft::impl::cuda
