#include <algorithm>
#include <bit>

#include "kernels/cuda/sort/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_short_rows{"sort_short_rows", "SortShortRows", {"run"}};
constexpr KernelTemplate k_radix_sort{
    "radix_sort", "RadixSort", {"count_digits", "choose_passes", "scatter"}};

// The elements of a thread, and the fewest of a block, in a sort of short rows.
constexpr int k_short_items = 16;
constexpr int k_least_slots = 2048;

constexpr int64_t k_counting_blocks = 8;  // for each multiprocessor
constexpr int k_look_back_window = 2;     // the earlier tiles that are read at once

// As in kernels/cuda/device/radix_survey.cuh.
constexpr int k_bins = 256;
constexpr int k_survey_bytes_after_bins = 88;

// A count in 32 bits shares them with the two that tell its state.
constexpr int64_t k_longest_narrow_row = (int64_t{1} << 30U) - 1;

KernelSpec sort_spec(const KernelTemplate& kernel, const SortTask& task, bool wide_index) {
  KernelSpec spec{&kernel, wide_index};
  spec.types = {{"Element", task.input.dtype}};
  spec.settings = {{"descending", task.descending ? 1 : 0},
                   {"ordered", task.order != nullptr ? 1 : 0},
                   {"values", task.values != nullptr ? 1 : 0},
                   {"indices", task.indices != nullptr ? 1 : 0}};
  return spec;
}

struct TileShape {
  int threads;
  int items;
  int least_blocks;
};

// For elements that take so many bytes with their positions. Each fits in the 64 KiB of shared
// memory that every GPU has.
TileShape tile_shape(int item_bytes) {
  if (item_bytes <= 4) {
    return {256, 32, 3};
  }
  if (item_bytes <= 8) {
    return {384, 16, 2};
  }
  return {256, item_bytes <= 12 ? 16 : 12, 3};
}

// The passes' two sets of elements and positions. Until the last pass the indices' memory serves as
// the even positions if those are as wide, and else as the even elements.
void add_buffers(Parameters& parameters, const SortTask& task, int position_width,
                 ScratchLayout& scratch) {
  const int64_t count = task.count();
  const int width = item_size(task.input.dtype);
  const auto add_scratch = [&](int item_bytes) {
    parameters.add(scratch.take(task.rows * count * item_bytes));
  };
  const bool indices_hold_positions = position_width == 8;
  if (task.values != nullptr) {
    parameters.add_address(task.values);
    parameters.add(count);
  } else if (indices_hold_positions) {
    add_scratch(width);
    parameters.add(count);
  } else {
    parameters.add_address(task.indices);
    parameters.add(count *
                   (8 / width));  // rows finish at different times, so each keeps to its own
  }
  add_scratch(width);
  if (indices_hold_positions) {
    parameters.add_address(task.indices);
  } else {
    add_scratch(position_width);
  }
  add_scratch(position_width);
}

}  // namespace

KernelPlan plan_short_row_sort(const SortTask& task) {
  const auto run_bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(task.count() - 1)));
  const int slots = std::max(1 << run_bits, k_least_slots);
  KernelPlan plan{sort_spec(k_short_rows, task, false), Parameters(false)};
  plan.spec.settings.push_back({"items", k_short_items});
  plan.spec.block_size = slots / k_short_items;
  plan.parameters.add_address(task.input.data);
  plan.parameters.add_address(task.order);
  plan.parameters.add_address(task.values);
  plan.parameters.add_address(task.indices);
  plan.parameters.add(task.rows);
  plan.parameters.add(task.length);
  plan.parameters.add(task.kept);
  plan.parameters.add(run_bits);
  plan.blocks = {ceil_divide(task.rows, slots >> run_bits)};
  return plan;
}

KernelPlans plan_radix_sort(const SortTask& task, int multiprocessors, ScratchLayout& scratch) {
  const int64_t count = task.count();
  const int width = item_size(task.input.dtype);
  const int digits = std::max(width, 2);
  const bool wide_index = count > k_longest_narrow_row;
  const int offset_width = wide_index ? 8 : 4;
  const DType position = task.length > (int64_t{1} << 32U) ? DType::uint64 : DType::uint32;
  const int position_width = task.indices != nullptr ? item_size(position) : 0;

  const TileShape shape = tile_shape(width + position_width);
  const int tile = shape.threads * shape.items;
  const int64_t tiles = ceil_divide(count, tile);
  const int64_t counting_blocks =
      std::min(ceil_divide(tiles, 2), ceil_divide(k_counting_blocks * multiprocessors, task.rows));
  const int survey_bytes = (digits * k_bins * 8) + k_survey_bytes_after_bins;
  const int shared_bytes =
      (k_bins * (offset_width + (4 * shape.threads / 32))) + (tile * (width + position_width)) + 16;

  KernelPlan plan{sort_spec(k_radix_sort, task, wide_index), Parameters(wide_index)};
  plan.spec.types.push_back({"Position", position});
  plan.spec.settings.push_back({"digits", digits});
  plan.spec.settings.push_back({"items", shape.items});
  plan.spec.settings.push_back({"window", k_look_back_window});
  plan.spec.settings.push_back({"survey_bytes", survey_bytes});
  plan.spec.settings.push_back({"shared_bytes", shared_bytes});
  plan.spec.block_size = shape.threads;
  plan.spec.least_blocks = shape.least_blocks;
  plan.shared_bytes = {0, 0, static_cast<unsigned>(shared_bytes)};

  const int64_t surveys = scratch.take_zeroed(task.rows * survey_bytes);
  const int64_t chains = scratch.take_zeroed(task.rows * tiles * k_bins * offset_width);
  Parameters& parameters = plan.parameters;
  parameters.add_address(task.input.data);
  parameters.add_address(task.order);
  parameters.add(task.length);
  parameters.add(count);
  parameters.add(task.values == task.input.data ? 1 : 0);
  parameters.add(surveys);
  parameters.add_narrow_divisor(counting_blocks);
  add_buffers(parameters, task, position_width, scratch);
  parameters.add_address(task.indices);
  parameters.add(chains);
  parameters.add_narrow_divisor(tiles);
  parameters.add(0);

  // The host cannot know which digits need a pass, so each has a launch.
  KernelPlans plans(digits, plan);
  for (int digit = 0; digit < digits; ++digit) {
    plans[digit].parameters.words().back() = digit;
    plans[digit].blocks = {0, 0, task.rows * tiles};
  }
  plans[0].blocks = {task.rows * counting_blocks, task.rows, task.rows * tiles};
  return plans;
}

}  // namespace weft::impl::cuda
