// Running sums and products of a block of floats. The carries of kernels/scalar/running_folds.hpp
// are the total of the block's earlier chains, and then the block's own.

// Highway's include guard, which lets the file be compiled once for each instruction set.
#if defined(WEFT_RUNNING_LOOPS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_RUNNING_LOOPS
#undef WEFT_RUNNING_LOOPS
#else
#define WEFT_RUNNING_LOOPS
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "kernels/cpu/scan/scan_functions.hpp"
#include "kernels/cpu/scan/tuning.hpp"
#include "kernels/scalar/running_folds.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Fold, class T>
class RunningLoops {
 public:
  static ScanFunctions functions() {
    return {.state_size = sizeof(State),
            .keeps_levels = true,
            .scan = scan,
            .merge = merge_states<Fold>,
            .finish = finish};
  }

 private:
  using State = typename Fold::State;
  using Rescaling = typename Fold::Rescaling;
  using Block = TypedBlock<T, State>;
  static constexpr bool k_is_sum = std::is_same_v<Fold, scalar::RunningSum<T>>;
  static constexpr int64_t k_chain = scan_tuning::k_running_chain;
  static constexpr int k_tree = scan_tuning::k_tree_bytes / sizeof(T);
  static constexpr int k_most_carries = 20;  // for 2^63 blocks

  // The fold's own two functions, for vectors.
  template <class V>
  static HWY_INLINE V combine(V a, V b) {
    return k_is_sum ? hn::Add(a, b) : hn::Mul(a, b);
  }
  template <class D>
  static HWY_INLINE auto leaves_range(D d, hn::Vec<D> before, hn::Vec<D> x, hn::Vec<D> after) {
    const auto is_large = hn::Gt(hn::Abs(after), hn::Set(d, Fold::most_partial()));
    if constexpr (k_is_sum) {
      return is_large;
    } else {
      const auto is_small = hn::Lt(hn::Abs(after), hn::Set(d, Fold::least_partial()));
      return hn::AndNot(hn::Or(hn::Eq(before, hn::Zero(d)), hn::Eq(x, hn::Zero(d))),
                        hn::Or(is_large, is_small));
    }
  }

  // `total` is that of the column's earlier chains.
  [[gnu::noinline]] static T result_of(const Block& block, int64_t column, State total,
                                       State partial) {
    State result = Fold::merge(total, partial);
    for (int64_t level = block.carries.count - 1; level >= 0; --level) {
      result = Fold::merge(block.carried(level)[column], result);
    }
    return Fold::narrow(result);
  }

  // Takes a chain on from `row`, and gives the new total.
  [[gnu::noinline]] static State end_chain_slowly(const Block& block, int64_t column, int64_t row,
                                                  int64_t end, State total, T so_far) {
    State partial = Fold::widen(so_far);
    for (; row < end; ++row) {
      const int64_t i = (row * block.tile.columns) + column;
      partial = Fold::merge(partial, Fold::widen(block.values[i]));
      if (block.results != nullptr) {
        block.results[i] = result_of(block, column, total, partial);
      }
    }
    return Fold::merge(total, partial);
  }

  static HWY_INLINE Rescaling rescaling_of(const Block& block, int64_t column) {
    Rescaling rescaling;
    for (int64_t level = 0; level < block.carries.count; ++level) {
      rescaling.include(block.carried(level)[column]);
    }
    return rescaling;
  }

