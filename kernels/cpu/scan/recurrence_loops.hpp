// Linear scans of a block of floats. Each chain of kernels/scalar/recurrence.hpp is run twice: for
// its state, and then from the y before it. Several go side by side, in the lanes of vectors.

// Highway's include guard, which lets the file be compiled once for each instruction set.
#if defined(WEFT_RECURRENCE_LOOPS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_RECURRENCE_LOOPS
#undef WEFT_RECURRENCE_LOOPS
#else
#define WEFT_RECURRENCE_LOOPS
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "kernels/cpu/scan/scan_functions.hpp"
#include "kernels/cpu/scan/tuning.hpp"
#include "kernels/scalar/recurrence.hpp"

// Before a loop of a few known steps. GCC would unroll it first, and then fail to use vectors.
#ifdef __clang__
#define WEFT_VECTOR_LOOP
#else
#define WEFT_VECTOR_LOOP _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {

template <class T>
class RecurrenceLoops {
 public:
  static ScanFunctions functions() {
    return {.state_size = sizeof(State),
            .scan = scan,
            .merge = merge_states<Fold>,
            .start = start_lines<Fold, T>};
  }

 private:
  using Fold = scalar::Recurrence<T>;
  using State = typename Fold::State;
  using Chain = typename Fold::Chain;
  using Block = TypedBlock<T, State>;
  static constexpr int64_t k_chain = Chain::k_most_steps;
  static constexpr int k_lanes = scan_tuning::k_recurrence_bytes / sizeof(T);
  using Lanes = std::array<T, k_lanes>;

  // A chain in each lane. Those that are short end in steps that change nothing.
  struct Steps {
    int64_t rows;
    std::array<Lanes, k_chain> factors;
    std::array<Lanes, k_chain> terms;  // and then the results
  };

  // The Chain of each lane, with the fields apart.
  struct Chains {
    Lanes mantissas, terms, sizes;
    std::array<int, k_lanes> exponents;

    [[nodiscard]] HWY_INLINE Chain get(int lane) const {
      return {mantissas[lane], exponents[lane], terms[lane], sizes[lane]};
    }
    HWY_INLINE void set(int lane, Chain chain) {
      mantissas[lane] = chain.mantissa;
      exponents[lane] = chain.exponent;
      terms[lane] = chain.term;
      sizes[lane] = chain.size;
    }
  };

  [[gnu::noinline]] static void find_chains(const Steps& steps, Chains& __restrict chains) {
    for (int lane = 0; lane < k_lanes; ++lane) {
      chains.set(lane, {});
    }
    for (int64_t row = 0; row < steps.rows; ++row) {
      WEFT_VECTOR_LOOP
      for (int lane = 0; lane < k_lanes; ++lane) {
        Chain chain = chains.get(lane);
        chain.add(steps.factors[row][lane], steps.terms[row][lane]);
        chains.set(lane, chain);
      }
    }
  }

  [[gnu::noinline]] static State slow_state(const Steps& steps, int lane) {
    State state = Fold::identity();
    for (int64_t row = 0; row < steps.rows; ++row) {
      state = Fold::merge(state, Fold::step(steps.factors[row][lane], steps.terms[row][lane]));
    }
    return state;
  }

  [[gnu::noinline]] static void solve_slowly(Steps& steps, int lane, scalar::Extended<T> y) {
    for (int64_t row = 0; row < steps.rows; ++row) {
      y = Fold::advance(y, steps.factors[row][lane], steps.terms[row][lane]);
      steps.terms[row][lane] = scalar::narrowed(y);
    }
  }

