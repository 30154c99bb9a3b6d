#include "kernels/cpu/engine/output_writer.hpp"

#include <algorithm>
#include <array>

namespace weft::impl::cpu {
namespace {

// For an output that runs down the tile. A few columns at a time are transposed in the first-level
// cache, so that each can be stored in whole cache lines.
[[gnu::noinline]] void store_columns(std::byte* target, int64_t column_stride,
                                     const std::byte* values, Tile tile, int size,
                                     const NonTemporalWriter& writer) {
  alignas(k_cache_line_bytes) std::array<std::byte, engine_tuning::k_staged_columns_bytes> staged;
  const int64_t column_bytes = tile.rows * size;
  const int64_t at_once = std::ssize(staged) / column_bytes;
  for (int64_t first = 0; first < tile.columns; first += at_once) {
    const Tile part{tile.rows, std::min(at_once, tile.columns - first)};
    copy_tile(staged.data(), {0, 1, tile.rows}, values, {first, tile.columns, 1}, part, size);
    for (int64_t column = 0; column < part.columns; ++column) {
      writer.copy(target + ((first + column) * column_stride * size),
                  staged.data() + (column * column_bytes), column_bytes);
    }
  }
}

}  // namespace

OutputWriter::OutputWriter(const BlockProgram& plan, const OperandNumbers& outputs, Writing writing)
    : plan_(plan),
      bundles_(plan.space() != nullptr ? find_bundles(plan.operands(), outputs, *plan.space())
                                       : std::vector<Bundle>()),
      planes_(bundles_.empty() ? 0 : outputs.size() * plan.buffer_pitch()) {
  const bool is_direct = writing == Writing::direct || writing == Writing::in_rows;
  for (int result = 0; result < outputs.size(); ++result) {
    const int operand = outputs[result];
    outputs_.push_back(
        {operand, is_direct && plan.can_write_early(result, plan.operands()[operand])});
  }
  std::byte* plane = planes_.data();
  for (const Bundle& bundle : bundles_) {
    for (const int operand : bundle) {
      std::ranges::find(outputs_, operand, &Output::operand)->plane = plane;
      plane += plan.buffer_pitch();
    }
  }
}

void OutputWriter::write(BlockRunner& runner, Tile tile, const Placements& placements,
                         const NonTemporalWriter& writer) const {
  for (int result = 0; result < outputs_.size(); ++result) {
    const auto& [operand, is_direct, plane] = outputs_[result];
    Operand output = plan_.operands()[operand];
    output.advance(placements[operand].offset);
    const bool is_dense = plane == nullptr && placements[operand].is_dense(tile);
    runner.aim(result, is_direct && is_dense ? output.data : plane);
  }
  runner.run(tile, placements);

  for (int result = 0; result < outputs_.size(); ++result) {
    const Output& output = outputs_[result];
    if (output.plane != nullptr) {
      runner.deliver(result, tile);
    } else {
      store(output.operand, runner.result(result), tile, placements[output.operand], writer);
    }
  }
  Planes planes{planes_.data(), plan_.buffer_pitch()};
  for (const Bundle& bundle : bundles_) {
    interleave(planes, bundle, plan_.operands(), placements, tile);
    planes.first = planes[std::ssize(bundle)];
  }
}

void OutputWriter::store(int operand, const std::byte* values, Tile tile,
                         const Placement& placement, const NonTemporalWriter& writer) const {
  const auto& [data, dtype] = plan_.operands()[operand];
  const int size = item_size(dtype);
  const bool is_dense = placement.is_dense(tile);
  std::byte* start = data + (placement.offset * size);
  const int64_t row_bytes = tile.columns * size;
  if (is_dense && values == start) {
    return;
  }
  if (writer.is_enabled() && is_dense) {
    writer.copy(start, values, tile.rows * row_bytes);
  } else if (writer.is_enabled() && placement.column_stride == 1 &&
             row_bytes >= engine_tuning::k_least_non_temporal_row_bytes) {
    for (int64_t row = 0; row < tile.rows; ++row) {
      writer.copy(start + (row * placement.row_stride * size), values + (row * row_bytes),
                  row_bytes);
    }
  } else if (writer.is_enabled() && placement.row_stride == 1 &&
             tile.rows * size >= engine_tuning::k_least_non_temporal_row_bytes &&
             tile.rows * size <= engine_tuning::k_most_staged_column_bytes) {
    store_columns(start, placement.column_stride, values, tile, size, writer);
  } else {
    copy_tile(data, placement, values, Placement::dense(tile), tile, size);
  }
}

}  // namespace weft::impl::cpu