  // Scans chains side by side, a column to each lane, over the rows from `first` up to `end`. The
  // block's totals are those of the rows before, if any, and then of these as well.
  template <class D>
  static HWY_INLINE void scan_chains(D d, const Block& block, int64_t column, int64_t first,
                                     int64_t end) {
    constexpr int k_lanes = hn::MaxLanes(D());
    using Lanes = std::array<T, k_lanes>;
    State* totals = block.totals + column;
    std::array<Lanes, k_most_carries> carries;  // NOLINT(*-member-init): the nearest is first
    std::array<Rescaling, k_lanes> rescalings;
    int64_t count = 0;
    const auto add_carry = [&](const State* states) HWY_ATTR {
      for (int lane = 0; lane < k_lanes; ++lane) {
        rescalings[lane].include(states[lane]);
        carries[count][lane] = states[lane].value;
      }
      ++count;
    };
    if (first > 0) {
      add_carry(totals);
    }
    for (int64_t level = block.carries.count - 1; level >= 0; --level) {
      add_carry(block.carried(level) + column);
    }
    const bool is_plain = count == 0 || std::ranges::all_of(rescalings, &Rescaling::is_possible);
    std::array<Lanes, 2> scales;  // NOLINT(*-member-init)
    if constexpr (!k_is_sum) {
      for (int lane = 0; lane < k_lanes; ++lane) {
        scales[0][lane] = rescalings[lane].first_scale();
        scales[1][lane] = rescalings[lane].last_scale();
      }
    }

    auto partial = hn::Set(d, Fold::neutral());
    int64_t row = first;
    for (; row < end && is_plain; ++row) {
      const int64_t i = (row * block.tile.columns) + column;
      const auto x = hn::LoadU(d, block.values + i);
      // The processor cannot foresee this order. The next tile follows, if the operand is dense.
      hwy::Prefetch(block.values + i + block.tile.size());
      auto result = combine(partial, x);
      if (!hn::AllFalse(d, leaves_range(d, partial, x, result))) {
        break;
      }
      partial = result;
      if (block.results != nullptr) {
        for (int64_t level = 0; level < count; ++level) {
          result = combine(hn::LoadU(d, carries[level].data()), result);
        }
        for (int step = 0; step < (k_is_sum ? 0 : 2); ++step) {
          result = hn::Mul(result, hn::LoadU(d, scales[step].data()));
        }
        hn::StoreU(result, d, block.results + i);
        hwy::Prefetch(block.results + i + block.tile.size());
      }
    }

    Lanes partials;  // NOLINT(*-member-init)
    hn::StoreU(partial, d, partials.data());
    if (row < end) {
      for (int lane = 0; lane < k_lanes; ++lane) {
        totals[lane] =
            end_chain_slowly(block, column + lane, row, end,
                             first > 0 ? totals[lane] : Fold::identity(), partials[lane]);
      }
    } else if (first > 0) {
      for (int lane = 0; lane < k_lanes; ++lane) {
        totals[lane] = Fold::merge(totals[lane], Fold::widen(partials[lane]));
      }
    } else {
      for (int lane = 0; lane < k_lanes; ++lane) {
        totals[lane] = Fold::widen(partials[lane]);
      }
    }
  }

  // From `column` on, as many as fill vectors. Returns the first that it leaves.
  template <int MostLanes>
  [[gnu::noinline]] static int64_t scan_columns(const Block block, int64_t column, int64_t first,
                                                int64_t end) {
    const hn::CappedTag<T, MostLanes> d;
    constexpr int64_t k_lanes = hn::MaxLanes(d);
    for (; column + k_lanes <= block.tile.columns; column += k_lanes) {
      scan_chains(d, block, column, first, end);
    }
    return column;
  }

  // Sklansky's scan, in which the last result of each half is merged with all of the next half.
  // Returns whether it surely stayed in range.
  template <class D, class V, size_t Count>
  static HWY_INLINE bool scan_tree(D d, V (&vectors)[Count]) {
    constexpr int k_lanes = hn::MaxLanes(D());
    const hn::RebindToSigned<D> di;
    const auto lanes = hn::Iota(di, 0);
    const auto pick = [&](V vector, auto places) HWY_ATTR {
      return hn::TableLookupLanes(vector, hn::IndicesFromVec(d, places));
    };
    // Magnitudes compare as their bits do. A sum is bounded by its values.
    const auto bits_of = [&](V vector) HWY_ATTR { return hn::BitCast(di, hn::Abs(vector)); };
    auto least = bits_of(vectors[0]);
    auto most = least;
    const auto note = [&](V vector) HWY_ATTR {
      least = hn::Min(least, bits_of(vector));
      most = hn::Max(most, bits_of(vector));
    };
    const auto extend = [&](V carry, V& vector) HWY_ATTR {
      vector = combine(carry, vector);
      if constexpr (!k_is_sum) {
        note(vector);
      }
    };
#pragma GCC unroll 16
    for (const V vector : vectors) {
      note(vector);
    }
#pragma GCC unroll 4
    for (int half = 1; half < k_lanes; half *= 2) {
      const auto is_later = hn::RebindMask(d, hn::TestBit(lanes, hn::Set(di, half)));
      const auto lasts = hn::Or(hn::AndNot(hn::Set(di, half), lanes), hn::Set(di, half - 1));
#pragma GCC unroll 16
      for (V& vector : vectors) {
        extend(hn::IfThenElse(is_later, pick(vector, lasts), hn::Set(d, Fold::neutral())), vector);
      }
    }
#pragma GCC unroll 4
    for (size_t half = 1; half < Count; half *= 2) {
#pragma GCC unroll 16
      for (size_t i = 0; i < Count; ++i) {
        if ((i & half) != 0) {
          extend(pick(vectors[(i - half) | (half - 1)], hn::Set(di, k_lanes - 1)), vectors[i]);
        }
      }
    }
    const auto exceeds = [&](auto a, auto b) HWY_ATTR { return !hn::AllFalse(di, hn::Gt(a, b)); };
    if constexpr (k_is_sum) {
      return !exceeds(most, bits_of(hn::Set(d, Fold::most_partial() / k_tree)));
    } else {
      return !exceeds(most, bits_of(hn::Set(d, Fold::most_partial()))) &&
             !exceeds(bits_of(hn::Set(d, Fold::least_partial())), least);
    }
  }

