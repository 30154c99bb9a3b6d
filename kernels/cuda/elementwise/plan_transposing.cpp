// The host's side of kernels/cuda/elementwise/device/transposing.cuh, whose terms it uses.

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "kernels/cuda/elementwise/plans.hpp"
#include "kernels/cuda/elementwise/tuning.hpp"

namespace weft::impl::cuda {
namespace {

using namespace elementwise_tuning;

constexpr KernelTemplate k_transposing{
    "kernels/cuda/elementwise/device/transposing.cuh", "Transposing", {"run"}};

// Whether an input's few rows lie between one column and the next, as the channels of pixels do.
bool is_interleaved(const ElementwiseTask& task, int input, int axis) {
  const Dims& strides = task.space.strides[input];
  return task.space.shape.back() >= k_least_flat_columns && strides[axis] != 0 &&
         std::abs(strides[axis]) * task.space.shape[axis] <= std::abs(strides.back());
}

// The task's last axis is the columns, and the one before it the rows.
class Tiling {
 public:
  Tiling(const ElementwiseTask& task, int row_axis) : task_(task), space_(task.space) {
    space_.swap_axes(row_axis, outer_rank());
    for (int input = 0; input < task.operands.input_count(); ++input) {
      const bool is_turned =
          task.is_transposed_along(input, row_axis) || is_interleaved(task, input, row_axis);
      readings_.push_back(is_turned ? Reading::transposed : Reading::scattered);
      turned_size_ = std::max(turned_size_, is_turned ? size_of(input) : 1);
    }
    choose_accesses();
    choose_tile();
  }

  [[nodiscard]] KernelPlan plan() const {
    KernelPlan plan = start_plan(k_transposing, task_);
    plan.spec.readings = readings_;
    for (int output = 0; output < task_.operands.output_count(); ++output) {
      plan.spec.writings.push_back(takes_packets(output) ? Reading::aligned : Reading::scattered);
    }
    plan.spec.settings = {{"tile_rows", tile_rows_},
                          {"tile_columns", tile_columns_},
                          {"width", width_},
                          {"grain", grain_},
                          {"shifts_grains", shifts_grains_ ? 1 : 0},
                          {"skew", skew_},
                          {"outer_rank", outer_rank()},
                          {"turned_size", turned_size_}};

    ParameterList& parameters = plan.parameters;
    parameters.add_walk(space_, 0, outer_rank());
    parameters.add_strides(space_, outer_rank());
    parameters.add_strides(space_, outer_rank() + 1);
    const int64_t across = ceil_divide(columns() + std::max(skew_ - 1, 0), tile_columns_);
    const int64_t down = ceil_divide(rows(), tile_rows_);
    parameters.add(TransposingParameters{.rows = rows(),
                                         .columns = columns(),
                                         .tiles_across = parameters.divisor(across),
                                         .tiles_down = parameters.divisor(down)});
    plan.blocks[0] = space_.size() / (rows() * columns()) * across * down;
    return plan;
  }

 private:
  [[nodiscard]] int outer_rank() const { return space_.rank() - 2; }
  [[nodiscard]] int64_t rows() const { return space_.shape[outer_rank()]; }
  [[nodiscard]] int64_t columns() const { return space_.shape.back(); }
  [[nodiscard]] int size_of(int operand) const { return item_size(task_.operands[operand].dtype); }
  [[nodiscard]] bool is_turned(int input) const { return readings_[input] == Reading::transposed; }
  [[nodiscard]] bool is_flat() const {
    return rows() < k_least_side && columns() >= k_least_flat_columns;
  }

  // Whether an operand starts on a multiple of `count` elements, and so does each step along the
  // outer axes and along `axis`, if that is another.
  [[nodiscard]] bool is_aligned(int operand, int count, std::optional<int> axis) const {
    const Dims& strides = space_.strides[operand];
    int64_t bits = reinterpret_cast<intptr_t>(task_.operands[operand].data) / size_of(operand);
    for (int outer = 0; outer < outer_rank(); ++outer) {
      bits |= strides[outer];
    }
    return ((bits | (axis ? strides[*axis] : 0)) & (count - 1)) == 0;
  }

  // The packets are made to fit the first output, and so any other that lies like it.
  [[nodiscard]] bool takes_packets(int output) const {
    const int first = task_.operands.output_number();
    const int number = task_.operands.output_number(output);
    const int64_t distance = task_.operands[number].data - task_.operands[first].data;
    return width_ > 1 && size_of(number) == size_of(first) &&
           space_.strides[number] == space_.strides[first] &&
           distance % (int64_t{width_} * size_of(first)) == 0;
  }

  [[nodiscard]] bool is_dense_down(int input) const {
    return size_of(input) == turned_size_ && space_.strides[input][outer_rank()] == 1;
  }

