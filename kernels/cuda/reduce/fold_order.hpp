// The numbers that decide in what order a reduction's values are merged. device/parameters.hpp says
// what groups and parts are.
#pragma once

#include "kernels/cuda/elementwise/row_layout.hpp"

namespace weft::impl::cuda {

// What an order may be worked out from. For folds that round, that is the model alone.
struct OrderBasis {
  const Operands& operands;
  const IterationSpace& kept;
  const IterationSpace& reduced;
  int lead;
  uint64_t written;  // as in a RowRequest
  int state_bytes;   // of all the folds, for one result
  bool merges_cheaply;
  int multiprocessors;
};

struct RowOrder {
  explicit RowOrder(const OrderBasis& basis);

  RowLayout layout;
  int group_size;
  int unroll;
  int results;  // that a thread could take at once; it leaves the order as it is
  int64_t parts;
};

struct ColumnOrder {
  explicit ColumnOrder(const OrderBasis& basis);

  int64_t groups;  // of a block
  int unroll;
  int64_t parts;
};

}  // namespace weft::impl::cuda
