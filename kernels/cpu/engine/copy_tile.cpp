// Copies between two placements of a tile, with vector code for the common ones.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/engine/cache_lines.hpp"
#include "kernels/cpu/engine/fill_run.hpp"
#include "kernels/cpu/engine/highway_targets.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/engine/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/engine/copy_tile.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

using namespace engine_tuning;

namespace hn = hwy::HWY_NAMESPACE;

// With the step a constant, the compiler loads whole vectors and shuffles them. The next line most
// likely follows this one, and by itself the processor would fetch it only when it is read.
template <class Word, class Step>
void pack_line(Word* __restrict target, const Word* source, Step step, int64_t count) {
  constexpr int64_t k_piece = 2 * k_cache_line_bytes / sizeof(Word);
  int64_t first = 0;
  for (; std::abs(step) <= k_most_prefetched_step && first + k_piece <= count; first += k_piece) {
    for (int64_t line = 0; line < 2 * std::abs(step); ++line) {
      __builtin_prefetch(source + ((count + first) * step) +
                         (line * (step < 0 ? -k_piece : k_piece) / 2));
    }
    for (int64_t i = 0; i < k_piece; ++i) {
      target[first + i] = source[(first + i) * step];
    }
  }
  for (int64_t i = first; i < count; ++i) {
    target[i] = source[i * step];
  }
}

template <int64_t Value>
constexpr std::integral_constant<int64_t, Value> k_step;

template <class Word>
void copy_line(Word* target, int64_t target_step, const Word* source, int64_t source_step,
               int64_t count) {
  if (target_step == 1) {
    switch (source_step) {
      case -1:
        return pack_line(target, source, k_step<-1>, count);
      case 0:
        std::fill_n(target, count, *source);
        return;
      case 1:
        std::memmove(target, source, count * sizeof(Word));
        return;
      case 2:
        return pack_line(target, source, k_step<2>, count);
      case 3:
        return pack_line(target, source, k_step<3>, count);
      case 4:
        return pack_line(target, source, k_step<4>, count);
      default:
        return pack_line(target, source, source_step, count);
    }
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    target[i * target_step] = source[i * source_step];
  }
}

// The side of a square whose lines are each a 16-byte vector.
template <class Word>
constexpr int k_side = 16 / sizeof(Word);

#if HWY_TARGET != HWY_SCALAR

// Transposes the square that each 16 bytes of the lines make. Each round moves one bit of an
// element's line number into its lane number, and one back.
template <class Tag>
HWY_INLINE void transpose_lines(Tag tag, hn::Vec<Tag>* lines) {
  constexpr int k_lines = k_side<hn::TFromD<Tag>>;
#pragma GCC unroll 4
  for (int moved = 1; moved < k_lines; moved *= 2) {
    hn::Vec<Tag> mixed[k_lines];
    for (int line = 0; line < k_lines / 2; ++line) {
      mixed[2 * line] = hn::InterleaveLower(tag, lines[line], lines[line + (k_lines / 2)]);
      mixed[(2 * line) + 1] = hn::InterleaveUpper(tag, lines[line], lines[line + (k_lines / 2)]);
    }
    for (int line = 0; line < k_lines; ++line) {
      lines[line] = mixed[line];
    }
  }
}

// A vector with the same line of several squares, whose lines all lie `pitch` apart.
template <class Tag, class Word>
HWY_INLINE hn::Vec<Tag> load_lines(Tag tag, const Word* first, int64_t pitch) {
  constexpr int64_t k_half = hn::MaxLanes(Tag()) / 2;
  if constexpr (k_half < k_side<Word>) {
    return hn::LoadU(tag, first);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_lines(half, first + (k_half * pitch), pitch),
                       load_lines(half, first, pitch));
  }
}

template <class Tag, class Word>
HWY_INLINE void store_lines(hn::Vec<Tag> lines, Tag tag, Word* first, int64_t pitch) {
  constexpr int64_t k_half = hn::MaxLanes(Tag()) / 2;
  if constexpr (k_half < k_side<Word>) {
    hn::StoreU(lines, tag, first);
  } else {
    const hn::Half<Tag> half;
    store_lines(hn::LowerHalf(half, lines), half, first, pitch);
    store_lines(hn::UpperHalf(half, lines), half, first + (k_half * pitch), pitch);
  }
}

