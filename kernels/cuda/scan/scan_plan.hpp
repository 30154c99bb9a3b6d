// A ScanTask as launches of kernels/cuda/device/scan.cuh or segment_totals.cuh, in the terms of
// scan_tiles.cuh. It needs no GPU.
#pragma once

#include "kernels/common/scan_tasks.hpp"
#include "kernels/cuda/kernel_plan.hpp"

namespace weft::impl::cuda {

class ScanPlan {
 public:
  // The task must outlive it, and it must outlive its launches.
  explicit ScanPlan(const ScanTask& task);

  // Groups of columns are launched in batches, which use the same scratch memory in turn.
  [[nodiscard]] int64_t batch_count() const { return ceil_divide(groups(), batch_groups_); }
  [[nodiscard]] uint64_t scratch_bytes() const;

  // The parameters lack their last field, a RangeReport.
  [[nodiscard]] KernelPlan plan_batch(int64_t batch, std::byte* scratch) const;

 private:
  void choose_tile();
  [[nodiscard]] int64_t choose_walk_rows() const;
  [[nodiscard]] int choose_skew() const;
  [[nodiscard]] int64_t affordable_groups() const;
  [[nodiscard]] int resident_blocks(bool wide_index) const;
  [[nodiscard]] KernelSpec spec() const;
  void add_look_back(Parameters& parameters, std::byte* words, int64_t group_count) const;
  void add_tile_totals(KernelPlan& plan, std::byte* states, int64_t columns) const;

  [[nodiscard]] bool is_totals() const { return task_.kind == ScanKind::totals; }
  [[nodiscard]] bool is_chained() const { return walk_rows_ == 0 && tiles() > 1; }
  [[nodiscard]] int64_t groups() const { return groups_with(skew_); }
  [[nodiscard]] int64_t groups_with(int skew) const {
    return ceil_divide(columns_.size() + std::max(skew - 1, 0), tile_columns_ - skew);
  }
  [[nodiscard]] int64_t tiles() const { return ceil_divide(rows_.size(), tile_rows()); }
  [[nodiscard]] int64_t tile_rows() const { return int64_t{k_block_size} / tile_columns_ * items_; }
  [[nodiscard]] int cell_size() const;
  [[nodiscard]] int widest_chained_tile() const;
  [[nodiscard]] int radix_bits() const;
  [[nodiscard]] int levels() const;
  [[nodiscard]] int64_t nodes_below(int end) const;
  [[nodiscard]] int64_t nodes() const { return nodes_below(levels()); }
  [[nodiscard]] int64_t words_per_group() const;
  [[nodiscard]] int64_t tile_start_words() const;

  const ScanTask& task_;
  Program program_;
  IterationSpace rows_;
  IterationSpace columns_;
  int state_size_;
  bool has_one_factor_;
  int items_ = 1;
  int tile_columns_ = 1;
  int skew_ = 0;
  int64_t walk_rows_ = 0;  // 0 unless each block walks through whole lines
  int64_t batch_groups_ = 1;
};

}  // namespace weft::impl::cuda
