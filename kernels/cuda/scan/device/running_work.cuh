// A thread's work in a running sum or product of floats. Its items are a chain of
// running_folds.hpp, whose carries come from earlier thread rows, earlier warp rows, and each level
// of the tree of tiles.
#pragma once

#include "kernels/cuda/scan/device/block_scan.cuh"
#include "kernels/cuda/scan/device/elements.cuh"
#include "kernels/cuda/scan/device/ordered_merge.cuh"
#include "kernels/cuda/scan/device/thread_items.cuh"

namespace weft::impl::cuda::device {

// As BlockScan, but it keeps the carries of thread rows and of warp rows apart.
template <class Config, class Fold>
struct OrderedBlockScan {
  using Shape = TileShape<Config>;
  using State = typename Fold::State;
  static constexpr int k_columns = Shape::k_columns;
  // Both levels are merged serially, so one column is best taken as 16 half warps of 16 threads.
  static constexpr int k_rows_in_warp =
      k_columns < k_warp_size ? k_warp_size / (k_columns > 1 ? k_columns : 2) : 1;
  static constexpr int k_warp_rows = Shape::k_thread_rows / k_rows_in_warp;

  // No warp row follows the last. A product's quick form is all of it.
  static constexpr int k_kept = k_warp_rows > 1 ? k_warp_rows - 1 : 1;
  State warp_totals[k_is_running_sum<Fold> ? k_kept : 1][k_columns];
  alignas(16) decltype(quick_form<Fold, int>(State())) quick_totals[k_kept][k_columns];
  bool warp_has_head[k_kept];

  struct InTile {
    State of_threads = Fold::identity();
    Prefix<Fold> of_warps;
  };

  WEFT_DEVICE_FUNCTION InTile scan(State total, bool has_head) {
    if constexpr (Shape::k_thread_rows == 1) {
      return {};
    }
    const int warp_row = Shape::own_thread_row() / k_rows_in_warp;
    const int row_in_warp = Shape::own_thread_row() % k_rows_in_warp;
    InTile in_tile;
    bool reaches_head = false;
    if constexpr (k_rows_in_warp > 1) {
      const int own = row_in_warp * k_columns;
      const int origin = (threadIdx.x % k_warp_size) - own;  // has this column in the first row
      const uint32_t heads =
          (__ballot_sync(~0U, has_head) >> (origin - Shape::own_column())) & places_between(0, own);
      const auto from_row = [&](auto part, int other) {
        return from_thread(part, origin + (other * k_columns));
      };
      reaches_head = heads != 0;
      const auto quick_total = quick_form<Fold, int>(total);
      in_tile.of_threads = merge_in_order<Fold, k_rows_in_warp - 1>(
          places_between(last_of(heads) / k_columns, row_in_warp),
          [&](int other) { return from_row(quick_total, other); },
          [&](int other) { return from_row(total, other); });
    }
    if (row_in_warp == k_rows_in_warp - 1 && warp_row < k_kept) {
      total = has_head ? total : Fold::merge(in_tile.of_threads, total);
      if constexpr (k_is_running_sum<Fold>) {
        warp_totals[warp_row][Shape::own_column()] = total;
      }
      quick_totals[warp_row][Shape::own_column()] = quick_form<Fold, int>(total);
      if (Shape::own_column() == 0) {
        warp_has_head[warp_row] = has_head || reaches_head;
      }
    }
    __syncthreads();
    in_tile.of_warps = merge_warps(reaches_head ? 0 : warp_row);
    in_tile.of_warps.reaches_head |= reaches_head;
    return in_tile;
  }

 private:
  static WEFT_DEVICE_FUNCTION int last_of(uint32_t places) { return 31 - __clz(places | 1U); }

  WEFT_DEVICE_FUNCTION Prefix<Fold> merge_warps(int count) const {
    const int thread = threadIdx.x % k_warp_size;
    const uint32_t heads =
        __ballot_sync(~0U, thread < k_kept && warp_has_head[thread]) & places_between(0, count);
    return {merge_in_order<Fold, k_kept>(
                places_between(last_of(heads), count),
                [&](int warp_row) { return quick_totals[warp_row][Shape::own_column()]; },
                [&](int warp_row) { return warp_totals[warp_row][Shape::own_column()]; }),
            heads != 0};
  }
};

template <class Config, class RunningFold>
struct RunningWork {
  using Fold = RunningFold;
  using State = typename Fold::State;
  using Value = typename Config::Value;
  using Elements = FoldedElements<Config>;
  using Entry = typename Elements::Entry;
  // Unrolled, a sum of doubles along one line fits the registers of a light block.
  using Own = ThreadItems<Config, Entry,
                          k_is_running_sum<Fold> && sizeof(Value) == sizeof(double) &&
                              !ThreadItems<Config, Entry>::k_has_heads && Config::k_is_serial == 0>;
  using Scanner = OrderedBlockScan<Config, Fold>;
  static constexpr bool k_is_exclusive = k_scan_kind<Config> == ScanKind::exclusive;

