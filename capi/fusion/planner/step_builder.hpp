#pragma once

#include <span>

#include "capi/fusion/planner/step.hpp"

namespace weft::impl::fusion {

// Puts a step's program together from the nodes of others. Each function gives a node's number.
class StepBuilder {
 public:
  explicit StepBuilder(Step& step) : step_(step) { step.program.results.truncate(0); }

  // Equal views share a node.
  int read(const View& view);
  // A node like `node`, with these arguments. Equal nodes that have no parameter are shared.
  int add(Node node, std::span<const int> arguments);
  void store(int node, const View& output);

 private:
  Step& step_;
  SmallVector<int, 16> input_nodes_;
};

// The same work with no reduced axes: each fold is a fold_list, and each place along those axes has
// its own inputs and outputs. `origins` gets, for each node, the step's node that it stands for.
void unroll(const Step& step, Step& unrolled, SmallVector<int, 64>* origins = nullptr);

}  // namespace weft::impl::fusion
