#include "kernels/cuda/scan/scan_plan.hpp"

#include <algorithm>
#include <bit>

#include "kernels/cuda/plan_sizes.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_scan{"scan", "Scan", {"prepare", "check_cuts", "run"}};

constexpr int k_warp_size = 32;
// The bytes of the states that one thread scans, and of those in a full row of a tile.
constexpr int k_thread_bytes = 128;
constexpr int k_row_bytes = 128;
// While some blocks wait for earlier tiles, the others must keep the memory busy.
constexpr int k_resident_blocks = 5;
constexpr int k_bytes_in_flight = 64;
// A block that walks takes enough tiles that a ragged last one costs little, but so few that adding
// them one after another rounds little. There must be blocks enough to fill the GPU.
constexpr int64_t k_least_walked_tiles = 2;
constexpr int64_t k_most_walked_tiles = 32;
constexpr int64_t k_least_walking_blocks = 1024;
// A thread's heads are the bits of one word.
constexpr int k_most_items = 32;
// Scratch memory is kept to this share of the input, but there is no point in less than the floor.
constexpr int64_t k_input_per_scratch_byte = 105;
constexpr int64_t k_scratch_floor = int64_t{1} << 15U;
// For the passes whose threads loop.
constexpr int64_t k_most_helper_blocks = 4096;

int state_size_of(const ScanTask& task) {
  const DType dtype = task.program.result_dtype();
  return task.kind == ScanKind::linear ? 2 * item_size(dtype)
                                       : fold_state_size(task.fold, dtype, task.skip_nan);
}

// A kernel has one program. That of a linear scan gives the factor or the initial value instead of
// the term if the first or second input after the operands is set, which the compiler can see.
Program program_of(const ScanTask& task) {
  Program program = task.program;
  const auto offer = [&](int node, int selector) {
    const auto test = static_cast<uint16_t>(program.nodes.size());
    program.nodes.push_back({.kind = NodeKind::input,
                             .dtype = DType::boolean,
                             .bits = static_cast<uint64_t>(task.input_count() + selector)});
    program.nodes.push_back(
        {.kind = NodeKind::select,
         .dtype = program.result_dtype(),
         .arguments = {test, static_cast<uint16_t>(node), static_cast<uint16_t>(program.result)}});
    program.result = test + 1;
  };
  if (task.kind == ScanKind::linear) {
    offer(task.factor_node, 0);
  }
  if (task.initial_node) {
    offer(*task.initial_node, 1);
  }
  return program;
}

// Lines that share offsets are all columns, so that a tile has one set of cuts.
int first_column_axis(const ScanTask& task) {
  return task.offsets || task.lines.size() == 1 ? 0 : task.first_inner_axis();
}

// The lines before the first column axis, end to end.
IterationSpace rows_of(const ScanTask& task) {
  IterationSpace rows = task.lines.axes(0, first_column_axis(task));
  bool continues = rows.rank() > 0;
  for (int operand = 0; operand < task.steps.size(); ++operand) {
    continues = continues && rows.strides[operand].back() == task.steps[operand] * task.length;
    rows.strides[operand].push_back(task.steps[operand]);
  }
  rows.shape.push_back(task.length);
  if (continues) {
    rows.shape.back() *= rows.shape[rows.rank() - 2];
    rows.erase_axis(rows.rank() - 2);
  }
  return rows;
}

int64_t helper_blocks(int64_t threads) {
  return std::min(ceil_divide(threads, k_block_size), k_most_helper_blocks);
}

}  // namespace

ScanPlan::ScanPlan(const ScanTask& task)
    : task_(task),
      program_(program_of(task)),
      rows_(rows_of(task)),
      columns_(task.lines.axes(first_column_axis(task), task.lines.rank())),
      state_size_(state_size_of(task)) {
  choose_tile();
  const int64_t batches = ceil_divide(groups(), std::max<int64_t>(affordable_groups(), 1));
  batch_groups_ = ceil_divide(groups(), batches);
}

void ScanPlan::choose_tile() {
  items_ = std::min(k_thread_bytes / state_size_, k_most_items);
  if (columns_.size() >= k_block_size) {
    items_ = power_of_two_from(rows_.size(), items_);
  }
  const int64_t side_by_side =
      task_.lines.axes(task_.first_inner_axis(), task_.lines.rank()).size();
  tile_columns_ = power_of_two_from(side_by_side, widest_chained_tile());
  // Lanes that would have no rows take more columns instead.
  const int lanes = power_of_two_from(ceil_divide(rows_.size(), items_), k_block_size);
  tile_columns_ = std::max(tile_columns_, power_of_two_from(columns_.size(), k_block_size / lanes));
  walk_rows_ = choose_walk_rows();
  while (tile_columns_ > 1 && affordable_groups() == 0) {
    tile_columns_ /= 2;
  }
}

int64_t ScanPlan::choose_walk_rows() const {
  if (rows_.size() == task_.length || tiles() == 1 ||
      task_.length > k_most_walked_tiles * tile_rows()) {
    return 0;
  }
  const int64_t least_rows = k_least_walked_tiles * tile_rows();
  int64_t rows = ceil_divide(least_rows, task_.length) * task_.length;
  if (rows % tile_rows() != 0) {
    rows = ceil_divide(2 * least_rows, task_.length) * task_.length;
  }
  return ceil_divide(rows_.size(), rows) * groups() >= k_least_walking_blocks ? rows : 0;
}

