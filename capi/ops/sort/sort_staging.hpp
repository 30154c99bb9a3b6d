// Sorting into rows that do not lie side by side, within the memory of one copy.
#pragma once

#include <functional>
#include <optional>

#include "capi/runtime/array.hpp"

namespace weft::impl {

// Some of the rows of arrays that have one shape, the sorted axis last.
struct Slab {
  int axis;
  int64_t first;
  int64_t count;

  [[nodiscard]] Array of(const Array& rows) const;
};

// Where a result's rows are made. A task allocates before it writes, so a destination is safe from
// a lack of memory unless an earlier step would write to it: then it is `guarded`.
enum class Staging : uint8_t { if_not_side_by_side, guarded };

// Memory that one slab after another passes through. A graph keeps all that a call allocates, so it
// is allocated once.
class Stage {
 public:
  explicit Stage(Stream& stream) : stream_(stream) {}

  // A row-major array, which takes the place of the last one.
  Array take(DType dtype, const Dims& shape);

 private:
  Stream& stream_;
  std::optional<Array> memory_;
};

// A result as the rows that a task writes: its own memory, or the stage's.
class ResultRows {
 public:
  ResultRows(const Array& result, Staging staging, Stage& stage);

  [[nodiscard]] const Array& rows() const { return rows_; }
  // The result's memory, for SortTask::spare, if it is one long row. That cannot be split in slabs.
  // A GPU sorts such a row through this memory, and the more slowly the wider its gaps are.
  [[nodiscard]] const Array* spare() const;
  void deliver() const;

 private:
  Array result_;
  Array rows_;
};

// Has fill(slab, target) make `result` in parts, the largest first, and delivers them. Rows that
// need staging are taken half at a time, so that they and the sort's own copy of them are one copy
// together. If `result` is a destination, a part that fails leaves it unchanged.
void fill_by_slabs(Stream& stream, const Array& result, Staging staging, bool is_destination,
                   const std::function<void(Slab, const ResultRows&)>& fill);

}  // namespace weft::impl
