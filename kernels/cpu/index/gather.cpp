#include <atomic>
#include <cstring>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/index/execute.hpp"
#include "kernels/cpu/index/located_tile.hpp"
#include "kernels/cpu/parallel.hpp"

namespace weft::impl::cpu {
namespace {

// How many runs ahead the table is fetched, so that many cache misses are waited for together.
constexpr int64_t k_prefetch_distance = 32;
// From this many elements on, calling memcpy is faster than a loop.
constexpr int64_t k_long_run = 16;

template <class Word>
void read_runs(const LocatedTile& located, const Word* table, Word* out) {
  const int64_t* offsets = located.offsets();
  const int64_t count = located.run_count();
  const int64_t length = located.run_length();
  const int64_t stride = located.run_stride();
  if (length == 1 && !located.met_bad_index()) {
    for (int64_t run = 0; run < count; ++run) {
      __builtin_prefetch(table + offsets[std::min(run + k_prefetch_distance, count - 1)]);
      out[run] = table[offsets[run]];
    }
    return;
  }
  for (int64_t run = 0; run < count; ++run, out += length) {
    if (offsets[run] == LocatedTile::k_bad_offset) {
      std::fill_n(out, length, Word{0});
    } else if (stride == 1 && length >= k_long_run) {
      std::memcpy(out, table + offsets[run], length * sizeof(Word));
    } else {
      for (int64_t i = 0; i < length; ++i) {
        out[i] = table[offsets[run] + (i * stride)];
      }
    }
  }
}

template <class Word>
void gather_tile(const GatherTask& task, const LocatedTile& located) {
  const auto* table = reinterpret_cast<const Word*>(task.table.data);
  if (located.list().is_dense(located.tile())) {
    read_runs(located, table, reinterpret_cast<Word*>(task.list.data) + located.list().offset);
    return;
  }
  std::array<Word, LocatedTile::k_capacity> staged;
  read_runs(located, table, staged.data());
  copy_tile(task.list.data, located.list(), reinterpret_cast<const std::byte*>(staged.data()),
            Placement::dense(located.tile()), located.tile(), sizeof(Word));
}

}  // namespace

void execute(const GatherTask& task) {
  const TileGrid grid = LocatedTile::grid_of(task);
  std::atomic<bool> met_bad_index{false};
  const int64_t grain = k_parallel_grain / grid.full_tile().size();
  parallel_for(grid.count(), grain, [&](int64_t first, int64_t last) {
    LocatedTile located(task, grid);
    for (int64_t number = first; number < last; ++number) {
      located.move_to(number);
      visit_width(item_size(task.list.dtype),
                  [&]<class Word>(Word) { gather_tile<Word>(task, located); });
    }
    if (located.met_bad_index()) {
      met_bad_index = true;
    }
  });
  if (met_bad_index) {
    report_bad_index(task);
  }
}

}  // namespace weft::impl::cpu
