#include "kernels/cpu/engine/output_writer.hpp"

#include <algorithm>

namespace weft::impl::cpu {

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
  } else {
    copy_tile(data, placement, values, Placement::dense(tile), tile, size);
  }
}

}  // namespace weft::impl::cpu