  // Whether such an input is whole words: down each column, or else across columns that abut.
  [[nodiscard]] bool has_words(int input) const {
    const int count = k_word_bytes / turned_size_;
    const Dims& strides = space_.strides[input];
    return (rows() % count == 0 && is_aligned(input, count, outer_rank() + 1)) ||
           (is_flat() && strides.back() == rows() && columns() % count == 0 &&
            is_aligned(input, count, {}));
  }

  void choose_accesses() {
    const int output = task_.operands.output_number();
    if (space_.strides[output].back() != 1) {
      return;
    }
    const int width = std::max(k_word_bytes / std::min(turned_size_, size_of(output)), 1);
    // A thread has no room for a larger packet, and a sector holds too few of its elements to skew.
    if (std::ranges::any_of(task_.operands, [&](const Operand& operand) {
          return width * item_size(operand.dtype) > k_largest_packet_bytes;
        })) {
      return;
    }
    // For narrow elements, reading a sector's worth more costs more than writing parts of sectors.
    const int widest = std::max(size_of(output), turned_size_);
    const int unit = widest >= k_word_bytes ? k_sector_bytes / widest : width;
    if (!is_aligned(output, unit, outer_rank()) && columns() >= k_least_skewed_columns) {
      skew_ = unit;
    }
    if (skew_ == 0 && !is_aligned(output, width, outer_rank())) {
      return;
    }
    width_ = width;
    bool all_are_dense = turned_size_ < k_word_bytes;
    bool all_have_words = all_are_dense;
    for (int input = 0; input < task_.operands.input_count(); ++input) {
      all_are_dense = all_are_dense && (!is_turned(input) || is_dense_down(input));
      all_have_words = all_have_words && all_are_dense && (!is_turned(input) || has_words(input));
    }
    shifts_grains_ = all_are_dense && !all_have_words && rows() >= k_least_shifted_rows;
    grain_ = all_have_words || shifts_grains_ ? k_word_bytes / turned_size_ : 1;
  }

  void choose_tile() {
    int bytes = 0;
    for (int input = 0; input < task_.operands.input_count(); ++input) {
      bytes +=
          is_turned(input) && grain_ > 1 ? turned_size_ : std::max(size_of(input), k_word_bytes);
    }
    // The usual share of 16-byte cells would not fit the shared memory.
    const bool is_wide = bytes > k_most_usual_bytes || turned_size_ == k_widest_access;
    int each = is_wide ? k_share_of_wide : k_usual_share;
    if (turned_size_ < k_word_bytes && bytes <= k_word_bytes) {
      each = bytes == 1 && !is_flat() ? k_share_of_bytes : k_share_of_narrow;
    }
    const int area = each * k_block_size;
    if (is_flat()) {
      tile_rows_ = static_cast<int>(rows());
      // Two rows take as much shared memory as three.
      tile_columns_ =
          static_cast<int>(std::bit_floor(static_cast<unsigned>(area / std::max(tile_rows_, 3))));
      return;
    }
    const auto side_for = [](int64_t extent, int most) {
      return std::max(power_of_two_from(extent, most), k_least_side);
    };
    const int square_side = 1 << (std::bit_width(static_cast<unsigned>(area)) / 2);
    tile_columns_ = side_for(columns(), square_side);
    tile_rows_ = side_for(rows(), std::min(area / tile_columns_, k_most_tile_rows));
  }

  const ElementwiseTask& task_;
  IterationSpace space_;
  SmallVector<Reading, 16> readings_;
  int turned_size_ = 1;
  int width_ = 1;
  int grain_ = 1;
  bool shifts_grains_ = false;
  int skew_ = 0;
  int tile_rows_ = 0;
  int tile_columns_ = 0;
};

}  // namespace

std::optional<int> turned_axis(const ElementwiseTask& task) {
  if (const int axis = task.transposed_axis(); axis >= 0) {
    const int64_t bytes =
        task.space.shape[axis] * task.space.shape.back() * item_size(task.operands.output().dtype);
    const bool is_small = axis == task.space.rank() - 2 && bytes <= k_small_matrix_bytes &&
                          std::max(task.space.shape[axis], task.space.shape.back()) < k_least_side;
    return is_small ? std::nullopt : std::optional(axis);
  }
  for (int axis = task.space.rank() - 2; axis >= 0; --axis) {
    for (int input = 0; input < task.operands.input_count(); ++input) {
      if (is_interleaved(task, input, axis)) {
        return axis;
      }
    }
  }
  return std::nullopt;
}

KernelPlan plan_transposing(const ElementwiseTask& task, int row_axis) {
  return Tiling(task, row_axis).plan();
}

}  // namespace weft::impl::cuda
