// A thread's work in a scan that does not round, so that merges may be grouped in any way.
//
// Each kind of work has:
//
//   Elements, Fold, Lanes        Lanes lives in shared memory
//   start_line(item)             called for each item that is the first of a line
//   find_total()                 of the thread's items since their last head
//   scan(lanes)                  every thread calls it, even if it has no rows
//   after_items()                the Prefix of what follows them
//   finish(carries, of_nothing)  turns the cells into results
#pragma once

#include "kernels/cuda/scan/device/block_scan.cuh"
#include "kernels/cuda/scan/device/elements.cuh"
#include "kernels/cuda/scan/device/thread_items.cuh"

namespace weft::impl::cuda::device {

template <class Config, class ExactElements, class ExactFold>
struct ExactWork {
  using Elements = ExactElements;
  using Fold = ExactFold;
  using State = typename Fold::State;
  using Cell = typename Elements::Cell;
  using Lanes = LaneScan<Config, Fold>;

  const Elements& elements;
  ThreadItems<Config, Cell> items;
  State total = Fold::identity();
  Prefix<Fold> in_tile;

  WEFT_DEVICE_FUNCTION void start_line(int item) const {
    if constexpr (Config::k_has_initial != 0) {
      Cell& cell = items.cells.at(items.first_row() + item);
      const State start = Fold::constant(elements.initial(items.first_row() + item));
      elements.term(cell) = Fold::merge(start, state_of(cell)).term;
    }
  }

  WEFT_DEVICE_FUNCTION void find_total() {
    items.template each<false>([&](Cell cell, bool is_head) {
      total = is_head ? state_of(cell) : Fold::merge(total, state_of(cell));
    });
  }

  WEFT_DEVICE_FUNCTION void scan(Lanes& lanes) { in_tile = lanes.scan(total, items.has_head()); }

  WEFT_DEVICE_FUNCTION Prefix<Fold> after_items() const {
    return in_tile.then(total, items.has_head());
  }

  WEFT_DEVICE_FUNCTION void finish(const auto& carries, typename Config::Value of_nothing) const {
    State state = Fold::identity();
    carries.each([&](State carry) { state = Fold::merge(carry, state); });
    state = in_tile.continuing(state);
    items.template each<true>([&](Cell& cell, bool is_head) {
      const State previous = state;
      state = is_head ? state_of(cell) : Fold::merge(state, state_of(cell));
      if constexpr (k_scan_kind<Config> == ScanKind::exclusive) {
        cell = Elements::cell_of(is_head ? of_nothing : previous);
      } else {
        cell = Elements::cell_of(Fold::finish(state, {}));
      }
    });
  }

 private:
  WEFT_DEVICE_FUNCTION State state_of(Cell cell) const {
    if constexpr (k_scan_kind<Config> == ScanKind::linear) {
      return Fold::step(elements.factor(cell), elements.term(cell));
    } else {
      return Fold::lift(elements.value(cell), 0);
    }
  }
};

}  // namespace weft::impl::cuda::device
