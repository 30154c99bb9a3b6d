// A ScanTask as the matrix that device/shared_tile.cuh describes, and what its entries are like.
#pragma once

#include "kernels/common/tasks/scan.hpp"

namespace weft::impl::cuda {

struct ScanMatrix {
  // The task must outlive it.
  explicit ScanMatrix(const ScanTask& scan);

  [[nodiscard]] bool is_totals() const { return task.kind == ScanKind::totals; }
  [[nodiscard]] bool is_linear() const { return task.kind == ScanKind::linear; }
  // Whether a column is several lines.
  [[nodiscard]] bool has_lines() const { return rows.size() > task.length; }
  // Whether an operand changes down a column.
  [[nodiscard]] bool varies(int operand) const;
  // The words in which a scan's tile publishes the state of a column.
  [[nodiscard]] int state_words() const;
  // The dtype of a scan's results in their entries.
  [[nodiscard]] DType kept_dtype() const;
  // The input whose bits are the entries, unless they are computed.
  [[nodiscard]] std::optional<int> plain_input() const;

  const ScanTask& task;
  IterationSpace rows;
  IterationSpace columns;
  bool has_one_factor;  // of a linear scan, all down each column
  int state_size;       // for a scan, without the exponents that are carried apart
  int entry_size;

 private:
  [[nodiscard]] bool find_one_factor() const;
  [[nodiscard]] int choose_entry_size() const;
};

}  // namespace weft::impl::cuda
