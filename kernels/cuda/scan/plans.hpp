// A ScanTask as launches of kernels/cuda/scan/device/scan.cuh or segment_totals.cuh. It needs no
// GPU.
#pragma once

#include "kernels/cuda/scan/tiling.hpp"

namespace weft::impl::cuda {

class ScanPlan {
 public:
  // The task must outlive it, and it must outlive its launches. `cache_bytes` is the size of the
  // second-level cache.
  ScanPlan(const ScanTask& task, int multiprocessors, int64_t cache_bytes);
  ScanPlan(const ScanPlan&) = delete;
  ScanPlan& operator=(const ScanPlan&) = delete;
  ~ScanPlan() = default;

  // Groups of columns are launched in batches, which use the same scratch memory in turn.
  [[nodiscard]] int64_t batch_count() const { return ceil_divide(tiling_.groups(), batch_groups_); }
  [[nodiscard]] uint64_t scratch_bytes() const;

  // The parameters lack their last field, a RangeReport.
  [[nodiscard]] KernelPlan plan_batch(int64_t batch, std::byte* scratch) const;

 private:
  [[nodiscard]] bool lies_like_cells(int operand) const;
  [[nodiscard]] int copied_input() const;
  [[nodiscard]] int64_t choose_blocks_ahead(int multiprocessors, int64_t cache_bytes) const;
  [[nodiscard]] int resident_blocks(bool wide_index) const;
  [[nodiscard]] KernelSpec spec() const;
  void add_scan_settings(KernelSpec& spec) const;
  void add_look_back(ParameterList& parameters, std::byte* words, int64_t group_count) const;
  void add_tile_totals(KernelPlan& plan, std::byte* states, int64_t columns) const;
  void add_tiles(ParameterList& parameters, int64_t first_group, int64_t group_count) const;
  void add_cuts(ParameterList& parameters, std::byte* tile_starts) const;

  const ScanTask& task_;
  ScanMatrix matrix_;
  ScanTiling tiling_;
  int64_t blocks_ahead_;
  int64_t batch_groups_ = 1;
};

}  // namespace weft::impl::cuda