  // For one dense line. Returns the rows that it took.
  [[gnu::noinline]] static int64_t scan_trees(const Block block) {
    const hn::CappedTag<T, scan_tuning::k_most_lanes> d;
    constexpr int k_lanes = hn::MaxLanes(d);
    constexpr int k_vectors = k_tree / k_lanes;
    const Rescaling outer = rescaling_of(block, 0);
    State total = Fold::identity();
    int64_t first = 0;
    for (; first + k_tree <= block.tile.rows; first += k_tree) {
      hn::Vec<decltype(d)> vectors[k_vectors];
      const auto each_vector = [&](const auto& visit) HWY_ATTR {
#pragma GCC unroll 16
        for (int i = 0; i < k_vectors; ++i) {
          visit(vectors[i], i * k_lanes);
        }
      };
      std::array<T, k_tree> partials;  // NOLINT(*-member-init)
      each_vector([&](auto& v, int at) HWY_ATTR { v = hn::LoadU(d, block.values + first + at); });
      if (!scan_tree(d, vectors)) {
        *block.totals = total;
        scan_columns<1>(block, 0, first, first + k_tree);
        total = *block.totals;
        continue;
      }
      each_vector([&](auto& v, int at) HWY_ATTR { hn::StoreU(v, d, &partials[at]); });

      Rescaling rescaling = outer;
      rescaling.include(total);
      if (block.results != nullptr && rescaling.is_possible()) {
        const auto apply = [&](T operand) HWY_ATTR {
          each_vector([&](auto& v, int /*at*/) HWY_ATTR { v = combine(hn::Set(d, operand), v); });
        };
        apply(total.value);
        for (int64_t level = block.carries.count - 1; level >= 0; --level) {
          apply(block.carried(level)->value);
        }
        if constexpr (!k_is_sum) {
          apply(rescaling.first_scale());
          apply(rescaling.last_scale());
        }
        each_vector([&](auto& v, int at)
                        HWY_ATTR { hn::StoreU(v, d, block.results + first + at); });
      } else if (block.results != nullptr) {
        for (int i = 0; i < k_tree; ++i) {
          block.results[first + i] = result_of(block, 0, total, Fold::widen(partials[i]));
        }
      }
      total = Fold::merge(total, Fold::widen(partials.back()));
    }
    *block.totals = total;
    return first;
  }

  // Short segments come here by the million.
  static void scan(const ScanBlock& block) {
    const int64_t rows = block.tile.rows;
    if (rows > k_chain || block.tile.columns > 1 || block.carries.count > 0 ||
        block.results == nullptr) {
      scan_any(block);
      return;
    }
    const auto* values = reinterpret_cast<const T*>(block.values);
    auto* results = reinterpret_cast<T*>(block.results);
    auto* total = static_cast<State*>(block.totals);
    T partial = Fold::neutral();
    for (int64_t row = 0; row < rows; ++row) {
      const T next = Fold::combine(partial, values[row]);
      if (Fold::leaves_range(partial, values[row], next)) {
        *total = end_chain_slowly(Block(block), 0, row, rows, Fold::identity(), partial);
        return;
      }
      results[row] = partial = next;
    }
    *total = Fold::widen(partial);
  }

  [[gnu::noinline]] static void scan_any(const ScanBlock& untyped) {
    using namespace scan_tuning;
    const Block block(untyped);
    const auto [rows, columns] = block.tile;
    int64_t first = columns == 1 && rows >= k_tree ? scan_trees(block) : 0;
    for (; first < rows; first += k_chain) {
      const int64_t end = std::min(first + k_chain, rows);
      int64_t column =
          columns >= k_least_vector_columns ? scan_columns<k_most_lanes>(block, 0, first, end) : 0;
      column = column + k_fewer_lanes <= columns
                   ? scan_columns<k_fewer_lanes>(block, column, first, end)
                   : column;
      if (column < columns) {
        scan_columns<1>(block, column, first, end);
      }
    }
  }

  static void finish(void* results, const void* states, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      static_cast<T*>(results)[i] = Fold::narrow(static_cast<const State*>(states)[i]);
    }
  }
};

}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
