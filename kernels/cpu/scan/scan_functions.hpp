// Loops that scan dense blocks.
#pragma once

#include "kernels/common/tasks/scan.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/scan/carry.hpp"

namespace weft::impl::cpu {

// A dense tile whose columns are scanned from top to bottom.
struct ScanBlock {
  Tile tile;
  const std::byte* values;
  const std::byte* factors;  // of a linear scan
  Carries carries;           // a linear scan has one
  std::byte* results;        // may be `values` or `factors`; null if a float scan wants only totals
  void* totals;              // gets each column's state over the tile alone
};

// A block's memory under its types.
template <class T, class State>
struct TypedBlock {
  explicit TypedBlock(const ScanBlock& block)
      : tile(block.tile),
        values(reinterpret_cast<const T*>(block.values)),
        factors(reinterpret_cast<const T*>(block.factors)),
        carries(block.carries),
        results(reinterpret_cast<T*>(block.results)),
        totals(static_cast<State*>(block.totals)) {}

  [[nodiscard]] const State* carried(int64_t row) const {
    return static_cast<const State*>(carries[row]);
  }

  Tile tile;
  const T* values;
  const T* factors;
  Carries carries;
  T* results;
  State* totals;
};

struct ScanFunctions {
  int state_size = 0;
  bool keeps_levels = false;  // see Carry
  void (*scan)(const ScanBlock& block) = nullptr;
  Carry::Merge merge = nullptr;
  // Gives the results of states, where they differ. Not for a linear scan.
  void (*finish)(void* results, const void* states, int64_t count) = nullptr;
  // For a linear scan: gives the states of lines whose y so far are `values`.
  void (*start)(void* states, const void* values, int64_t count) = nullptr;
};

template <class Fold>
[[gnu::noinline]] void merge_states(void* __restrict states, const void* later, int64_t count) {
  using State = typename Fold::State;
  for (int64_t i = 0; i < count; ++i) {
    State& state = static_cast<State*>(states)[i];
    state = Fold::merge(state, static_cast<const State*>(later)[i]);
  }
}

template <class Fold, class T>
void start_lines(void* states, const void* values, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<typename Fold::State*>(states)[i] =
        Fold::constant(static_cast<const T*>(values)[i]);
  }
}

// All are null for the totals of segments.
ScanFunctions find_scan_functions(const ScanTask& task);
// For a scan that rounds.
ScanFunctions find_float_scan_functions(const ScanTask& task);

}  // namespace weft::impl::cpu
