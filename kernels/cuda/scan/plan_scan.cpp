#include "kernels/cuda/scan/plans.hpp"

#include <algorithm>
#include <bit>

#include "kernels/cuda/reduce/plan_sizes.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_scan{"kernels/cuda/scan/device/scan.cuh", "Scan", {"prepare", "run"}};
constexpr KernelTemplate k_totals{"kernels/cuda/scan/device/segment_totals.cuh",
                                  "SegmentTotals",
                                  {"prepare", "run", "build_lower", "build_upper", "finish"}};

// While some blocks wait for earlier tiles, the others must keep the memory busy.
constexpr int k_resident_blocks = 5;
// Tiles that are fetched ahead take at most this part of the cache, or they leave it unread.
constexpr int64_t k_cache_per_fetched_byte = 8;
constexpr int k_chunk_bytes = 16;
// For the passes whose threads loop.
constexpr int64_t k_most_helper_blocks = 4096;

int64_t helper_blocks(int64_t threads) {
  return std::min(ceil_divide(threads, k_block_size), k_most_helper_blocks);
}

}  // namespace

ScanPlan::ScanPlan(const ScanTask& task, int multiprocessors, int64_t cache_bytes)
    : task_(task),
      matrix_(task),
      tiling_(matrix_),
      blocks_ahead_(choose_blocks_ahead(multiprocessors, cache_bytes)) {
  const int64_t batches =
      ceil_divide(tiling_.groups(), std::max<int64_t>(tiling_.affordable_groups(), 1));
  batch_groups_ = ceil_divide(tiling_.groups(), batches);
}

uint64_t ScanPlan::scratch_bytes() const {
  return (tiling_.tile_start_words() + (batch_groups_ * tiling_.words_per_group())) *
         sizeof(uint64_t);
}

// Whether each tile of an operand is aligned chunks of cells.
bool ScanPlan::lies_like_cells(int operand) const {
  const auto& [data, dtype] = task_.operands[operand];
  if (tiling_.tile_columns() != 1 || matrix_.rows.rank() != 1 ||
      matrix_.rows.strides[operand][0] != 1 || item_size(dtype) != matrix_.cell_size) {
    return false;
  }
  int64_t bits = tiling_.walk_rows();
  for (const int64_t stride : matrix_.columns.strides[operand]) {
    bits |= stride;
  }
  return ((bits * matrix_.cell_size) | reinterpret_cast<intptr_t>(data)) % k_chunk_bytes == 0;
}

// -1 for none.
int ScanPlan::copied_input() const {
  const std::optional<int> input = matrix_.plain_input();
  return input && lies_like_cells(*input) ? *input : -1;
}

// Far enough for a tile to arrive before its block starts. A block that loads cell by cell asks
// only when it is half done.
int64_t ScanPlan::choose_blocks_ahead(int multiprocessors, int64_t cache_bytes) const {
  if (!tiling_.is_chained()) {
    return 0;
  }
  const int64_t wanted = copied_input() >= 0 ? multiprocessors : multiprocessors * 3 / 2;
  return std::min(wanted,
                  cache_bytes / k_cache_per_fetched_byte / k_block_size / k_scan_thread_bytes);
}

// As many as leave each thread the registers that it needs.
int ScanPlan::resident_blocks(bool wide_index) const {
  const bool is_one_column = tiling_.tile_columns() == 1;
  const bool walks = tiling_.walk_rows() > 0;
  const bool has_wide_carries = matrix_.is_linear() || (task_.fold == Fold::prod && task_.rounds());
  if (wide_index || matrix_.state_size > 8 || (has_wide_carries && !is_one_column) ||
      (matrix_.is_linear() && walks)) {
    return k_resident_blocks - 1;
  }
  const bool rounds_wide = task_.rounds() && matrix_.cell_size > 4;
  const bool is_plain = is_one_column && !walks && !task_.offsets && !rounds_wide;
  return is_plain ? k_resident_blocks + 1 : k_resident_blocks;
}

KernelSpec ScanPlan::spec() const {
  KernelSpec spec{matrix_.is_totals() ? &k_totals : &k_scan,
                  needs_wide_index(matrix_.rows, &matrix_.columns), &task_.program,
                  &task_.operands};
  for (int input = 0; input < task_.operands.input_count(); ++input) {
    spec.readings.push_back(matrix_.varies(input) ? Reading::scattered : Reading::repeated);
  }
  spec.settings = {{"items", tiling_.items()},
                   {"cell_size", matrix_.cell_size},
                   {"columns", tiling_.tile_columns()},
                   {"row_rank", matrix_.rows.rank()},
                   {"column_rank", matrix_.columns.rank()},
                   {"walks", tiling_.walk_rows() > 0 ? 1 : 0},
                   {"skew", tiling_.skew()},
                   {"copied_input", copied_input()},
                   {"has_cuts", task_.offsets ? 1 : 0},
                   {"is_mirrored", task_.offsets && task_.offsets->mirrored ? 1 : 0}};
  spec.types = {{"Output", task_.operands.output().dtype},
                {"Offset", task_.offsets ? task_.offsets->operand.dtype : DType::int64}};
  spec.fold = task_.fold;
  spec.skip_nan = task_.skip_nan;
  spec.least_blocks = resident_blocks(spec.wide_index);
  if (matrix_.is_totals()) {
    spec.fold_casts = folds_narrow(task_.program, task_.fold, task_.skip_nan);
  } else {
    add_scan_settings(spec);
  }
  return spec;
}

