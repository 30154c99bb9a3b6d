// A thread's work in a linear scan of floats. Its items are a chain of recurrence.hpp: it finds
// their state, learns the y before them, and then runs the loop itself.
#pragma once

#include "kernels/cuda/scan/device/block_scan.cuh"
#include "kernels/cuda/scan/device/elements.cuh"
#include "kernels/cuda/scan/device/thread_items.cuh"
#include "kernels/scalar/recurrence.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct RecurrenceWork {
  using Value = typename Config::Value;
  using Fold = scalar::Recurrence<Value>;
  using InTile = scalar::Recurrence<Value, int>;
  using Elements = LinearElements<Config>;
  using Entry = typename Elements::Entry;
  using Own = ThreadItems<Config, Entry>;
  using Damped = typename InTile::Damped;
  union Scanner {
    BlockScan<Config, InTile> any;
    BlockScan<Config, Damped> damped;
  };
  static_assert(Own::k_items <= Fold::Chain::k_most_steps);

  const Elements& elements;
  Own items;
  // A head's term is its result, except for these, whose results no plain float can hold.
  typename Own::Flags unstarted;
  typename InTile::Chain chain;
  typename InTile::State total = InTile::identity();
  Prefix<InTile> in_tile;

  WEFT_DEVICE_FUNCTION void start_line(int item) {
    if constexpr (Config::k_has_initial != 0) {
      Entry& entry = items.entries.at(items.first_row() + item);
      const auto y = Fold::advance({initial(item)}, elements.factor(entry), elements.term(entry));
      if (y.exponent == 0) {
        elements.term(entry) = y.value;
      } else {
        unstarted.bits |= 1U << item;
      }
    }
  }

  WEFT_DEVICE_FUNCTION void find_total() {
    if constexpr (Elements::k_has_one_factor && !Own::k_has_heads) {
      if (!items.has_head() && repeat_factor()) {
        return;
      }
    }
    items.template each<false>([&](Entry entry, bool is_head) {
      if (is_head) {
        chain.restart(elements.term(entry));
      } else {
        chain.add(elements.factor(entry), elements.term(entry));
      }
    });
  }

  WEFT_DEVICE_FUNCTION void scan(Scanner& scanner) {
    // No row follows the other threads' items, which may hold anything.
    const bool is_followed = items.first_row() + Own::k_items <= elements.tile.rows();
    const auto own = is_followed ? chain.damped() : Damped::identity();
    const bool is_damped = !is_followed || (Damped::is_damped(own) && unstarted.bits == 0);
    // The quick merge needs every thread's state to be damped. A term of 0 is not, so long runs of
    // zeros take the general one.
    if (__syncthreads_and(is_damped) != 0) {
      const Prefix<Damped> prefix = scanner.damped.scan(own, items.has_head());
      in_tile = {InTile::from_damped(prefix.state), prefix.reaches_head};
      total = InTile::from_damped(own);
    } else {
      total = is_followed ? exact_total() : total;
      in_tile = scanner.any.scan(total, items.has_head());
    }
  }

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
      items.template each<true>([&](Entry& entry, bool is_head) {
        const Value term = elements.term(entry);
        plain = is_head ? term : (elements.factor(entry) * plain) + term;
        entry = Elements::entry_of(plain);
      });
      return;
    }
    items.each_slowly([&](Entry& entry, int item) {
      if (items.heads[item]) {
        y = {unstarted[item] ? initial(item) : elements.term(entry)};
      }
      if (!items.heads[item] || unstarted[item]) {
        y = Fold::advance(y, elements.factor(entry), elements.term(entry));
      }
      entry = Elements::entry_of(scalar::narrowed(y));
    });
  }

 private:
  WEFT_DEVICE_FUNCTION bool repeat_factor() {
    Value last = 0;
    Value sizes = 0;
    items.template each<false>([&](Entry entry, bool /*is_head*/) {
      last = (elements.one_factor * last) + elements.term(entry);
      sizes += scalar::abs(elements.term(entry));
    });
    return chain.template assign_repeated<Own::k_items>(elements.one_factor, last, sizes);
  }

  WEFT_DEVICE_FUNCTION typename InTile::State exact_total() const {
    if (chain.has_state() && unstarted.bits == 0) {
      return chain.state();
    }
    auto state = InTile::identity();
    items.each_slowly([&](Entry entry, int item) {
      if (items.heads[item]) {
        state = InTile::constant(unstarted[item] ? initial(item) : elements.term(entry));
      }
      if (!items.heads[item] || unstarted[item]) {
        state = InTile::merge(state, InTile::step(elements.factor(entry), elements.term(entry)));
      }
    });
    return state;
  }

  WEFT_DEVICE_FUNCTION Value initial(int item) const {
    return elements.initial(items.first_row() + item);
  }
};

}  // namespace weft::impl::cuda::device
