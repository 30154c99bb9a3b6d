// Scans and segmented reductions on the CPU. Neighbouring lines form a group, which one thread
// takes in tiles with a column for each line. Where groups are too few for the threads, the
// algorithm is reduce-then-scan: lines are split into parts, the parts are folded, their totals are
// scanned in order, and each part is then scanned from its prefix. For floats the parts depend only
// on the task, so the number of threads does not change a bit of the result.
#pragma once

#include <vector>

#include "kernels/cpu/engine/block_program.hpp"
#include "kernels/cpu/engine/widest_element.hpp"
#include "kernels/cpu/reduce/fold_functions.hpp"
#include "kernels/cpu/scan/boundaries.hpp"
#include "kernels/cpu/scan/carry.hpp"
#include "kernels/cpu/scan/scan_functions.hpp"

namespace weft::impl::cpu {

struct ScanPlan {
  explicit ScanPlan(const ScanTask& scan);

  [[nodiscard]] int64_t state_words() const {
    return ceil_divide(width * state_size, sizeof(uint64_t));
  }

  const ScanTask& task;
  Boundaries boundaries;
  int64_t buffer_bytes;
  BlockProgram program;
  ScanFunctions scanning;
  FoldFunctions folding;
  int state_size;
  Carry::Merge merge;
  int64_t capacity;  // of a tile
  int64_t width;     // of a group
  int64_t rows;      // of a tile
  TileGrid groups;
  int64_t part_length;
  int64_t parts;
};

// One thread's work on the groups of a task.
class ScanWorker {
 public:
  explicit ScanWorker(const ScanPlan& plan);
  ScanWorker(const ScanWorker&) = delete;
  ScanWorker& operator=(const ScanWorker&) = delete;
  virtual ~ScanWorker() = default;

  // Moves to a group, with nothing carried.
  void select_group(int64_t group);
  Carry& carry() { return carry_; }

  // Adds to the carry the places from `begin` up to `end`, which lie in one segment.
  virtual void fold(int64_t begin, int64_t end);
  // Writes the results for these places, or for the segments that end among them. The carry must
  // hold what comes before `begin` in its segment.
  virtual void write(int64_t begin, int64_t end) = 0;

 protected:
  [[nodiscard]] const ScanPlan& plan() const { return plan_; }
  [[nodiscard]] int64_t width() const { return width_; }
  [[nodiscard]] uint64_t* states() { return states_.data(); }

  // Where each operand has the group's tile that starts at `place`.
  const Placements& locate(int64_t place);
  // The program's values.
  const std::byte* load(int64_t place, int64_t rows);
  // Sets states() to the fold of rows that load() gave; the first is at `place`.
  void fold_rows(const std::byte* values, int64_t place, int64_t rows);
  // Sets a row of results to those of no values.
  void fill_with_nothing(std::byte* results) const;
  // Casts dense results to the output, from its row `place` on.
  void store(const std::byte* results, int64_t place, int64_t rows);
  // Room for a tile of results and one row more.
  std::byte* results() { return reinterpret_cast<std::byte*>(results_.data()); }

 private:
  const ScanPlan& plan_;
  BlockRunner runner_;
  Carry carry_;
  int64_t width_ = 0;  // of the selected group
  Placements group_;
  Placements tile_;
  std::vector<uint64_t> states_;
  std::vector<WidestElement> results_;
  std::vector<WidestElement> cast_;
};

std::unique_ptr<ScanWorker> make_scanner(const ScanPlan& plan);
std::unique_ptr<ScanWorker> make_segment_folder(const ScanPlan& plan);

}  // namespace weft::impl::cpu
