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

// For a run of `Piece` to twice as many bytes: two moves, which may overlap, in place of a call.
template <int64_t Piece>
void copy_short(void* target, const void* source, int64_t nbytes) {
  const int64_t rest = nbytes - Piece;
  std::memcpy(target, source, Piece);
  std::memcpy(static_cast<std::byte*>(target) + rest, static_cast<const std::byte*>(source) + rest,
              Piece);
}

template <class Word>
void read_runs(const LocatedTile& located, const Word* table, bool prefetches, Word* out) {
  const int64_t* offsets = located.offsets();
  const int64_t count = located.run_count();
  const int64_t length = located.run_length();
  const int64_t stride = located.run_stride();
  const auto nbytes = static_cast<int64_t>(length * sizeof(Word));
  const auto for_each_run = [&](const auto& copy) {
    int64_t run = 0;
    for (; prefetches && run + k_prefetch_distance < count; ++run, out += length) {
      __builtin_prefetch(table + offsets[run + k_prefetch_distance]);
      copy(out, table + offsets[run]);
    }
    for (; run < count; ++run, out += length) {
      copy(out, table + offsets[run]);
    }
  };
  const auto copy_strided = [=](Word* to, const Word* from) {
    for (int64_t i = 0; i < length; ++i) {
      to[i] = from[i * stride];
    }
  };

  if (located.met_bad_index()) {
    for (int64_t run = 0; run < count; ++run, out += length) {
      if (offsets[run] == LocatedTile::k_bad_offset) {
        std::fill_n(out, length, Word{0});
      } else {
        copy_strided(out, table + offsets[run]);
      }
    }
  } else if (length == 1) {
    for_each_run([](Word* to, const Word* from) { *to = *from; });
  } else if (stride != 1 || nbytes < 8) {
    for_each_run(copy_strided);
  } else if (nbytes <= 16) {
    for_each_run([=](Word* to, const Word* from) { copy_short<8>(to, from, nbytes); });
  } else if (nbytes <= 32) {
    for_each_run([=](Word* to, const Word* from) { copy_short<16>(to, from, nbytes); });
  } else {
    for_each_run([=](Word* to, const Word* from) { std::memcpy(to, from, nbytes); });
  }
}

template <class Word>
void gather_tile(const GatherTask& task, const LocatedTile& located) {
  const auto* table = reinterpret_cast<const Word*>(task.table.data);
  if (located.list().is_dense(located.tile())) {
    read_runs(located, table, has_large_table(task),
              reinterpret_cast<Word*>(task.list.data) + located.list().offset);
    return;
  }
  std::array<Word, LocatedTile::k_capacity> staged;
  read_runs(located, table, has_large_table(task), staged.data());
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
