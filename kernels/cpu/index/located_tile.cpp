#include "kernels/cpu/index/located_tile.hpp"

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/index/execute.hpp"
#include "kernels/support/error.hpp"

namespace weft::impl::cpu {
namespace {

constexpr int64_t k_bad_offset = LocatedTile::k_bad_offset;

// Evenly spaced elements of an operand.
struct Line {
  int64_t offset;
  int64_t stride;
};

// The usual case, with no branch. It returns false if an index is negative or too large, which
// leaves the offsets wrong.
template <class T>
[[gnu::noinline]] bool follow_plain_indices(const T* indices, IndexedAxis axis, int64_t start,
                                            int64_t* offsets, int64_t count) {
  uint64_t signs = 0;
  const auto follow = [&](auto stride) {
    for (int64_t i = 0; i < count; ++i) {
      const auto index = static_cast<uint64_t>(indices[i]);
      signs |= index | (axis.extent - 1 - index);
      offsets[i] = static_cast<int64_t>(start + (index * stride));
    }
  };
  if (axis.stride == 1) {
    follow(std::integral_constant<int, 1>());
  } else {
    follow(axis.stride);
  }
  return static_cast<int64_t>(signs) >= 0;
}

// Moves each offset along the axis. For the first axis the offsets so far are those of `start`.
// Returns whether an index was bad.
template <IndexMode Mode, bool IsFirst, class T>
bool follow_line(IndexedAxis axis, Line line, Line start, int64_t* offsets, int64_t count) {
  const T* indices = reinterpret_cast<const T*>(axis.indices.data) + line.offset;
  if (IsFirst && line.stride == 1 && start.stride == 0 &&
      follow_plain_indices(indices, axis, start.offset, offsets, count)) {
    return false;
  }
  bool met_bad_index = false;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t position = scalar::resolve_index<Mode>(indices[i * line.stride], axis.extent);
    const int64_t so_far = IsFirst ? start.offset + (i * start.stride) : offsets[i];
    if (position < 0 || (!IsFirst && so_far == k_bad_offset)) [[unlikely]] {
      offsets[i] = k_bad_offset;
      met_bad_index = true;
    } else {
      offsets[i] = so_far + (position * axis.stride);
    }
  }
  return met_bad_index;
}

using FollowLine = bool (*)(IndexedAxis, Line, Line, int64_t*, int64_t);

template <bool IsFirst>
FollowLine find_follow_line(DType dtype, IndexMode mode) {
  return visit_dtype(dtype, [&]<class Tag>(Tag) -> FollowLine {
    using T = typename Tag::Type;
    if constexpr (is_integer(Tag::k_dtype)) {
      switch (mode) {
        case IndexMode::clip:
          return follow_line<IndexMode::clip, IsFirst, T>;
        case IndexMode::wrap:
          return follow_line<IndexMode::wrap, IsFirst, T>;
        default:
          return follow_line<IndexMode::check, IsFirst, T>;
      }
    } else {
      fail(ErrorCode::internal, "indices of dtype ", Tag::k_dtype);
    }
  });
}

}  // namespace

void LocatedTile::move_to(int64_t number) {
  tile_ = grid_.locate(number, placements_);
  // Rows that move whole start on one line, down the first column.
  const int64_t line_count = moves_rows_ ? 1 : tile_.rows;
  const int64_t length = moves_rows_ ? tile_.rows : tile_.columns;
  const auto line_of = [&](int operand, int64_t row) {
    const Placement& at = placements_[operand];
    return Line{at.offset + (row * at.row_stride), moves_rows_ ? at.row_stride : at.column_stride};
  };

  for (int axis = 0; axis < indexing_.axes.size(); ++axis) {
    const IndexedAxis& indexed = indexing_.axes[axis];
    const FollowLine follow = axis == 0
                                  ? find_follow_line<true>(indexed.indices.dtype, indexing_.mode)
                                  : find_follow_line<false>(indexed.indices.dtype, indexing_.mode);
    for (int64_t row = 0; row < line_count; ++row) {
      met_bad_index_ |= follow(indexed, line_of(Indexing::k_first_index + axis, row),
                               line_of(Indexing::k_table, row), &offsets_[row * length], length);
    }
  }
}

void report_bad_index(const Indexing& indexing) {
  for (int axis = 0; indexing.report && axis < indexing.axes.size(); ++axis) {
    const IndexedAxis& indexed = indexing.axes[axis];
    const IterationSpace& space = indexing.space;
    execute(CheckTask{.values = indexed.indices,
                      .space = {space.shape, {space.strides[Indexing::k_first_index + axis]}},
                      .least = -indexed.extent,
                      .most = indexed.extent - 1,
                      .extent = indexed.extent,
                      .report = indexing.report});
  }
}

}  // namespace weft::impl::cpu
