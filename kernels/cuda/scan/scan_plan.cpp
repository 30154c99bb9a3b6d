#include "kernels/cuda/scan/scan_plan.hpp"

#include <algorithm>
#include <bit>

#include "kernels/cuda/plan_sizes.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_scan{"scan", "Scan", {"prepare", "run"}};
constexpr KernelTemplate k_totals{
    "segment_totals", "SegmentTotals", {"prepare", "run", "build_lower", "build_upper", "finish"}};

constexpr int k_warp_size = 32;
// As in LookBack and TileTotals.
constexpr int k_most_levels = 11;
constexpr int k_totals_levels = 3;
constexpr int k_totals_radix_bits = 5;
// The bytes of the cells that one thread takes, and of the states in a full row of a tile.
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

// Whether a linear scan's factor is the same all down each column.
bool has_one_factor(const ScanTask& task, const IterationSpace& rows) {
  if (task.kind != ScanKind::linear) {
    return false;
  }
  SmallVector<bool, 32> varies;
  for (const Node& node : task.program.nodes) {
    const auto moves = [](int64_t stride) { return stride != 0; };
    varies.push_back(node.kind == NodeKind::input
                         ? std::ranges::any_of(rows.strides[static_cast<int>(node.bits)], moves)
                         : std::any_of(node.arguments.begin(),
                                       node.arguments.begin() + node.argument_count(),
                                       [&](int argument) { return varies[argument]; }));
  }
  return !varies[task.factor_node];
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
      state_size_(state_size_of(task)),
      has_one_factor_(has_one_factor(task, rows_)) {
  choose_tile();
  const int64_t batches = ceil_divide(groups(), std::max<int64_t>(affordable_groups(), 1));
  batch_groups_ = ceil_divide(groups(), batches);
}

void ScanPlan::choose_tile() {
  // A segmented reduction also keeps a state for each thread in shared memory.
  const bool is_crowded = is_totals() && state_size_ > 16;
  items_ = std::min(k_thread_bytes / (is_crowded ? 2 : 1) / cell_size(), k_most_items);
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
  skew_ = choose_skew();
}

// Groups that overlap cost up to a third more work, and cannot write over their input.
int ScanPlan::choose_skew() const {
  const Operand& output = task_.operands.back();
  const int sector = k_sector_bytes / item_size(output.dtype);
  const auto is_output = [&](const Operand& input) { return input.data == output.data; };
  if (is_totals() || columns_.rank() != 1 || columns_.strides.back()[0] != 1 || groups() == 1 ||
      tile_columns_ != 4 * sector ||
      std::any_of(task_.operands.begin(), task_.operands.end() - 1, is_output)) {
    return 0;
  }
  int64_t bits = reinterpret_cast<intptr_t>(output.data) / item_size(output.dtype);
  for (const int64_t stride : rows_.strides.back()) {
    bits |= stride;
  }
  const bool is_worth_it = 2 * groups_with(sector) < 3 * groups();
  return (bits & (sector - 1)) != 0 && is_worth_it ? sector : 0;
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
  if (!is_chained()) {
    return groups();
  }
  const int64_t share = rows_.size() * columns_.size() / k_input_per_scratch_byte *
                        item_size(task_.operands[0].dtype);
  const int64_t words = std::max(share, k_scratch_floor) / int64_t{sizeof(uint64_t)};
  return std::max<int64_t>(words - tile_start_words(), 0) / words_per_group();
}

int ScanPlan::cell_size() const {
  if (is_totals()) {
    return item_size(task_.operands[0].dtype);
  }
  return has_one_factor_ ? state_size_ / 2 : state_size_;
}

int ScanPlan::widest_chained_tile() const {
  return std::min(k_row_bytes / (has_one_factor_ ? cell_size() : state_size_), k_warp_size);
}

// One warp reads a node's children, for all of a tile's columns.
int ScanPlan::radix_bits() const {
  if (is_totals()) {
    return k_totals_radix_bits;
  }
  return std::countr_zero(static_cast<unsigned>(std::max(k_warp_size / tile_columns_, 8)));
}

int ScanPlan::levels() const {
  if (!is_chained()) {
    return 0;
  }
  if (is_totals()) {
    return k_totals_levels;
  }
  const auto last_tile = static_cast<uint64_t>(tiles() - 1);
  return static_cast<int>(
      ceil_divide(static_cast<int64_t>(std::bit_width(last_tile)), radix_bits()));
}

int64_t ScanPlan::nodes_below(int end) const {
  int64_t count = 0;
  for (int level = 0; level < std::min(end, levels()); ++level) {
    count += tiles() >> (level * radix_bits());
  }
  return count;
}

int64_t ScanPlan::words_per_group() const {
  if (is_totals() && is_chained()) {
    return ceil_divide((tiles() + nodes()) * tile_columns_ * state_size_, sizeof(uint64_t));
  }
  return nodes() * tile_columns_ * ceil_divide(state_size_, sizeof(uint32_t));
}

int64_t ScanPlan::tile_start_words() const {
  return task_.offsets ? tiles() + 1 : 0;
}

uint64_t ScanPlan::scratch_bytes() const {
  return (tile_start_words() + (batch_groups_ * words_per_group())) * sizeof(uint64_t);
}

// As many as leave each thread the registers that it needs.
int ScanPlan::resident_blocks(bool wide_index) const {
  if (wide_index || state_size_ > 8 || (has_one_factor_ && tile_columns_ > 1)) {
    return k_resident_blocks - 1;
  }
  const bool is_plain = tile_columns_ == 1 && walk_rows_ == 0 && !task_.offsets;
  return is_plain ? k_resident_blocks + 1 : k_resident_blocks;
}

KernelSpec ScanPlan::spec() const {
  KernelSpec spec{is_totals() ? &k_totals : &k_scan, needs_wide_index(rows_, &columns_), &program_,
                  task_.operands.data()};
  spec.readings = decltype(spec.readings)::filled(task_.input_count(), Reading::scattered);
  spec.settings = {
      {"kind", static_cast<int>(task_.kind)},
      {"items", items_},
      {"cell_size", cell_size()},
      {"has_one_factor", has_one_factor_ ? 1 : 0},
      {"columns", tile_columns_},
      {"row_rank", rows_.rank()},
      {"column_rank", columns_.rank()},
      {"radix_bits", radix_bits()},
      {"walks", walk_rows_ > 0 ? 1 : 0},
      {"in_flight", std::max(k_bytes_in_flight / cell_size(), 1)},
      {"is_chained", walk_rows_ == 0 && tile_columns_ <= widest_chained_tile() ? 1 : 0},
      {"skew", skew_},
      {"has_lines", rows_.size() > task_.length ? 1 : 0},
      {"has_cuts", task_.offsets ? 1 : 0},
      {"has_initial", task_.initial_node ? 1 : 0}};
  spec.types = {{"Output", task_.operands.back().dtype},
                {"Offset", task_.offsets ? task_.offsets->operand.dtype : DType::int64}};
  spec.fold = task_.fold;
  spec.skip_nan = task_.skip_nan;
  spec.least_blocks = resident_blocks(spec.wide_index);
  return spec;
}

void ScanPlan::add_look_back(Parameters& parameters, std::byte* words, int64_t group_count) const {
  parameters.add_address(words);
  for (const int64_t word : {group_count * words_per_group(), nodes(), int64_t{levels()}}) {
    parameters.add(word);
  }
  for (int level = 0; level < k_most_levels; ++level) {
    parameters.add(nodes_below(level));
  }
}

// Also sizes the passes that use them.
void ScanPlan::add_tile_totals(KernelPlan& plan, std::byte* states, int64_t columns) const {
  const int64_t heads = is_chained() ? tiles() : 0;
  plan.parameters.add_address(states);
  for (int level = 0; level < k_totals_levels; ++level) {
    plan.parameters.add_address(states + ((heads + nodes_below(level)) * columns * state_size_));
  }
  plan.parameters.add(columns);
  const auto blocks_for = [&](int level) {
    return ceil_divide((heads >> (level * radix_bits())) * columns, k_block_size);
  };
  plan.blocks = {0, 0, blocks_for(1), blocks_for(2), blocks_for(0)};
}

KernelPlan ScanPlan::plan_batch(int64_t batch, std::byte* scratch) const {
  const int64_t first_group = batch * batch_groups_;
  const int64_t group_count = std::min(batch_groups_, groups() - first_group);
  const SegmentOffsets offsets = task_.offsets.value_or(SegmentOffsets());

  const KernelSpec kernel = spec();
  KernelPlan plan{kernel, Parameters(kernel.wide_index)};
  Parameters& parameters = plan.parameters;
  std::byte* const states = scratch + (tile_start_words() * sizeof(uint64_t));
  if (is_totals()) {
    add_tile_totals(plan, states, group_count * tile_columns_);
  } else {
    add_look_back(parameters, states, group_count);
  }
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

  parameters.add_address(offsets.operand.data);
  for (const int64_t word :
       {offsets.stride, offsets.count, int64_t{offsets.mirrored ? 1 : 0}, task_.length, tiles()}) {
    parameters.add(word);
  }
  parameters.add_address(scratch);

  const int64_t row_blocks = walk_rows_ > 0 ? ceil_divide(rows_.size(), walk_rows_) : tiles();
  const int64_t checks = offsets.count * (is_totals() ? columns_.size() : 1);
  const int64_t cleared = is_totals() ? 0 : group_count * words_per_group();
  // The cuts stay sorted into tiles from the first batch on.
  plan.blocks[0] =
      is_totals() && batch > 0 ? 0 : helper_blocks(std::max({cleared, tile_start_words(), checks}));
  plan.blocks[1] = row_blocks * group_count;
  return plan;
}

}  // namespace weft::impl::cuda
