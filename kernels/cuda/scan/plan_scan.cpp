#include <algorithm>

#include "kernels/cuda/reduce/plan_sizes.hpp"
#include "kernels/cuda/scan/plans.hpp"
#include "kernels/cuda/scan/tuning.hpp"

namespace weft::impl::cuda {
namespace {

using namespace scan_tuning;

constexpr KernelTemplate k_scan{"kernels/cuda/scan/device/scan.cuh", "Scan", {"prepare", "run"}};
constexpr KernelTemplate k_totals{"kernels/cuda/scan/device/segment_totals.cuh",
                                  "SegmentTotals",
                                  {"prepare", "run", "build_lower", "build_upper", "finish"}};

static_assert(k_widest_item <= sizeof(TileParameters::of_nothing));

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

// Whether each tile of an operand is aligned chunks of entries.
bool ScanPlan::lies_like_entries(int operand) const {
  const auto& [data, dtype] = task_.operands[operand];
  if (tiling_.tile_columns() != 1 || matrix_.rows.rank() != 1 ||
      matrix_.rows.strides[operand][0] != 1 || item_size(dtype) != matrix_.entry_size) {
    return false;
  }
  int64_t bits = tiling_.serial_rows();
  for (const int64_t stride : matrix_.columns.strides[operand]) {
    bits |= stride;
  }
  return ((bits * matrix_.entry_size) | reinterpret_cast<intptr_t>(data)) % k_widest_access == 0;
}

// -1 for none.
int ScanPlan::copied_input() const {
  const std::optional<int> input = matrix_.plain_input();
  return input && lies_like_entries(*input) ? *input : -1;
}

int64_t ScanPlan::choose_blocks_ahead(int multiprocessors, int64_t cache_bytes) const {
  if (!tiling_.looks_back()) {
    return 0;
  }
  const int64_t wanted = multiprocessors *
                         (copied_input() >= 0 ? k_copied_ahead_percent : k_loaded_ahead_percent) /
                         100;
  return std::min(wanted, cache_bytes / k_cache_per_fetched_byte / k_block_size / k_thread_bytes);
}

int ScanPlan::resident_blocks(bool wide_index) const {
  const bool is_one_column = tiling_.tile_columns() == 1;
  const bool is_serial = tiling_.serial_rows() > 0;
  const bool has_wide_carries = matrix_.is_linear() || (task_.fold == Fold::prod && task_.rounds());
  if (wide_index || matrix_.state_size > k_narrow_state_bytes ||
      (has_wide_carries && !is_one_column) || (matrix_.is_linear() && is_serial)) {
    return k_resident_heavy_blocks;
  }
  const bool rounds_wide = task_.rounds() && matrix_.entry_size > k_word_bytes;
  const bool sums_one_line = task_.fold == Fold::sum && !matrix_.is_linear() &&
                             !matrix_.is_totals() && !matrix_.has_lines();
  const bool is_light =
      is_one_column && !is_serial && !task_.offsets && (!rounds_wide || sums_one_line);
  return is_light ? k_resident_light_blocks : k_resident_blocks;
}

KernelSpec ScanPlan::spec() const {
  KernelSpec spec{matrix_.is_totals() ? &k_totals : &k_scan,
                  needs_wide_index(matrix_.rows, &matrix_.columns), &task_.program,
                  &task_.operands};
  for (int input = 0; input < task_.operands.input_count(); ++input) {
    spec.readings.push_back(matrix_.varies(input) ? Reading::scattered : Reading::repeated);
  }
  spec.settings = {{"items", tiling_.items()},
                   {"entry_size", matrix_.entry_size},
                   {"columns", tiling_.tile_columns()},
                   {"row_rank", matrix_.rows.rank()},
                   {"column_rank", matrix_.columns.rank()},
                   {"is_serial", tiling_.serial_rows() > 0 ? 1 : 0},
                   {"skew", tiling_.skew()},
                   {"copied_input", copied_input()},
                   {"is_segmented", task_.offsets ? 1 : 0},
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
  add_flag("looks_back", tiling_.can_look_back());
  add_flag("has_lines", matrix_.has_lines());
  add_flag("has_one_factor", matrix_.has_one_factor);
  add_flag("has_initial", task_.has_initial());
  add_flag("copies_output", matrix_.kept_dtype() == task_.operands.output().dtype &&
                                lies_like_entries(task_.operands.output_number()));
  spec.types.push_back({"Kept", matrix_.kept_dtype()});
}

LookBackParameters ScanPlan::look_back(std::byte* words, int64_t group_count) const {
  LookBackParameters tree{.words = AnyAddress(words),
                          .word_count = group_count * tiling_.words_per_group(),
                          .nodes = tiling_.nodes(),
                          .levels = tiling_.levels(),
                          .first_nodes = {}};
  for (int level = 0; level < k_look_back_levels; ++level) {
    tree.first_nodes[level] = tiling_.nodes_below(level);
  }
  return tree;
}

// Also sizes the passes that use them.
void ScanPlan::add_tile_totals(KernelPlan& plan, std::byte* states, int64_t columns) const {
  const int64_t heads = tiling_.looks_back() ? tiling_.tiles() : 0;
  TileTotalsParameters totals{.heads = AnyAddress(states), .levels = {}, .columns = columns};
  for (int level = 0; level < k_totals_levels; ++level) {
    totals.levels[level] =
        AnyAddress(states + ((heads + tiling_.nodes_below(level)) * columns * matrix_.state_size));
  }
  plan.parameters.add(totals);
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
  parameters.add(
      TileParameters{.row_count = matrix_.rows.size(),
                     .column_count = matrix_.columns.size(),
                     .serial_rows = tiling_.serial_rows(),
                     .line_length = parameters.divisor(std::max<int64_t>(task_.length, 1)),
                     .groups = narrow_divisor(group_count),
                     .first_group = first_group,
                     .of_nothing = {low_word(task_.of_nothing), high_word(task_.of_nothing)},
                     .correction = task_.correction});
}

BoundaryParameters ScanPlan::boundaries(std::byte* tile_starts) const {
  SegmentOffsets offsets = task_.offsets.value_or(SegmentOffsets());
  if (offsets.mirrored) {
    offsets.operand.advance((offsets.count - 1) * offsets.stride);
    offsets.stride = -offsets.stride;
  }
  return {.offsets = AnyAddress(offsets.operand.data),
          .stride = offsets.stride,
          .count = offsets.count,
          .length = task_.length,
          .tiles = tiling_.tiles(),
          .next_boundaries = AnyAddress(tile_starts),
          .report = offsets.report};
}

KernelPlan ScanPlan::plan_batch(int64_t batch, std::byte* scratch) const {
  const int64_t first_group = batch * batch_groups_;
  const int64_t group_count = std::min(batch_groups_, tiling_.groups() - first_group);
  const int64_t tile_starts = tiling_.tile_start_words();
  const int64_t offset_count = task_.offsets ? task_.offsets->count : 0;

  const KernelSpec kernel = spec();
  KernelPlan plan{kernel, ParameterList(kernel.wide_index)};
  std::byte* const states = scratch + (tile_starts * sizeof(uint64_t));
  if (matrix_.is_totals()) {
    add_tile_totals(plan, states, group_count * tiling_.tile_columns());
    // The boundaries stay sorted into tiles from the first batch on.
    plan.blocks[0] =
        batch > 0 ? 0 : helper_blocks(std::max(tile_starts, offset_count * matrix_.columns.size()));
  } else {
    plan.parameters.add(look_back(states, group_count));
    // A block prefetches a tile of its own columns.
    plan.parameters.add(ScanParameters{.blocks_ahead = blocks_ahead_ / group_count * group_count});
    plan.blocks[0] = helper_blocks(
        std::max({group_count * tiling_.words_per_group(), tile_starts, offset_count}));
  }
  add_tiles(plan.parameters, first_group, group_count);
  plan.parameters.add(boundaries(scratch));

  const int64_t serial_rows = tiling_.serial_rows();
  plan.blocks[1] = group_count * (serial_rows > 0 ? ceil_divide(matrix_.rows.size(), serial_rows)
                                                  : tiling_.tiles());
  return plan;
}

}  // namespace weft::impl::cuda