// Between `count` records of a few fields, and a plane for each field. A vector takes several
// squares at once. The last squares overlap the ones before them.
template <bool ToPlanes, class Word>
HWY_NOINLINE void transpose_records(Word* target, const Word* source, int64_t plane_pitch,
                                    int64_t record_pitch, int64_t fields, int64_t count) {
  const hn::ScalableTag<Word> tag;
  constexpr int64_t k_records = hn::MaxLanes(tag);
  for (int64_t next = 0; next < count; next += k_records) {
    const int64_t record = std::min(next, count - k_records);
    // The next tile's records most likely follow these.
    for (int64_t i = 0; i < k_records * record_pitch; i += k_cache_line_bytes / sizeof(Word)) {
      __builtin_prefetch((ToPlanes ? source : target) + ((count + record) * record_pitch) + i, 0,
                         2);
    }
    for (int64_t next_field = 0; next_field < fields; next_field += k_side<Word>) {
      const int64_t field = std::min(next_field, fields - k_side<Word>);
      const auto in_records = [&](int line) { return ((record + line) * record_pitch) + field; };
      const auto in_planes = [&](int line) { return ((field + line) * plane_pitch) + record; };
      hn::Vec<decltype(tag)> lines[k_side<Word>];
      for (int line = 0; line < k_side<Word>; ++line) {
        lines[line] = ToPlanes ? load_lines(tag, source + in_records(line), record_pitch)
                               : hn::LoadU(tag, source + in_planes(line));
      }
      transpose_lines(tag, lines);
      for (int line = 0; line < k_side<Word>; ++line) {
        if constexpr (ToPlanes) {
          hn::StoreU(lines[line], tag, target + in_planes(line));
        } else {
          store_lines(lines[line], tag, target + in_records(line), record_pitch);
        }
      }
    }
  }
}

#endif

template <class Word>
HWY_INLINE void transpose_square(Word* target, int64_t target_pitch, const Word* source,
                                 int64_t source_pitch) {
  constexpr int k_lines = k_side<Word>;
#if HWY_TARGET == HWY_SCALAR
  for (int line = 0; line < k_lines; ++line) {
    for (int i = 0; i < k_lines; ++i) {
      target[(line * target_pitch) + i] = source[(i * source_pitch) + line];
    }
  }
#else
  const hn::Full128<Word> tag;
  hn::Vec<decltype(tag)> lines[k_lines];
  for (int line = 0; line < k_lines; ++line) {
    lines[line] = hn::LoadU(tag, source + (line * source_pitch));
  }
  transpose_lines(tag, lines);
  for (int line = 0; line < k_lines; ++line) {
    hn::StoreU(lines[line], tag, target + (line * target_pitch));
  }
#endif
}

// One element is the whole square.
HWY_INLINE void transpose_square(uint128_t* target, int64_t /*target_pitch*/,
                                 const uint128_t* source, int64_t /*source_pitch*/) {
  *target = *source;
}

// The target's rows and the source's columns are contiguous. The last squares overlap the ones
// before them.
template <class Word>
void transpose(Word* target, int64_t row_pitch, const Word* source, int64_t column_pitch,
               Tile tile) {
  constexpr int64_t k_cache_line = k_cache_line_bytes / sizeof(Word);
#if HWY_TARGET != HWY_SCALAR
  if constexpr (sizeof(Word) <= sizeof(uint64_t)) {
    const auto has_records = [](int64_t pitch, int64_t count) {
      return pitch > 0 && pitch <= k_longest_record && count >= k_cache_line;
    };
    if (has_records(column_pitch, tile.columns)) {
      return transpose_records<true>(target, source, row_pitch, column_pitch, tile.rows,
                                     tile.columns);
    }
    if (has_records(row_pitch, tile.rows)) {
      return transpose_records<false>(target, source, column_pitch, row_pitch, tile.columns,
                                      tile.rows);
    }
  }
#endif
  const bool is_scattered = std::abs(column_pitch) > 2 * tile.rows;
  for (int64_t next_column = 0; next_column < tile.columns; next_column += k_side<Word>) {
    const int64_t column = std::min(next_column, tile.columns - k_side<Word>);
    for (int i = 0; is_scattered && i < k_side<Word>; ++i) {
      const Word* later = source + ((column + i + k_columns_ahead) * column_pitch);
      for (int64_t row = 0; row < tile.rows + k_cache_line - 1; row += k_cache_line) {
        __builtin_prefetch(later + row, 0, 2);
      }
    }
    for (int64_t next_row = 0; next_row < tile.rows; next_row += k_side<Word>) {
      const int64_t row = std::min(next_row, tile.rows - k_side<Word>);
      transpose_square(target + (row * row_pitch) + column, row_pitch,
                       source + (column * column_pitch) + row, column_pitch);
    }
  }
}