void ScanPlan::add_scan_settings(KernelSpec& spec) const {
  const auto add_flag = [&](const char* name, bool is_set) {
    spec.settings.push_back({name, is_set ? 1 : 0});
  };
  spec.settings.push_back({"kind", static_cast<int>(task_.kind)});
  spec.settings.push_back({"radix_bits", tiling_.radix_bits()});
  spec.settings.push_back({"state_words", matrix_.state_words()});
  add_flag("is_chained", tiling_.can_chain());
  add_flag("has_lines", matrix_.has_lines());
  add_flag("has_one_factor", matrix_.has_one_factor);
  add_flag("has_initial", task_.has_initial());
  add_flag("copies_output", matrix_.kept_dtype() == task_.operands.output().dtype &&
                                lies_like_cells(task_.operands.output_number()));
  spec.types.push_back({"Kept", matrix_.kept_dtype()});
}

void ScanPlan::add_look_back(ParameterList& parameters, std::byte* words,
                             int64_t group_count) const {
  parameters.add_address(words);
  for (const int64_t word :
       {group_count * tiling_.words_per_group(), tiling_.nodes(), int64_t{tiling_.levels()}}) {
    parameters.add(word);
  }
  for (int level = 0; level < k_look_back_levels; ++level) {
    parameters.add(tiling_.nodes_below(level));
  }
}

// Also sizes the passes that use them.
void ScanPlan::add_tile_totals(KernelPlan& plan, std::byte* states, int64_t columns) const {
  const int64_t heads = tiling_.is_chained() ? tiling_.tiles() : 0;
  plan.parameters.add_address(states);
  for (int level = 0; level < k_totals_levels; ++level) {
    plan.parameters.add_address(
        states + ((heads + tiling_.nodes_below(level)) * columns * matrix_.state_size));
  }
  plan.parameters.add(columns);
  const auto blocks_for = [&](int level) {
    return ceil_divide((heads >> (level * tiling_.radix_bits())) * columns, k_block_size);
  };
  plan.blocks = {0, 0, blocks_for(1), blocks_for(2), blocks_for(0)};
}

void ScanPlan::add_tiles(ParameterList& parameters, int64_t first_group,
                         int64_t group_count) const {
  parameters.add_operands(task_.program, task_.operands);
  if (matrix_.rows.size() > 0) {
    parameters.add_walk(matrix_.rows);
  } else {
    parameters.add_walk({{1}, matrix_.rows.strides});  // a divisor cannot be 0
  }
  parameters.add_walk(matrix_.columns);
  parameters.add(matrix_.rows.size());
  parameters.add(matrix_.columns.size());
  parameters.add(tiling_.walk_rows());
  parameters.add_divisor(std::max<int64_t>(task_.length, 1));
  parameters.add_narrow_divisor(group_count);
  parameters.add(first_group);
  parameters.add(static_cast<int64_t>(task_.of_nothing));
  parameters.add(std::bit_cast<int64_t>(task_.correction));
}

void ScanPlan::add_cuts(ParameterList& parameters, std::byte* tile_starts) const {
  SegmentOffsets offsets = task_.offsets.value_or(SegmentOffsets());
  if (offsets.mirrored) {
    offsets.operand.advance((offsets.count - 1) * offsets.stride);
    offsets.stride = -offsets.stride;
  }
  parameters.add_address(offsets.operand.data);
  for (const int64_t word : {offsets.stride, offsets.count, task_.length, tiling_.tiles()}) {
    parameters.add(word);
  }
  parameters.add_address(tile_starts);
}

KernelPlan ScanPlan::plan_batch(int64_t batch, std::byte* scratch) const {
  const int64_t first_group = batch * batch_groups_;
  const int64_t group_count = std::min(batch_groups_, tiling_.groups() - first_group);
  const int64_t tile_starts = tiling_.tile_start_words();
  const int64_t cuts = task_.offsets ? task_.offsets->count : 0;

  const KernelSpec kernel = spec();
  KernelPlan plan{kernel, ParameterList(kernel.wide_index)};
  std::byte* const states = scratch + (tile_starts * sizeof(uint64_t));
  if (matrix_.is_totals()) {
    add_tile_totals(plan, states, group_count * tiling_.tile_columns());
    // The cuts stay sorted into tiles from the first batch on.
    plan.blocks[0] =
        batch > 0 ? 0 : helper_blocks(std::max(tile_starts, cuts * matrix_.columns.size()));
  } else {
    add_look_back(plan.parameters, states, group_count);
    plan.parameters.add(blocks_ahead_ / group_count * group_count);  // in the same columns
    plan.blocks[0] =
        helper_blocks(std::max({group_count * tiling_.words_per_group(), tile_starts, cuts}));
  }
  add_tiles(plan.parameters, first_group, group_count);
  add_cuts(plan.parameters, scratch);

  const int64_t walk_rows = tiling_.walk_rows();
  plan.blocks[1] =
      group_count * (walk_rows > 0 ? ceil_divide(matrix_.rows.size(), walk_rows) : tiling_.tiles());
  return plan;
}

}  // namespace weft::impl::cuda
