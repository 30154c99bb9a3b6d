// A thread's work in a running sum or product of floats. Its items are a chain of
// running_folds.hpp, whose carries come from earlier lanes, earlier bands, and each level of the
// tree of tiles.
#pragma once

#include "kernels/cuda/scan/device/block_scan.cuh"
#include "kernels/cuda/scan/device/elements.cuh"
#include "kernels/cuda/scan/device/ordered_merge.cuh"
#include "kernels/cuda/scan/device/thread_items.cuh"

namespace weft::impl::cuda::device {

// As LaneScan, but it keeps the carries of lanes and of bands apart.
template <class Config, class Fold>
struct OrderedLanes {
  using Shape = TileShape<Config>;
  using State = typename Fold::State;
  static constexpr int k_columns = Shape::k_columns;
  // Both levels are merged serially, so 256 lanes are best taken as 16 bands of 16.
  static constexpr int k_band_lanes =
      k_columns < k_warp_threads ? k_warp_threads / (k_columns > 1 ? k_columns : 2) : 1;
  static constexpr int k_bands = Shape::k_lanes / k_band_lanes;

  // No band follows the last. A product's quick form is all of it.
  static constexpr int k_kept = k_bands > 1 ? k_bands - 1 : 1;
  State band_totals[k_is_running_sum<Fold> ? k_kept : 1][k_columns];
  alignas(16) decltype(quick_form<Fold, int>(State())) quick_totals[k_kept][k_columns];
  bool band_has_head[k_kept];

  struct InTile {
    State of_lanes = Fold::identity();
    Prefix<Fold> of_bands;
  };

  WEFT_DEVICE_FUNCTION InTile scan(State total, bool has_head) {
    if constexpr (Shape::k_lanes == 1) {
      return {};
    }
    const int band = Shape::own_lane() / k_band_lanes;
    const int lane = Shape::own_lane() % k_band_lanes;
    InTile in_tile;
    bool reaches_head = false;
    if constexpr (k_band_lanes > 1) {
      const int own = lane * k_columns;
      const int origin = (threadIdx.x % k_warp_threads) - own;  // has this column in lane 0
      const uint32_t heads =
          (__ballot_sync(~0U, has_head) >> (origin - Shape::own_column())) & places_between(0, own);
      const auto from_lane = [&](auto part, int other) {
        return from_thread(part, origin + (other * k_columns));
      };
      reaches_head = heads != 0;
      in_tile.of_lanes = merge_in_order<Fold, k_band_lanes - 1>(
          places_between(last_of(heads) / k_columns, lane),
          [&](int other) { return from_lane(quick_form<Fold, int>(total), other); },
          [&](int other) { return from_lane(total, other); });
    }
    if (lane == k_band_lanes - 1 && band < k_kept) {
      total = has_head ? total : Fold::merge(in_tile.of_lanes, total);
      if constexpr (k_is_running_sum<Fold>) {
        band_totals[band][Shape::own_column()] = total;
      }
      quick_totals[band][Shape::own_column()] = quick_form<Fold, int>(total);
      if (Shape::own_column() == 0) {
        band_has_head[band] = has_head || reaches_head;
      }
    }
    __syncthreads();
    in_tile.of_bands = merge_bands(reaches_head ? 0 : band);
    in_tile.of_bands.reaches_head |= reaches_head;
    return in_tile;
  }

 private:
  static WEFT_DEVICE_FUNCTION int last_of(uint32_t places) { return 31 - __clz(places | 1U); }

