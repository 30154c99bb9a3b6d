// Loops that scan dense blocks.
#pragma once

#include "kernels/common/scan_tasks.hpp"
#include "kernels/cpu/tiles.hpp"

namespace weft::impl::cpu {

// The most columns in a block.
inline constexpr int64_t k_widest_scan = 256;

// A dense tile whose columns are scanned from top to bottom.
struct ScanBlock {
  Tile tile;
  const std::byte* values;
  const std::byte* factors;  // of a linear scan
  const void* carried;       // each column's state before the tile, or null
  std::byte* results;        // may be `values` or `factors`
  void* totals;              // gets each column's state over the tile alone
};

struct ScanFunctions {
  int state_size = 0;
  void (*scan)(const ScanBlock& block) = nullptr;
  void (*merge)(void* states, const void* later, int64_t count) = nullptr;
  // Turns the first terms of a linear scan into its first results.
  void (*start)(void* terms, const void* factors, const void* initial, int64_t count) = nullptr;
};

// All are null for folds other than sum, prod, min and max.
ScanFunctions find_scan_functions(const ScanTask& task);

}  // namespace weft::impl::cpu