  const Elements& elements;
  Own items;
  bool leaves_range = false;
  State total = Fold::identity();
  typename Scanner::InTile in_tile;

  WEFT_DEVICE_FUNCTION void start_line(int /*item*/) const {}

  WEFT_DEVICE_FUNCTION void find_total() {
    Value partial = Fold::neutral();
    bool has_left = false;  // a local stays in a predicate register
    items.template each<false>([&](Entry entry, bool is_head) {
      const Value x = elements.value(entry);
      const Value before = is_head && Own::k_has_heads ? Fold::neutral() : partial;
      partial = Fold::combine(before, x);
      has_left |= Fold::leaves_range(before, x, partial);
    });
    leaves_range = has_left;
    if (leaves_range) {
      items.each_slowly([&](Entry entry, int item) { total = extend(total, entry, item); });
    } else {
      total = Fold::widen(partial);
    }
  }

  WEFT_DEVICE_FUNCTION void scan(Scanner& scanner) {
    in_tile = scanner.scan(total, items.has_head());
  }

  WEFT_DEVICE_FUNCTION Prefix<Fold> after_items() const {
    const bool has_head = items.has_head();
    return in_tile.of_warps.then(has_head ? total : Fold::merge(in_tile.of_threads, total),
                                 has_head);
  }

  WEFT_DEVICE_FUNCTION void finish(const auto& of_tiles, Value of_nothing) const {
    const auto each_carry = [&](const auto& visit) {
      if constexpr (Scanner::k_rows_in_warp > 1) {
        visit(in_tile.of_threads);
      }
      if constexpr (Scanner::k_warp_rows > 1) {
        visit(in_tile.of_warps.state);
      }
      if (!in_tile.of_warps.reaches_head) {
        of_tiles.each(visit);
      }
    };
    typename Fold::Rescaling rescaling;
    each_carry([&](State carry) { rescaling.include(carry); });
    if (!leaves_range && rescaling.is_possible()) {
      finish_plainly(each_carry, rescaling, of_nothing);
    } else {
      finish_slowly(each_carry, of_nothing);
    }
  }

 private:
  WEFT_DEVICE_FUNCTION State extend(State chain, Entry entry, int item) const {
    return Fold::merge(items.heads[item] ? Fold::identity() : chain,
                       Fold::widen(elements.value(entry)));
  }

  WEFT_DEVICE_FUNCTION void finish_plainly(const auto& each_carry,
                                           typename Fold::Rescaling rescaling,
                                           Value of_nothing) const {
    Value partial = Fold::neutral();
    bool has_restarted = false;
    items.template each_batch<true>([&](Entry(&entries)[Own::k_batch], typename Own::Flags heads) {
      Value partials[Own::k_batch];
      Value results[Own::k_batch];
#pragma unroll
      for (int i = 0; i < Own::k_batch; ++i) {
        const Value x = elements.value(entries[i]);
        const Value before = partial;
        partial = heads[i] && Own::k_has_heads ? x : Fold::combine(before, x);
        results[i] = partials[i] = k_is_exclusive ? before : partial;
      }
      each_carry([&](State carry) {
#pragma unroll
        for (Value& result : results) {
          result = Fold::combine(carry.value, result);
        }
      });
#pragma unroll
      for (int i = 0; i < Own::k_batch; ++i) {
        has_restarted |= heads[i] && Own::k_has_heads;
        const Value result = has_restarted ? partials[i] : rescaling(results[i]);
        entries[i] = Elements::entry_of(k_is_exclusive && heads[i] ? of_nothing : result);
      }
    });
  }

  WEFT_DEVICE_FUNCTION void finish_slowly(const auto& each_carry, Value of_nothing) const {
    State partial = Fold::identity();
    bool has_restarted = false;
    items.each_slowly([&](Entry& entry, int item) {
      const State before = partial;
      partial = extend(partial, entry, item);
      State result = k_is_exclusive ? before : partial;
      has_restarted |= items.heads[item];
      if (!has_restarted) {
        each_carry([&](State carry) { result = Fold::merge(carry, result); });
      }
      entry = Elements::entry_of(k_is_exclusive && items.heads[item] ? of_nothing
                                                                     : Fold::narrow(result));
    });
  }
};

}  // namespace weft::impl::cuda::device
