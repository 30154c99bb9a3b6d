#include "kernels/cpu/engine/interleaving.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace weft::impl::cpu {
namespace {

// Rows that all repeat one are better copied from it.
bool lie_together(const Bundle& bundle, const Placements& placements, Tile tile) {
  const Placement& lead = placements[bundle[0]];
  return (tile.rows == 1 || lead.row_stride != 0) && std::ranges::all_of(bundle, [&](int member) {
           const Placement& other = placements[member];
           return other.offset == lead.offset && other.row_stride == lead.row_stride &&
                  other.column_stride == lead.column_stride;
         });
}

// Calls copy(in_planes, operand, in_operand, part) for parts that cover the tile of each member.
template <class Copy>
void each_part(Planes planes, const Bundle& bundle, const Operands& operands,
               const Placements& placements, Tile tile, const Copy& copy) {
  const int64_t pitch = planes.pitch / item_size(operands[bundle[0]].dtype);
  if (!lie_together(bundle, placements, tile)) {
    for (int64_t member = 0; member < std::ssize(bundle); ++member) {
      copy({member * pitch, tile.columns, 1}, operands[bundle[member]], placements[bundle[member]],
           tile);
    }
    return;
  }
  const Placement& lead = placements[bundle[0]];
  for (int64_t row = 0; row < tile.rows; ++row) {
    copy({row * tile.columns, pitch, 1}, operands[bundle[0]],
         {lead.offset_of(row, 0), 1, lead.column_stride}, Tile{std::ssize(bundle), tile.columns});
  }
}

}  // namespace

std::vector<Bundle> find_bundles(const Operands& operands, std::span<const int> candidates,
                                 const IterationSpace& space) {
  if (candidates.size() < 2 || space.shape.back() < engine_tuning::k_least_interleaved_row) {
    return {};
  }
  const auto gap_of = [&](int operand) { return std::abs(space.strides[operand].back()); };
  OperandNumbers strided;
  for (const int operand : candidates) {
    if (!operands[operand].is_position() && gap_of(operand) > 1) {
      strided.push_back(operand);
    }
  }
  std::ranges::sort(strided, {}, [&](int operand) { return operands[operand].data; });

  const auto follows = [&](int operand, int before) {
    const int size = item_size(operands[before].dtype);
    return operands[operand].data == operands[before].data + size &&
           item_size(operands[operand].dtype) == size &&
           space.strides[operand] == space.strides[before];
  };
  std::vector<Bundle> bundles;
  for (int first = 0, end = 1; first < strided.size(); first = end++) {
    while (end < strided.size() && end - first < gap_of(strided[first]) &&
           follows(strided[end], strided[end - 1])) {
      ++end;
    }
    if (end - first > 1) {
      bundles.emplace_back(strided.begin() + first, strided.begin() + end);
    }
  }
  return bundles;
}

void deinterleave(Planes planes, const Bundle& bundle, const Operands& operands,
                  const Placements& placements, Tile tile) {
  each_part(planes, bundle, operands, placements, tile,
            [&](const Placement& to, const Operand& input, const Placement& from, Tile part) {
              copy_tile(planes.first, to, input.data, from, part, item_size(input.dtype));
            });
}

void interleave(Planes planes, const Bundle& bundle, const Operands& operands,
                const Placements& placements, Tile tile) {
  each_part(planes, bundle, operands, placements, tile,
            [&](const Placement& from, const Operand& output, const Placement& to, Tile part) {
              copy_tile(output.data, to, planes.first, from, part, item_size(output.dtype));
            });
}

}  // namespace weft::impl::cpu
