// Stream compaction in two passes. The first counts each tile's chosen elements, and a prefix sum
// gives where its results start. The second lists their places without a branch, and writes them.

#include <numeric>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/common/tasks/index.hpp"
#include "kernels/cpu/engine/non_temporal.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/index/execute.hpp"
#include "kernels/cpu/index/mask_tile.hpp"
#include "kernels/cpu/index/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace index_tuning;

constexpr int k_tile_size = Mask::k_tile_size;
constexpr int64_t k_tile_grain = k_parallel_grain / k_tile_size;

template <class Word>
void write_values(const Word* values, std::span<const uint16_t> places, Word* out, int64_t stride) {
  for (const uint16_t place : places) {
    *out = values[place];
    out += stride;
  }
}

// Pieces end where cache lines do, so that only the first and last line are written in parts.
void write_numbers(int64_t first, std::span<const uint16_t> places, int64_t* out,
                   const NonTemporalWriter& writer) {
  const auto number_of = [first](uint16_t place) { return first + place; };
  if (!writer.is_enabled()) {
    std::ranges::transform(places, out, number_of);
    return;
  }
  // NOLINTNEXTLINE(*-member-init): written before it is read
  std::array<int64_t, k_staged_positions> piece;
  while (!places.empty()) {
    auto* target = reinterpret_cast<std::byte*>(out);
    const size_t count =
        std::min(places.size(), piece.size() - (bytes_past_cache_line(target) / sizeof(int64_t)));
    std::ranges::transform(places.first(count), piece.begin(), number_of);
    writer.copy(target, reinterpret_cast<const std::byte*>(piece.data()), count * sizeof(int64_t));
    places = places.subspan(count);
    out += count;
  }
}

void write_coordinates(const CompactTask& task, int64_t first, std::span<const uint16_t> places,
                       int64_t* out, const NonTemporalWriter& writer) {
  const int64_t stride = task.output_stride;
  const Dims& shape = task.coordinate_shape;
  const int last = shape.size() - 1;
  if (last == 0 && stride == 1) {
    write_numbers(first, places, out, writer);
    return;
  }
  if (last == 0) {
    for (size_t i = 0; i < places.size(); ++i) {
      out[static_cast<int64_t>(i) * stride] = first + places[i];
    }
    return;
  }
  // Each element's coordinates are those of the one before, moved on; few moves carry.
  std::array<int64_t, k_max_rank> coordinates{};
  int64_t reached = 0;
  for (const uint16_t place : places) {
    coordinates[last] += first + place - reached;
    reached = first + place;
    for (int axis = last; axis > 0 && coordinates[axis] >= shape[axis]; --axis) {
      coordinates[axis - 1] += coordinates[axis] / shape[axis];
      coordinates[axis] %= shape[axis];
    }
    for (int axis = 0; axis <= last; ++axis) {
      out[axis * task.coordinate_stride] = coordinates[axis];
    }
    out += stride;
  }
}

void compact_tile(const CompactTask& task, MaskTile& tile, int64_t start, int64_t room,
                  const NonTemporalWriter& writer) {
  if (room == k_tile_size && task.copies_values()) {
    copy_tile(task.output.data, {start * task.output_stride, 0, task.output_stride},
              tile.elements_of(task.values, 1), {0, 0, 1}, {1, room}, item_size(task.output.dtype));
    return;
  }
  std::span<const uint16_t> places = tile.list_chosen();
  places = places.first(std::min<size_t>(places.size(), room));
  const int64_t offset = start * task.output_stride;
  if (!task.copies_values()) {
    write_coordinates(task, tile.first(), places,
                      reinterpret_cast<int64_t*>(task.output.data) + offset, writer);
    return;
  }
  visit_width(item_size(task.output.dtype), [&]<class Word>(Word) {
    write_values(reinterpret_cast<const Word*>(tile.elements_of(task.values, 1)), places,
                 reinterpret_cast<Word*>(task.output.data) + offset, task.output_stride);
  });
}

}  // namespace

void execute(const CountTask& task) {
  const int64_t tiles = task.mask.tile_count();
  task.starts[0] = 0;
  parallel_for(tiles, k_tile_grain, [&](int64_t first, int64_t last) {
    MaskTile tile(task.mask);
    for (int64_t number = first; number < last; ++number) {
      tile.move_to(number);
      task.starts[number + 1] = tile.count_chosen();
    }
  });
  std::partial_sum(task.starts, task.starts + tiles + 1, task.starts);
}

void execute(const CompactTask& task) {
  const int64_t tiles = task.mask.tile_count();
  const int64_t nbytes = std::min(task.starts[tiles], task.capacity) * item_size(task.output.dtype);
  parallel_for(tiles, k_tile_grain, [&](int64_t first, int64_t last) {
    const NonTemporalWriter writer(k_has_non_temporal_stores && outgrows_caches(nbytes));
    MaskTile tile(task.mask);
    for (int64_t number = first; number < last; ++number) {
      const int64_t start = task.starts[number];
      const int64_t room = std::min(task.starts[number + 1], task.capacity) - start;
      if (room > 0) {
        tile.move_to(number);
        compact_tile(task, tile, start, room, writer);
      }
    }
  });

  if (const int64_t total = task.starts[tiles]; total < task.capacity) {
    copy_tile(task.output.data,
              {total * task.output_stride, task.coordinate_stride, task.output_stride},
              reinterpret_cast<const std::byte*>(&task.padding), {},
              {std::max(task.coordinate_shape.size(), 1), task.capacity - total},
              item_size(task.output.dtype));
  }
}

}  // namespace weft::impl::cpu
