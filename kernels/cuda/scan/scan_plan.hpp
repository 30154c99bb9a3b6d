// A ScanTask as launches of kernels/cuda/device/scan.cuh, whose terms it uses. It needs no GPU.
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
  [[nodiscard]] int64_t affordable_groups() const;
  [[nodiscard]] KernelSpec spec() const;

  [[nodiscard]] int64_t groups() const { return ceil_divide(columns_.size(), tile_columns_); }
  [[nodiscard]] int64_t tiles() const { return ceil_divide(rows_.size(), tile_rows()); }
  [[nodiscard]] int64_t tile_rows() const { return int64_t{k_block_size} / tile_columns_ * items_; }
  [[nodiscard]] int widest_chained_tile() const;
  [[nodiscard]] int radix_bits() const;
  [[nodiscard]] int levels() const;
  [[nodiscard]] int64_t nodes() const;
  [[nodiscard]] int64_t words_per_group() const;
  [[nodiscard]] int64_t tile_start_words() const;

  const ScanTask& task_;
  Program program_;
  IterationSpace rows_;
  IterationSpace columns_;
  int state_size_;
  int items_ = 1;
  int tile_columns_ = 1;
  int64_t walk_rows_ = 0;  // 0 unless each block walks through whole lines
  int64_t batch_groups_ = 1;
};

}  // namespace weft::impl::cuda
