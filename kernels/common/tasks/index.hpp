// The tasks that select, gather and scatter. No output overlaps an input.
#pragma once

#include <optional>
#include <vector>

#include "kernels/common/iteration_space.hpp"
#include "kernels/common/range_report.hpp"
#include "kernels/common/tasks/operands.hpp"
#include "kernels/scalar/combine.hpp"
#include "kernels/scalar/indexing.hpp"

namespace weft::impl {

// An axis of the table on which an array of integers gives the positions.
struct IndexedAxis {
  Operand indices;
  int64_t extent;
  int64_t stride;
};

// Pairs each element of a list with one of a table: the one at the table's offset in the space,
// moved along each indexed axis.
struct Indexing {
  // The order of the space's strides.
  static constexpr int k_table = 0;
  static constexpr int k_list = 1;
  static constexpr int k_first_index = 2;

  Operand table{};
  Operand list{};
  SmallVector<IndexedAxis, 4> axes;
  IterationSpace space;  // collapsed
  IndexMode mode = IndexMode::check;
  RangeReport report{};  // of a bad index
  // The table's elements lie among `span` places, the first at this offset.
  int64_t lowest_offset = 0;
  int64_t span = 0;

  // Whether the indices stay the same along the last axis of the space.
  [[nodiscard]] bool moves_rows() const {
    return std::all_of(space.strides.begin() + k_first_index, space.strides.end(),
                       [](const Dims& strides) { return strides.back() == 0; });
  }

  // Whether a pass over the whole span costs little beside the one over the list.
  [[nodiscard]] bool is_dense() const { return span <= std::max<int64_t>(8 * space.size(), 4096); }
};

// Copies from the table to the list, which has the same dtype. A bad index gives 0.
struct GatherTask : Indexing {};

// Combines the list's values with the table's. The space is in the list's row-major order, and of
// the values set on one element the last wins. Booleans are not added: that is their max. Nothing
// is complex.
struct ScatterTask : Indexing {
  Combine how = Combine::set;
  bool repeatable = false;
  bool unique = false;  // the caller promises that no element gets two values
  // A dtype wider than the table's to combine in, before each element is cast back once: float32 or
  // float64 for a sum, and int64 or uint64 for a min or max.
  std::optional<DType> promoted{};

  // What the values are cast to.
  [[nodiscard]] DType common_dtype() const { return promoted.value_or(table.dtype); }
};

// Elements of any dtype, taken in row-major order and cut into tiles. Those not zero are chosen.
struct Mask {
  static constexpr int k_tile_size = 4096;

  Operand elements{};
  IterationSpace space;  // collapsed; its first strides are the mask's

  [[nodiscard]] int64_t tile_count() const { return ceil_divide(space.size(), k_tile_size); }
};

// Sets starts[t] to how many are chosen before tile t, for t from 0 to the count of tiles.
struct CountTask {
  Mask mask;
  int64_t* starts = nullptr;
};

// Writes something for each chosen element, in order, as long as there is room.
struct CompactTask {
  Mask mask;  // with values, the space's second strides are theirs
  const int64_t* starts = nullptr;
  // Elements of the output's dtype to copy. If there are none, the int64 output gets coordinates.
  Operand values{};
  Dims coordinate_shape;
  int64_t coordinate_stride = 0;  // in the output, from one coordinate of an element to the next
  Operand output{};
  int64_t output_stride = 1;
  int64_t capacity = 0;
  bool pads = false;        // whether room may be left over
  ElementBits padding = 0;  // for it

  [[nodiscard]] bool copies_values() const { return values.data != nullptr; }
};

// Sets positions[i] to the number of the run that i falls in; past the last run, to `run_count`.
struct RunPositionsTask {
  const int64_t* ends = nullptr;  // the running sums of the counts, with negative ones as 0
  int64_t run_count = 0;
  int64_t* positions = nullptr;
  int64_t length = 0;
  // If Crossovers allow it, in place of positions: each of `lines` dense lines of `run_count`
  // values gives one of `length` in `repeated`, with the value of its run at each position, or else
  // 0.
  static constexpr int k_widest_value = 32;
  const std::byte* values = nullptr;
  int value_bytes = 0;  // a power of two
  std::byte* repeated = nullptr;
  int64_t lines = 0;
};

// Many short copies, which would each take less time than starting a task does. Each piece is a
// dense matrix of under 2 GiB, whose rows lie `pitch` elements apart in the target.
struct JoinTask {
  struct Piece {
    const std::byte* source;
    std::byte* target;
    int64_t columns;
  };

  int item_size = 0;
  int64_t rows = 1;
  int64_t pitch = 0;
  std::vector<Piece> pieces{};
};

}  // namespace weft::impl