// For records that are too short for a square. The compiler shuffles whole vectors.
template <int Fields, class Word>
void join_planes(Word* __restrict records, const Word* planes, int64_t plane_pitch, int64_t count) {
  for (int64_t record = 0; record < count; ++record) {
    for (int field = 0; field < Fields; ++field) {
      records[(record * Fields) + field] = planes[(field * plane_pitch) + record];
    }
  }
}

// Whether going down the columns makes longer loops, or follows memory more closely.
bool prefers_columns(Placement to, Placement from, Tile tile) {
  if (std::min(tile.rows, tile.columns) < k_short_loop) {
    return tile.rows > tile.columns;
  }
  return std::max(std::abs(to.row_stride), std::abs(from.row_stride)) <
         std::max(std::abs(to.column_stride), std::abs(from.column_stride));
}

template <class Word>
void copy_words(Word* target, Placement to, const Word* source, Placement from, Tile tile) {
  if (std::min(tile.rows, tile.columns) >= k_side<Word>) {
    if (to.column_stride == 1 && from.row_stride == 1 && std::abs(from.column_stride) > 1) {
      return transpose(target, to.row_stride, source, from.column_stride, tile);
    }
    if (to.row_stride == 1 && from.column_stride == 1 && std::abs(from.row_stride) > 1) {
      return transpose(target, to.column_stride, source, from.row_stride,
                       {tile.columns, tile.rows});
    }
  }
  if ((tile.rows == 2 || tile.rows == 3) && to.row_stride == 1 && to.column_stride == tile.rows &&
      from.column_stride == 1) {
    return (tile.rows == 2 ? join_planes<2, Word>
                           : join_planes<3, Word>)(target, source, from.row_stride, tile.columns);
  }
  if (from.column_stride == 0 && tile.columns >= k_short_loop && tile.rows > 1 &&
      to.is_dense(tile)) {
    for (int64_t row = 0; row < tile.rows; ++row) {
      fill_run(target + (row * tile.columns), target + ((row + 1) * tile.columns),
               target + tile.size(), source[row * from.row_stride]);
    }
    return;
  }
  if (from.row_stride == 0 && from.column_stride != 0 && tile.rows > 1 && to.is_dense(tile)) {
    copy_line(target, 1, source, from.column_stride, tile.columns);
    for (int64_t done = tile.columns; done < tile.size(); done *= 2) {
      std::copy_n(target, std::min(done, tile.size() - done), target + done);
    }
    return;
  }
  if (prefers_columns(to, from, tile)) {
    std::swap(tile.rows, tile.columns);
    std::swap(to.row_stride, to.column_stride);
    std::swap(from.row_stride, from.column_stride);
  }
  const int64_t row_bytes = tile.columns * sizeof(Word);
  const bool is_scattered =
      from.column_stride == 1 && row_bytes <= k_most_prefetched_row_bytes &&
      std::abs(from.row_stride) * int64_t{sizeof(Word)} > 2 * k_most_prefetched_row_bytes;
  for (int64_t row = 0; row < tile.rows; ++row) {
    if (is_scattered) {
      prefetch(source + ((row + k_rows_ahead) * from.row_stride),
               row_bytes + k_cache_line_bytes - 1);
    }
    copy_line(target + (row * to.row_stride), to.column_stride, source + (row * from.row_stride),
              from.column_stride, tile.columns);
  }
}

void copy_of_target(std::byte* target, const Placement& to, const std::byte* source,
                    const Placement& from, Tile tile, int item_size) {
  visit_width(item_size, [&]<class Word>(Word) {
    copy_words(reinterpret_cast<Word*>(target) + to.offset, to,
               reinterpret_cast<const Word*>(source) + from.offset, from, tile);
  });
}

}  // namespace
}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::impl::cpu {

HWY_EXPORT(copy_of_target);

void copy_tile(std::byte* target, const Placement& to, const std::byte* source,
               const Placement& from, Tile tile, int item_size) {
  HWY_DYNAMIC_DISPATCH(copy_of_target)(target, to, source, from, tile, item_size);
}

}  // namespace weft::impl::cpu
#endif
