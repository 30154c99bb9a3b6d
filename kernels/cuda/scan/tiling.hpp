// How a ScanMatrix is split into tiles, and the scratch memory through which they meet.
#pragma once

#include "kernels/cuda/jit/kernel_plan.hpp"
#include "kernels/cuda/scan/device/parameters.hpp"
#include "kernels/cuda/scan/matrix.hpp"

namespace weft::impl::cuda {

class ScanTiling {
 public:
  // The matrix must outlive it.
  explicit ScanTiling(const ScanMatrix& matrix);

  [[nodiscard]] int items() const { return items_; }
  [[nodiscard]] int tile_columns() const { return tile_columns_; }
  [[nodiscard]] int skew() const { return skew_; }
  // The rows of a block that scans whole lines, tile after tile; or 0 if each takes one tile.
  [[nodiscard]] int64_t serial_rows() const { return serial_rows_; }
  // Down a group of columns.
  [[nodiscard]] int64_t tiles() const { return ceil_divide(matrix_.rows.size(), tile_rows()); }
  [[nodiscard]] int64_t groups() const { return groups_with(skew_); }
  // Whether tiles need each other's totals, and whether their shape would allow it.
  [[nodiscard]] bool looks_back() const { return serial_rows_ == 0 && tiles() > 1; }
  [[nodiscard]] bool can_look_back() const {
    return serial_rows_ == 0 && tile_columns_ <= widest_look_back_tile();
  }

  // The tree over a group's tiles.
  [[nodiscard]] int radix_bits() const;
  [[nodiscard]] int levels() const;
  [[nodiscard]] int64_t nodes_below(int end) const;
  [[nodiscard]] int64_t nodes() const { return nodes_below(levels()); }

  // Scratch memory has the tiles' first boundaries, and then the states of as many groups as it
  // affords.
  [[nodiscard]] int64_t tile_start_words() const { return matrix_.task.offsets ? tiles() + 1 : 0; }
  [[nodiscard]] int64_t words_per_group() const;
  [[nodiscard]] int64_t affordable_groups() const;

 private:
  [[nodiscard]] int64_t choose_serial_rows() const;
  [[nodiscard]] int choose_skew() const;
  [[nodiscard]] int widest_look_back_tile() const;
  [[nodiscard]] int64_t tile_rows() const { return int64_t{k_block_size} / tile_columns_ * items_; }
  [[nodiscard]] int64_t groups_with(int skew) const {
    return ceil_divide(matrix_.columns.size() + std::max(skew - 1, 0), tile_columns_ - skew);
  }

  const ScanMatrix& matrix_;
  int items_ = 1;
  int tile_columns_ = 1;
  int skew_ = 0;
  int64_t serial_rows_ = 0;
};

}  // namespace weft::impl::cuda
