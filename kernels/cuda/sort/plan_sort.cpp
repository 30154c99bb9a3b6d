#include <algorithm>
#include <bit>

#include "kernels/cuda/sort/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_short_rows{
    "kernels/cuda/sort/device/sort_short_rows.cuh", "SortShortRows", {"run"}};
constexpr KernelTemplate k_radix_sort{"kernels/cuda/sort/device/radix_sort.cuh",
                                      "RadixSort",
                                      {"count_digits", "choose_passes", "scatter"}};

// The fewest threads of a block, in a sort of short rows.
constexpr int k_least_short_threads = 128;

constexpr int64_t k_counting_blocks = 8;  // for each multiprocessor
constexpr int k_look_back_window = 4;     // the earlier tiles that are read at once

// As in kernels/cuda/sort/device/upfront_histogram.cuh.
constexpr int k_bins = 256;
constexpr int k_survey_bytes_after_bins = 152;

// A count in 32 bits shares them with the two that tell its state, and takes in the padding of the
// last tiles.
constexpr int64_t k_longest_narrow_row = (int64_t{1} << 30U) - (1 << 18U);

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

  [[nodiscard]] int size() const { return threads * items; }
  // As RadixSort::Shared of radix_sort.cuh.
  [[nodiscard]] int shared_bytes(int item_bytes, int offset_width) const {
    return (k_bins * (offset_width + (4 * threads / 32))) + (size() * item_bytes) + 16;
  }
};

// For elements that take so many bytes with their positions. Each fits in the 64 KiB of shared
// memory that every GPU has.
TileShape small_tile_shape(int item_bytes) {
  if (item_bytes <= 4) {
    return {256, 32, 3};
  }
  if (item_bytes <= 8) {
    return {384, 16, 2};
  }
  return {256, item_bytes <= 12 ? 16 : 12, 3};
}

// With many small tiles at once, the cache writes a sector out before the next tile has filled the
// rest of it. Large tiles have fewer such sectors, but pay only if there are many of them.
struct LargeTiles {
  int item_bytes;
  TileShape shape;
  int64_t least_in_row;
  int64_t least_for_multiprocessor;
};

constexpr std::array k_large_tiles{LargeTiles{4, {256, 48, 2}, 128, 8},
                                   LargeTiles{8, {512, 32, 1}, 128, 8},
                                   LargeTiles{12, {512, 24, 1}, 16, 2}};

TileShape tile_shape(const SortTask& task, int item_bytes, int offset_width,
                     const DeviceProperties& gpu) {
  constexpr uint64_t k_static_shared_bytes = 1024;
  for (const LargeTiles& large : k_large_tiles) {
    const int64_t row_tiles = task.count() / large.shape.size();
    const bool are_many =
        row_tiles >= large.least_in_row &&
        task.rows * row_tiles >= large.least_for_multiprocessor * gpu.compute_units;
    const bool fits = large.shape.shared_bytes(item_bytes, offset_width) + k_static_shared_bytes <=
                      gpu.local_mem_size;
    if (large.item_bytes == item_bytes && are_many && fits) {
      return large.shape;
    }
  }
  return small_tile_shape(item_bytes);
}

// So many keep the chains under 1% of the elements, and cost up to 2% of the time. Positions of 32
// bits already save more memory than that.
int most_stretches(const SortTask& task) {
  const int width = item_size(task.input.dtype);
  if (task.indices != nullptr && width < 8) {
    return 1;
  }
  return width < 4 || task.count() > k_longest_narrow_row ? 16 : 8;
}

// The tiles of a row, as RowChains of kernels/cuda/sort/device/decoupled_look_back.cuh cuts them.
struct Stretches {
  // A stretch must outlast the tiles that run at once, and two would save nothing.
  static constexpr int64_t k_least_tiles = 512;

  Stretches(int64_t row_tiles, int64_t most)
      : count(row_tiles >= 3 * k_least_tiles ? std::min(most, row_tiles / k_least_tiles) : 1),
        tiles(ceil_divide(row_tiles, count)) {}

  [[nodiscard]] int64_t chain_words() const {
    return (count > 1 ? (2 * tiles) + count : tiles) * k_bins;
  }

  int64_t count;
  int64_t tiles;  // in each
};

bool is_in_place(const SortTask& task) {
  return task.input.data == task.values ||
         task.input.data == reinterpret_cast<std::byte*>(task.indices);
}

// A sort in place makes an even number.
int most_passes(const SortTask& task) {
  return std::max(item_size(task.input.dtype), is_in_place(task) ? 2 : 1);
}

// Adds the passes' two sets of elements and positions, as Buffers of radix_sort.cuh. Each goes in
// the task's own memory while that has room: the even ones in the results, which are free until the
// last pass, and the odd ones in the spare.
class BufferPlacer {
 public:
  BufferPlacer(const SortTask& task, ParameterList& parameters, ScratchLayout& scratch)
      : task_(task),
        parameters_(parameters),
        scratch_(scratch),
        spare_size_(task.indices != nullptr ? 8 : item_size(task.input.dtype)),
        spare_room_(task.spare != nullptr ? spare_size_ : 0),
        indices_room_(task.indices != nullptr ? 8 : 0) {}

  void add_values() {
    parameters_.add_address(task_.values);
    add_layout(task_.count(), 1);
  }

  // Rows finish at different times, so each keeps to its own part of the indices.
  void add_even(int size) {
    if (size == 0 || size > indices_room_) {
      add_even_scratch(size);
      return;
    }
    const int64_t row_bytes = 8 * task_.count();
    parameters_.add_address(reinterpret_cast<std::byte*>(task_.indices) +
                            ((8 - indices_room_) * task_.count()));
    add_layout(row_bytes / size, 1);
    indices_room_ -= std::max(size, 4);
  }

