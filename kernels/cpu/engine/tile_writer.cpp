#include "kernels/cpu/engine/tile_writer.hpp"

#include "kernels/cpu/engine/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace engine_tuning;

Tile largest_strip(Tile tile, int64_t capacity) {
  const int64_t columns = std::min(tile.columns, capacity);
  const bool takes_lone_rows = tile.size() > capacity && columns >= k_least_lone_row;
  return {takes_lone_rows ? 1 : std::min(tile.rows, capacity / columns), columns};
}

OperandNumbers all_outputs(const Operands& operands) {
  OperandNumbers outputs;
  for (int output = 0; output < operands.output_count(); ++output) {
    outputs.push_back(operands.output_number(output));
  }
  return outputs;
}

}  // namespace

TileWriter::TileWriter(const BlockProgram& plan, const TileGrid& grid, Writing writing)
    : grid_(grid),
      operands_(plan.operands()),
      writing_(writing),
      full_strip_(writing == Writing::in_rows ? Tile{1, grid.full_tile().columns}
                                              : largest_strip(grid.full_tile(), plan.capacity())),
      runner_(plan, full_strip_),
      outputs_(plan, all_outputs(operands_), writing) {
  tile_.reserve(operands_.size());
  strip_.reserve(operands_.size());
}

void TileWriter::write(int64_t first_tile, int64_t last_tile) {
  const NonTemporalWriter writer(writing_ == Writing::non_temporal);
  for (int64_t number = first_tile; number < last_tile; ++number) {
    const Tile tile = grid_.locate(number, tile_);
    if (tile.rows <= full_strip_.rows && tile.columns <= full_strip_.columns) {
      outputs_.write(runner_, tile, tile_, writer);
    } else {
      write_in_strips(tile, writer);
    }
  }
}

void TileWriter::write_in_strips(Tile tile, const NonTemporalWriter& writer) {
  const Operand& lead = operands_.output();
  const int size = item_size(lead.dtype);
  strip_ = tile_;
  for (int64_t row = 0; row < tile.rows; row += full_strip_.rows) {
    for (int64_t column = 0; column < tile.columns;) {
      for (int operand = 0; operand < tile_.size(); ++operand) {
        strip_[operand].offset = tile_[operand].offset_of(row, column);
      }
      Tile strip{std::min(full_strip_.rows, tile.rows - row), tile.columns - column};
      if (strip.columns > full_strip_.columns) {
        // No two strips should share a cache line of the first output.
        const int64_t end = strip_[operands_.output_number()].offset + full_strip_.columns;
        strip.columns =
            full_strip_.columns - (bytes_past_cache_line(lead.data + (end * size)) / size);
      }
      if (writer.is_enabled()) {
        prefetch_after(strip);
      }
      outputs_.write(runner_, strip, strip_, writer);
      column += strip.columns;
    }
  }
}

// Non-temporal stores keep the processor from prefetching by itself. Asking for more than the
// first input's next strip measured no faster.
void TileWriter::prefetch_after(Tile strip) const {
  const Operand& input = operands_[0];
  if (operands_.input_count() > 0 && !input.is_position() && strip_[0].is_dense(strip)) {
    const int size = item_size(input.dtype);
    prefetch(input.data + ((strip_[0].offset + strip.size()) * size), strip.size() * size);
  }
}

}  // namespace weft::impl::cpu
