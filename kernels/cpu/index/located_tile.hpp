#pragma once

#include <array>
#include <limits>

#include "kernels/common/tasks/index.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/index/tuning.hpp"

namespace weft::impl::cpu {

// A tile of an indexing's list, and where its elements are in the table. The tile is made of runs
// that each have one set of indices: its rows, or else its single elements.
class LocatedTile {
 public:
  static constexpr int64_t k_capacity = index_tuning::k_located_tile_size;
  static constexpr int64_t k_bad_offset = std::numeric_limits<int64_t>::min();

  static TileGrid grid_of(const Indexing& indexing) {
    return {indexing.space, k_capacity, k_capacity};
  }

  // Both must outlive it. It allocates nothing later.
  LocatedTile(const Indexing& indexing, const TileGrid& grid)
      : indexing_(indexing), grid_(grid), moves_rows_(indexing.moves_rows()) {
    placements_.reserve(indexing.space.strides.size());
  }

  void move_to(int64_t number);

  [[nodiscard]] Tile tile() const { return tile_; }
  [[nodiscard]] Placement list() const { return placements_[Indexing::k_list]; }
  [[nodiscard]] int64_t run_count() const { return moves_rows_ ? tile_.rows : tile_.size(); }
  [[nodiscard]] int64_t run_length() const { return moves_rows_ ? tile_.columns : 1; }
  // The table's stride along a run.
  [[nodiscard]] int64_t run_stride() const { return placements_[Indexing::k_table].column_stride; }
  // Where each run starts in the table, or k_bad_offset.
  [[nodiscard]] const int64_t* offsets() const { return offsets_.data(); }

  // In any tile so far.
  [[nodiscard]] bool met_bad_index() const { return met_bad_index_; }

 private:
  const Indexing& indexing_;
  const TileGrid& grid_;
  bool moves_rows_;
  bool met_bad_index_ = false;
  Tile tile_{};
  Placements placements_;
  std::array<int64_t, k_capacity> offsets_;
};

// Whether random accesses to the table will mostly miss the second-level cache.
inline bool has_large_table(const Indexing& indexing) {
  return indexing.span > index_tuning::k_cached_table_bytes / item_size(indexing.table.dtype);
}

// Looks for the bad index that was met, and fails with it, unless the indexing has no report.
void report_bad_index(const Indexing& indexing);

}  // namespace weft::impl::cpu