  void add_even_scratch(int size) { add_scratch(most_passes(task_) > 2 ? size : 0); }

  void add_odd(int size) {
    if (size == 0 || size > spare_room_) {
      add_scratch(most_passes(task_) > 1 ? size : 0);
      return;
    }
    parameters_.add_address(task_.spare + (spare_size_ - spare_room_));
    add_layout(0, task_.spare_stride * (spare_size_ / size));
    spare_room_ -= std::max(size, 4);
  }

 private:
  void add_scratch(int size) {
    parameters_.add(scratch_.take(task_.rows * task_.count() * size));
    add_layout(task_.count(), 1);
  }

  void add_layout(int64_t pitch, int64_t stride) {
    parameters_.add(pitch);
    parameters_.add(stride);
  }

  const SortTask& task_;
  ParameterList& parameters_;
  ScratchLayout& scratch_;
  int spare_size_;
  // In bytes for each element.
  int spare_room_;
  int indices_room_;
};

void add_buffers(ParameterList& parameters, const SortTask& task, int position_width,
                 ScratchLayout& scratch) {
  const int width = item_size(task.input.dtype);
  BufferPlacer placer(task, parameters, scratch);
  if (task.values != nullptr) {
    placer.add_values();
  } else if (position_width == 8 && width < 8) {
    placer.add_even_scratch(width);  // the positions make better use of the indices
  } else {
    placer.add_even(width);
  }
  placer.add_odd(width);
  placer.add_even(position_width);
  placer.add_odd(position_width);
}

}  // namespace

KernelPlan plan_short_row_sort(const SortTask& task) {
  const auto run_bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(task.count() - 1)));
  // More items for a thread save shuffles, if its registers hold them.
  const int items = task.indices == nullptr && item_size(task.input.dtype) <= 4 ? 32 : 16;
  const int slots = std::max(1 << run_bits, items * k_least_short_threads);
  KernelPlan plan{sort_spec(k_short_rows, task, false), ParameterList(false)};
  plan.spec.settings.push_back({"items", items});
  plan.spec.block_size = slots / items;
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

KernelPlans plan_radix_sort(const SortTask& task, const DeviceProperties& gpu,
                            ScratchLayout& scratch) {
  const int64_t count = task.count();
  const int width = item_size(task.input.dtype);
  const int digits = std::max(width, 2);
  const bool wide_index = count > k_longest_narrow_row;
  const int offset_width = wide_index ? 8 : 4;
  const DType position = task.length > (int64_t{1} << 32U) ? DType::uint64 : DType::uint32;
  const int position_width = task.indices != nullptr ? item_size(position) : 0;

  const TileShape shape = tile_shape(task, width + position_width, offset_width, gpu);
  const Stretches stretches(ceil_divide(count, shape.size()), most_stretches(task));
  const int64_t tiles = stretches.count * stretches.tiles;
  const int64_t counting_blocks = std::min(
      ceil_divide(tiles, 2), ceil_divide(k_counting_blocks * gpu.compute_units, task.rows));
  const int survey_bytes = (digits * k_bins * 8) + k_survey_bytes_after_bins;
  const int shared_bytes = shape.shared_bytes(width + position_width, offset_width);

  KernelPlan plan{sort_spec(k_radix_sort, task, wide_index), ParameterList(wide_index)};
  plan.spec.types.push_back({"Position", position});
  plan.spec.settings.push_back({"may_stretch", most_stretches(task) > 1 ? 1 : 0});
  plan.spec.settings.push_back({"digits", digits});
  plan.spec.settings.push_back({"items", shape.items});
  plan.spec.settings.push_back({"strided", task.spare != nullptr ? 1 : 0});
  plan.spec.settings.push_back({"window", k_look_back_window});
  plan.spec.settings.push_back({"survey_bytes", survey_bytes});
  plan.spec.settings.push_back({"shared_bytes", shared_bytes});
  plan.spec.block_size = shape.threads;
  plan.spec.least_blocks = shape.least_blocks;
  plan.shared_bytes = {0, 0, static_cast<unsigned>(shared_bytes)};

  const int64_t surveys = scratch.take_zeroed(task.rows * survey_bytes);
  const int64_t chains = scratch.take_zeroed(task.rows * stretches.chain_words() * offset_width);
  ParameterList& parameters = plan.parameters;
  parameters.add_address(task.input.data);
  parameters.add_address(task.order);
  parameters.add(task.length);
  parameters.add(count);
  parameters.add(is_in_place(task) ? 1 : 0);
  parameters.add(surveys);
  parameters.add_narrow_divisor(counting_blocks);
  add_buffers(parameters, task, position_width, scratch);
  parameters.add_address(task.indices);
  parameters.add(chains);
  parameters.add(stretches.chain_words());
  parameters.add_narrow_divisor(tiles);
  parameters.add(stretches.count);
  parameters.add_narrow_divisor(stretches.tiles);
  parameters.add(0);

  // The host cannot know which digits need a pass, so each has a launch.
  KernelPlans plans(most_passes(task), plan);
  for (int digit = 0; digit < most_passes(task); ++digit) {
    plans[digit].parameters.words().back() = digit;
    plans[digit].blocks = {0, 0, task.rows * tiles};
  }
  plans[0].blocks = {task.rows * counting_blocks, task.rows, task.rows * tiles};
  return plans;
}

}  // namespace weft::impl::cuda
