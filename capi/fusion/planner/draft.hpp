// Kernels while they are being planned.
#pragma once

#include <optional>

#include "capi/fusion/planner/index_map.hpp"
#include "capi/fusion/planner/lineage.hpp"

namespace weft::impl::fusion {

// A kernel's read of a buffer. It comes from memory unless the kernel computes it.
struct Read {
  int kernel;
  View view;             // over the kernel's shape
  int computed_by = -1;  // an Instance of that kernel
};

// A step as one kernel computes it, at the places that one view of its output has.
struct Instance {
  int step;
  bool is_list;               // a short reduction, unrolled
  SmallVector<int, 4> reads;  // one for each input and, in a list, all again for each value
};

// The reduced axes of a kernel, and what its folds need of it.
struct Rows {
  uint64_t axes = 0;
  bool is_short = false;
  bool is_staged = false;  // as ReduceTask says
  bool rounds = false;
  View model;
};

struct Draft {
  struct Store {
    int instance;
    View view;
  };

  // Its rows if it took on those of `reduction`, which has its shape; or nothing if it cannot.
  // `is_used` says that the kernel reads the results.
  [[nodiscard]] std::optional<Rows> rows_with(const Step& reduction, bool is_used,
                                              std::span<const Read> reads,
                                              std::span<const Buffer> buffers) const;
  // Whether, with these rows, it may finish its folds before it stores anything.
  [[nodiscard]] bool can_stage(const Rows& with) const;
  // Whether a view would be slow to walk in the order of these rows.
  [[nodiscard]] bool is_crossed_by(const View& view, const Rows& with) const;
  // How often the program is repeated for a view: once, or for each place of short rows.
  [[nodiscard]] int copies_of(const View& view, const Rows& with) const;

  [[nodiscard]] Kernel finish(Steps steps, std::span<const Read> reads) const;

  Dims shape;
  Reason reason;
  int component;  // see Lineage
  Rows rows{};
  bool is_in_place = false;
  int weight = 0;
  int folds = 0;
  StepSet followers{};                // every kernel that must run after it
  std::vector<Instance> instances{};  // from the last step to the first
  std::vector<int> loads{};           // the reads that come from memory, so far
  std::vector<Store> stores{};
};

}  // namespace weft::impl::fusion
