// A gather turns each tile's indices into offsets, and then copies from those, with software
// prefetching if the table is large. Dense lookups in a cached table skip the offsets.

#include <atomic>
#include <cstring>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/index/execute.hpp"
#include "kernels/cpu/index/located_tile.hpp"
#include "kernels/cpu/index/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace index_tuning;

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

// Takes a row with no offsets in between. It stops, and returns false, at an index that is negative
// or too large.
template <class Word, class Index>
bool look_up(const GatherTask& task, const Placements& at, int64_t count) {
  const IndexedAxis& axis = task.axes[0];
  const Word* table = reinterpret_cast<const Word*>(task.table.data) + at[Indexing::k_table].offset;
  const Index* indices =
      reinterpret_cast<const Index*>(axis.indices.data) + at[Indexing::k_first_index].offset;
  Word* out = reinterpret_cast<Word*>(task.list.data) + at[Indexing::k_list].offset;
  const auto extent = static_cast<uint64_t>(axis.extent);
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    const auto index = static_cast<uint64_t>(indices[i]);
    if (index >= extent) {
      return false;
    }
    out[i] = table[index];
  }
  return true;
}

using LookUp = bool (*)(const GatherTask&, const Placements&, int64_t);

// Null unless the tiles are dense rows that each look into one dense line of a cached table.
LookUp find_look_up(const GatherTask& task, const TileGrid& grid) {
  const auto step_of = [&](int operand) { return task.space.strides[operand].back(); };
  if (task.axes.size() != 1 || task.axes[0].stride != 1 || has_large_table(task) ||
      grid.full_tile().rows > 1 || step_of(Indexing::k_table) != 0 ||
      step_of(Indexing::k_list) != 1 || step_of(Indexing::k_first_index) != 1) {
    return nullptr;
  }
  return visit_width(item_size(task.list.dtype), [&]<class Word>(Word) -> LookUp {
    switch (task.axes[0].indices.dtype) {
      case DType::int64:
        return look_up<Word, int64_t>;
      case DType::int32:
        return look_up<Word, int32_t>;
      case DType::uint8:
        return look_up<Word, uint8_t>;
      default:
        return nullptr;
    }
  });
}

}  // namespace

void execute(const GatherTask& task) {
  const TileGrid grid = LocatedTile::grid_of(task);
  const LookUp quickly = find_look_up(task, grid);
  std::atomic<bool> met_bad_index{false};
  const int64_t grain = k_parallel_grain / grid.full_tile().size();
  parallel_for(grid.count(), grain, [&](int64_t first, int64_t last) {
    LocatedTile located(task, grid);
    Placements placements;
    for (int64_t number = first; number < last; ++number) {
      if (quickly != nullptr &&
          quickly(task, placements, grid.locate(number, placements).columns)) {
        continue;
      }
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