  // Adds the first `lanes` chains to the totals of the columns from `column` on, `pitch` apart.
  static HWY_INLINE void solve(const Block& block, Steps& steps, int lanes, int64_t column,
                               int64_t pitch) {
    Chains chains;  // NOLINT(*-member-init)
    find_chains(steps, chains);
    Lanes y{};
    std::array<scalar::Bits<T>, k_lanes> is_solved{};
    State total = block.totals[column];
    typename Fold::Number carried{};
    for (int lane = 0; lane < lanes; ++lane, column += pitch) {
      const Chain chain = chains.get(lane);
      const State own = chain.has_state() ? chain.state() : slow_state(steps, lane);
      total = pitch > 0 ? block.totals[column] : total;
      if (block.results != nullptr) {
        carried = pitch > 0 || lane == 0 ? Fold::apply(block.carried(0)[column], {}) : carried;
        const auto before = Fold::extend(Fold::apply(total, carried));
        y[lane] = scalar::narrowed(before);
        if (!chain.is_plain_from(before)) {
          solve_slowly(steps, lane, before);
          is_solved[lane] = 1;
        }
      }
      block.totals[column] = total = Fold::merge(total, own);
    }
    for (int64_t row = 0; row < steps.rows && block.results != nullptr; ++row) {
      WEFT_VECTOR_LOOP
      for (int lane = 0; lane < k_lanes; ++lane) {
        T& term = steps.terms[row][lane];
        y[lane] = (steps.factors[row][lane] * y[lane]) + term;
        term = is_solved[lane] != 0 ? term : y[lane];
      }
    }
  }

  // A lane for each column.
  static void scan_columns(const Block& block, int64_t column) {
    const auto [rows, pitch] = block.tile;
    Steps steps;  // NOLINT(*-member-init)
    for (int64_t first = 0; first < rows; first += k_chain) {
      const int64_t start = (first * pitch) + column;
      steps.rows = std::min(k_chain, rows - first);
      for (int64_t row = 0; row < steps.rows; ++row) {
        std::memcpy(&steps.factors[row], block.factors + start + (row * pitch), sizeof(Lanes));
        std::memcpy(&steps.terms[row], block.values + start + (row * pitch), sizeof(Lanes));
      }
      solve(block, steps, k_lanes, column, 1);
      for (int64_t row = 0; row < steps.rows && block.results != nullptr; ++row) {
        std::memcpy(block.results + start + (row * pitch), &steps.terms[row], sizeof(Lanes));
      }
    }
  }

  static void copy_elements(void* target, const Placement& to, const void* source,
                            const Placement& from, Tile tile) {
    if (tile.size() > 0) {
      copy_tile(static_cast<std::byte*>(target), to, static_cast<const std::byte*>(source), from,
                tile, sizeof(T));
    }
  }

  // The lanes follow each other down one column.
  static void scan_column(const Block& block, int64_t column) {
    const auto [rows, pitch] = block.tile;
    Steps steps;  // NOLINT(*-member-init)
    for (int64_t first = 0; first < rows; first += k_lanes * k_chain) {
      const int64_t start = (first * pitch) + column;
      const int64_t count = std::min(k_lanes * k_chain, rows - first);
      // Calls copy(in_steps, in_block, tile) for the whole chains, and then for the rest.
      const auto each_piece = [&](const auto& copy) {
        const int64_t whole = count / k_chain;
        copy({0, k_lanes, 1}, {start, pitch, k_chain * pitch}, {k_chain, whole});
        copy({whole, k_lanes, 1}, {start + (whole * k_chain * pitch), pitch, 0},
             {count % k_chain, 1});
      };
      steps.rows = std::min(k_chain, count);
      for (int64_t row = 0; row < steps.rows && count < k_lanes * k_chain; ++row) {
        steps.factors[row].fill(1);
        steps.terms[row].fill(T(-0.0));
      }
      each_piece([&](const Placement& in_steps, const Placement& in_block, Tile tile) {
        copy_elements(steps.factors.data(), in_steps, block.factors, in_block, tile);
        copy_elements(steps.terms.data(), in_steps, block.values, in_block, tile);
      });
      solve(block, steps, static_cast<int>(ceil_divide(count, k_chain)), column, 0);
      if (block.results != nullptr) {
        each_piece([&](const Placement& in_steps, const Placement& in_block, Tile tile) {
          copy_elements(block.results, in_block, steps.terms.data(), in_steps, tile);
        });
      }
    }
  }

  static void scan(const ScanBlock& untyped) {
    const Block block(untyped);
    std::fill_n(block.totals, block.tile.columns, Fold::identity());
    int64_t column = 0;
    for (; column + k_lanes <= block.tile.columns; column += k_lanes) {
      scan_columns(block, column);
    }
    for (; column < block.tile.columns; ++column) {
      scan_column(block, column);
    }
  }
};

}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
