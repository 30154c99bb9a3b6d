// Scans, segmented reductions, runs and adjacent differences as launches of generated kernels.
// Planning needs no GPU.
#pragma once

#include "kernels/common/tasks/adjacent.hpp"
#include "kernels/cuda/scan/tiling.hpp"

namespace weft::impl::cuda {

// Of any dtype.
inline constexpr int k_widest_item =
    std::ranges::max(k_dtypes, {}, &DTypeInfo::item_size).item_size;

// For device/scan.cuh or device/segment_totals.cuh.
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

  [[nodiscard]] KernelPlan plan_batch(int64_t batch, std::byte* scratch) const;

 private:
  [[nodiscard]] bool lies_like_entries(int operand) const;
  [[nodiscard]] int copied_input() const;
  [[nodiscard]] int64_t choose_blocks_ahead(int multiprocessors, int64_t cache_bytes) const;
  [[nodiscard]] int resident_blocks(bool wide_index) const;
  [[nodiscard]] KernelSpec spec() const;
  void add_scan_settings(KernelSpec& spec) const;
  [[nodiscard]] LookBackParameters look_back(std::byte* words, int64_t group_count) const;
  void add_tile_totals(KernelPlan& plan, std::byte* states, int64_t columns) const;
  void add_tiles(ParameterList& parameters, int64_t first_group, int64_t group_count) const;
  [[nodiscard]] BoundaryParameters boundaries(std::byte* tile_starts) const;

  const ScanTask& task_;
  ScanMatrix matrix_;
  ScanTiling tiling_;
  int64_t blocks_ahead_;
  int64_t batch_groups_ = 1;
};

KernelPlan plan_runs(const RunsTask& task);

// A task over arrays that have no gaps and lie alike, as pairs in one run of memory.
class DenseAdjacent {
 public:
  static bool suits(const AdjacentTask& task);

  explicit DenseAdjacent(const AdjacentTask& task);

  // This must outlive the plan.
  [[nodiscard]] KernelPlan plan_pairs() const;
  // The elements at the end of the run that the pairs leave out.
  [[nodiscard]] ElementwiseTask unpaired_edge() const { return run_.unpaired_edge(); }

 private:
  AdjacentTask run_;  // of shape (size / distance, distance)
  ElementwiseTask pairs_;
  int64_t period_;
};

// For any layout.
KernelPlan plan_adjacent_in_place(const AdjacentTask& task);

}  // namespace weft::impl::cuda
