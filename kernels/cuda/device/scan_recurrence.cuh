// A thread's work in a linear scan of floats. Its items are a chain of recurrence.hpp: it finds
// their state, learns the y before them, and then runs the loop itself.
#pragma once

#include "kernels/cuda/device/scan_elements.cuh"
#include "kernels/cuda/device/scan_items.cuh"
#include "kernels/cuda/device/scan_lanes.cuh"
#include "kernels/scalar/recurrence.hpp"

namespace weft::impl::device {

template <class Config>
struct RecurrenceWork {
  using Value = typename Config::Value;
  using Fold = scalar::Recurrence<Value>;
  using InTile = scalar::Recurrence<Value, int>;
  using Elements = LinearElements<Config>;
  using Cell = typename Elements::Cell;
  using Own = ThreadItems<Config, Cell>;
  using Lanes = LaneScan<Config, InTile>;
  static_assert(Own::k_items <= Fold::Chain::k_most_steps);

  const Elements& elements;
  Own items;
  // A head's term is its result, except for these, whose results no plain float can hold.
  typename Own::Marks unstarted;
  typename InTile::Chain chain;
  typename InTile::State total = InTile::identity();
  Prefix<InTile> in_tile;

  WEFT_DEVICE_FUNCTION void start_line(int item) {
    if constexpr (Config::k_has_initial != 0) {
      Cell& cell = items.cells.at(items.first_row() + item);
      const auto y = Fold::advance({initial(item)}, elements.factor(cell), elements.term(cell));
      if (y.exponent == 0) {
        elements.term(cell) = y.value;
      } else {
        unstarted.bits |= 1U << item;
      }
    }
  }

  WEFT_DEVICE_FUNCTION void find_total() {
    items.template each<false>([&](Cell cell, bool is_head) {
      if (is_head) {
        chain.restart(elements.term(cell));
      } else {
        chain.add(elements.factor(cell), elements.term(cell));
      }
    });
    if (chain.has_state() && unstarted.bits == 0) {
      total = chain.state();
      return;
    }
    items.each_slowly([&](Cell cell, int item) {
      if (items.heads[item]) {
        total = InTile::constant(unstarted[item] ? initial(item) : elements.term(cell));
      }
      if (!items.heads[item] || unstarted[item]) {
        total = InTile::merge(total, InTile::step(elements.factor(cell), elements.term(cell)));
      }
    });
  }

  WEFT_DEVICE_FUNCTION void scan(Lanes& lanes) { in_tile = lanes.scan(total, items.has_head()); }

  WEFT_DEVICE_FUNCTION Prefix<Fold> after_items() const {
    const Prefix<InTile> after = in_tile.then(total, items.has_head());
    return {Fold::widen(after.state), after.reaches_head};
  }

  WEFT_DEVICE_FUNCTION void finish(const auto& carries, Value /*of_nothing*/) const {
    typename Fold::Number before{};
    if (!in_tile.reaches_head) {
      carries.each_from_farthest([&](const auto& carry) { before = Fold::apply(carry, before); });
    }
    auto y = Fold::extend(Fold::apply(Fold::widen(in_tile.state), before));
    if (chain.is_plain_from(y) && unstarted.bits == 0) {
      Value plain = scalar::narrowed(y);
      items.template each<true>([&](Cell& cell, bool is_head) {
        const Value term = elements.term(cell);
        plain = is_head ? term : (elements.factor(cell) * plain) + term;
        cell = Elements::cell_of(plain);
      });
      return;
    }
    items.each_slowly([&](Cell& cell, int item) {
      if (items.heads[item]) {
        y = {unstarted[item] ? initial(item) : elements.term(cell)};
      }
      if (!items.heads[item] || unstarted[item]) {
        y = Fold::advance(y, elements.factor(cell), elements.term(cell));
      }
      cell = Elements::cell_of(scalar::narrowed(y));
    });
  }

 private:
  WEFT_DEVICE_FUNCTION Value initial(int item) const {
    return elements.initial(items.first_row() + item);
  }
};

}  // namespace weft::impl::device