int64_t ScanPlan::affordable_groups() const {
  if (levels() == 0) {
    return groups();
  }
  const int64_t share = rows_.size() * columns_.size() / k_input_per_scratch_byte *
                        item_size(task_.operands[0].dtype);
  return std::max(share, k_scratch_floor) / (words_per_group() * int64_t{sizeof(uint64_t)});
}

int ScanPlan::widest_chained_tile() const {
  return std::min(k_row_bytes / state_size_, k_warp_size);
}

// One warp reads a node's children, for all of a tile's columns.
int ScanPlan::radix_bits() const {
  return std::countr_zero(static_cast<unsigned>(std::max(k_warp_size / tile_columns_, 8)));
}

int ScanPlan::levels() const {
  if (walk_rows_ > 0) {
    return 0;
  }
  const auto last_tile = static_cast<uint64_t>(std::max<int64_t>(tiles() - 1, 0));
  return static_cast<int>(
      ceil_divide(static_cast<int64_t>(std::bit_width(last_tile)), radix_bits()));
}

int64_t ScanPlan::nodes() const {
  int64_t count = 0;
  for (int level = 0; level < levels(); ++level) {
    count += tiles() >> (level * radix_bits());
  }
  return count;
}

int64_t ScanPlan::words_per_group() const {
  return nodes() * tile_columns_ * ceil_divide(state_size_, sizeof(uint32_t));
}

int64_t ScanPlan::tile_start_words() const {
  return task_.offsets ? 2 * (tiles() + 1) : 0;
}

uint64_t ScanPlan::scratch_bytes() const {
  return (tile_start_words() + (batch_groups_ * words_per_group())) * sizeof(uint64_t);
}

KernelSpec ScanPlan::spec() const {
  KernelSpec spec{&k_scan, needs_wide_index(rows_, &columns_), &program_, task_.operands.data()};
  spec.readings = decltype(spec.readings)::filled(task_.input_count(), Reading::scattered);
  spec.settings = {
      {"kind", static_cast<int>(task_.kind)},
      {"items", items_},
      {"columns", tile_columns_},
      {"row_rank", rows_.rank()},
      {"column_rank", columns_.rank()},
      {"radix_bits", radix_bits()},
      {"walks", walk_rows_ > 0 ? 1 : 0},
      {"in_flight", std::max(k_bytes_in_flight / state_size_, 1)},
      {"is_chained", walk_rows_ == 0 && tile_columns_ <= widest_chained_tile() ? 1 : 0},
      {"has_lines", rows_.size() > task_.length ? 1 : 0},
      {"has_cuts", task_.offsets ? 1 : 0},
      {"has_initial", task_.initial_node ? 1 : 0}};
  spec.types = {{"Output", task_.operands.back().dtype},
                {"Offset", task_.offsets ? task_.offsets->operand.dtype : DType::int64}};
  spec.fold = task_.fold;
  spec.skip_nan = task_.skip_nan;
  spec.least_blocks =
      spec.wide_index || state_size_ > 8 ? k_resident_blocks - 1 : k_resident_blocks;
  return spec;
}

KernelPlan ScanPlan::plan_batch(int64_t batch, std::byte* scratch) const {
  const int64_t first_group = batch * batch_groups_;
  const int64_t group_count = std::min(batch_groups_, groups() - first_group);
  const int64_t word_count = group_count * words_per_group();
  const SegmentOffsets offsets = task_.offsets.value_or(SegmentOffsets());

  const KernelSpec kernel = spec();
  KernelPlan plan{kernel, Parameters(kernel.wide_index)};
  Parameters& parameters = plan.parameters;
  parameters.add_operands(program_, task_.operands);
  if (rows_.size() > 0) {
    parameters.add_walk(rows_);
  } else {
    parameters.add_walk({{1}, rows_.strides});  // a divisor cannot be 0
  }
  parameters.add_walk(columns_);
  parameters.add(rows_.size());
  parameters.add(columns_.size());
  parameters.add(walk_rows_);
  parameters.add_divisor(std::max<int64_t>(task_.length, 1));
  parameters.add_narrow_divisor(group_count);
  parameters.add(first_group);
  parameters.add(std::bit_cast<int64_t>(task_.of_nothing));
  parameters.add(std::bit_cast<int64_t>(task_.correction));

  parameters.add_address(scratch + (tile_start_words() * sizeof(uint64_t)));
  for (const int64_t word : {word_count, tiles(), nodes(), int64_t{levels()}}) {
    parameters.add(word);
  }

  parameters.add_address(offsets.operand.data);
  for (const int64_t word :
       {offsets.stride, offsets.count, int64_t{offsets.mirrored ? 1 : 0}, task_.length, tiles()}) {
    parameters.add(word);
  }
  parameters.add_address(scratch);

  const int64_t row_blocks = walk_rows_ > 0 ? ceil_divide(rows_.size(), walk_rows_) : tiles();
  const int64_t checks = offsets.count * (task_.kind == ScanKind::totals ? columns_.size() : 1);
  plan.blocks = {helper_blocks(std::max(word_count, tile_start_words())),
                 batch == 0 ? helper_blocks(checks) : 0, row_blocks * group_count};
  return plan;
}

}  // namespace weft::impl::cuda