  WEFT_DEVICE_FUNCTION Prefix<Fold> merge_bands(int count) const {
    const int thread = threadIdx.x % k_warp_threads;
    const uint32_t heads =
        __ballot_sync(~0U, thread < k_kept && band_has_head[thread]) & places_between(0, count);
    return {merge_in_order<Fold, k_kept>(
                places_between(last_of(heads), count),
                [&](int band) { return quick_totals[band][Shape::own_column()]; },
                [&](int band) { return band_totals[band][Shape::own_column()]; }),
            heads != 0};
  }
};

template <class Config, class RunningFold>
struct RunningWork {
  using Fold = RunningFold;
  using State = typename Fold::State;
  using Value = typename Config::Value;
  using Elements = FoldedElements<Config>;
  using Cell = typename Elements::Cell;
  using Own = ThreadItems<Config, Cell>;
  using Lanes = OrderedLanes<Config, Fold>;
  static constexpr bool k_is_exclusive = k_scan_kind<Config> == ScanKind::exclusive;

  const Elements& elements;
  Own items;
  bool leaves_range = false;
  State total = Fold::identity();
  typename Lanes::InTile in_tile;

  WEFT_DEVICE_FUNCTION void start_line(int /*item*/) const {}

  WEFT_DEVICE_FUNCTION void find_total() {
    Value partial = Fold::neutral();
    items.template each<false>([&](Cell cell, bool is_head) {
      const Value x = elements.value(cell);
      const Value before = is_head && Own::k_has_heads ? Fold::neutral() : partial;
      partial = Fold::combine(before, x);
      leaves_range |= Fold::leaves_range(before, x, partial);
    });
    if (leaves_range) {
      items.each_slowly([&](Cell cell, int item) { total = extend(total, cell, item); });
    } else {
      total = Fold::widen(partial);
    }
  }

  WEFT_DEVICE_FUNCTION void scan(Lanes& lanes) { in_tile = lanes.scan(total, items.has_head()); }

  WEFT_DEVICE_FUNCTION Prefix<Fold> after_items() const {
    const bool has_head = items.has_head();
    return in_tile.of_bands.then(has_head ? total : Fold::merge(in_tile.of_lanes, total), has_head);
  }

  WEFT_DEVICE_FUNCTION void finish(const auto& of_tiles, Value of_nothing) const {
    const auto each_carry = [&](const auto& visit) {
      if constexpr (Lanes::k_band_lanes > 1) {
        visit(in_tile.of_lanes);
      }
      if constexpr (Lanes::k_bands > 1) {
        visit(in_tile.of_bands.state);
      }
      if (!in_tile.of_bands.reaches_head) {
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
  WEFT_DEVICE_FUNCTION State extend(State chain, Cell cell, int item) const {
    return Fold::merge(items.heads[item] ? Fold::identity() : chain,
                       Fold::widen(elements.value(cell)));
  }

  WEFT_DEVICE_FUNCTION void finish_plainly(const auto& each_carry,
                                           typename Fold::Rescaling rescaling,
                                           Value of_nothing) const {
    Value partial = Fold::neutral();
    bool has_restarted = false;
    items.template each_batch<true>([&](Cell(&cells)[Own::k_batch], typename Own::Marks heads) {
      Value partials[Own::k_batch];
      Value results[Own::k_batch];
#pragma unroll
      for (int i = 0; i < Own::k_batch; ++i) {
        const Value x = elements.value(cells[i]);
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
        cells[i] = Elements::cell_of(k_is_exclusive && heads[i] ? of_nothing : result);
      }
    });
  }

  WEFT_DEVICE_FUNCTION void finish_slowly(const auto& each_carry, Value of_nothing) const {
    State partial = Fold::identity();
    bool has_restarted = false;
    items.each_slowly([&](Cell& cell, int item) {
      const State before = partial;
      partial = extend(partial, cell, item);
      State result = k_is_exclusive ? before : partial;
      has_restarted |= items.heads[item];
      if (!has_restarted) {
        each_carry([&](State carry) { result = Fold::merge(carry, result); });
      }
      cell = Elements::cell_of(k_is_exclusive && items.heads[item] ? of_nothing
                                                                   : Fold::narrow(result));
    });
  }
};

}  // namespace weft::impl::cuda::device
