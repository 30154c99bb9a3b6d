// The start of a reduction: computing the values of a few packets, and finding their state.
#pragma once

#include "kernels/cuda/elementwise/device/packets.cuh"
#include "kernels/cuda/reduce/device/fold_forms.cuh"
#include "kernels/cuda/reduce/device/fold_narrow.cuh"

namespace weft::impl::cuda::device {

// The operand whose offsets are the positions.
template <class Config>
constexpr int k_position = Config::k_inputs + 1;

// Sets each fold's values of packet `number`.
template <class Config>
WEFT_DEVICE_FUNCTION void take_values(auto& values, int number,
                                      const PacketResults<Config>& results) {
  Config::Folds::each_in_full([&]<class F>(F) {
#pragma unroll
    for (int i = 0; i < Config::k_width; ++i) {
      slot<F::k_number>(values)[(number * Config::k_width) + i] =
          scalar::from_word<typename F::Value>(results.of[i][F::k_argument]);
    }
  });
}

// Each fold's values of Count packets. It calls fetch(first, readers) for Config::k_fetched packets
// at a time, and use(number, results) for each. Fewer at a time take fewer registers and less code.
template <class Config, int Count>
WEFT_DEVICE_FUNCTION auto compute_packets(const Operands<Config>& operands, const auto& fetch,
                                          const auto& use) {
  constexpr int k_at_once = Count < Config::k_fetched ? Count : Config::k_fetched;
  typename Config::Folds::template Values<Count * Config::k_width> values{};
#pragma unroll 1
  for (int first = 0; first < Count; first += k_at_once) {
    PacketReader<Config> readers[k_at_once];
    fetch(first, readers);
    // Registers cannot be indexed, so the values move down to make room at the top.
    Config::Folds::each_in_full([&]<class F>(F) {
      auto& own = slot<F::k_number>(values);
#pragma unroll
      for (int i = k_at_once * Config::k_width; i < Count * Config::k_width; ++i) {
        own[i - (k_at_once * Config::k_width)] = own[i];
      }
    });
#pragma unroll
    for (int i = 0; i < k_at_once; ++i) {
      const PacketResults<Config> results = readers[i].compute(operands);
      use(first + i, results);
      take_values<Config>(values, Count - k_at_once + i, results);
    }
  }
  return values;
}

template <class Fold>
struct Batch {
  // Where a batch overhangs the data, it has copies of values that are present.
  static constexpr bool k_copies_count = true;
};

template <class T, bool SkipNan, bool Largest>
struct Batch<scalar::Extreme<T, SkipNan, Largest>> {
  static constexpr bool k_copies_count = false;
};

template <bool Largest>
struct Batch<FloatExtreme<Largest>> : Batch<scalar::Extreme<float, false, Largest>> {};

template <class T, bool SkipNan, bool Largest>
struct Batch<scalar::ArgExtreme<T, SkipNan, Largest>> {
  struct Winner {
    T value;
    unsigned number;
  };

  // The first of the best. Comparing 64-bit positions too would make arithmetic the limit.
  template <int Count>
  static WEFT_DEVICE_FUNCTION Winner winner_of(const T* values) {
    if constexpr (sizeof(T) <= 2) {
      // A narrow integer leaves room in its register for its number.
      constexpr int k_flip = Largest ? Count - 1 : 0;
      int best = (values[0] * Count) + k_flip;
#pragma unroll
      for (int i = 1; i < Count; ++i) {
        const int key = (values[i] * Count) + (i ^ k_flip);
        best = Largest ? scalar::larger(best, key) : scalar::smaller(best, key);
      }
      const int low_bits = best & (Count - 1);
      return {static_cast<T>((best - low_bits) / Count), static_cast<unsigned>(low_bits ^ k_flip)};
    } else {
      Winner best{values[0], 0};
#pragma unroll
      for (unsigned i = 1; i < Count; ++i) {
        const bool is_no_better = Largest ? values[i] <= best.value : values[i] >= best.value;
        const bool wins = !is_no_better && !scalar::isnan(SkipNan ? values[i] : best.value);
        best = {wins ? values[i] : best.value, wins ? i : best.number};
      }
      return best;
    }
  }
};

// The state of Count values, in runs of Run that are each in the order of their positions. Both are
// powers of two. position_of(first, i) is that of value i of the run from `first`, or for a copy no
// less than its original's.
template <class Try, int Count, int Run, class Locate, class Presence>
WEFT_DEVICE_FUNCTION typename Try::State lift_loaded(const typename Try::Value* values,
                                                     const Locate& position_of, bool all_present,
                                                     const Presence& is_present) {
  using Fold = typename Try::Form;
  if constexpr (Try::k_is_narrow) {
    return all_present ? lift_narrow<Fold, Count>(values, [](int /*i*/) { return true; })
                       : lift_narrow<Fold, Count>(values, is_present);
  } else if constexpr (requires { typename Batch<Fold>::Winner; }) {
    typename Fold::State state;
#pragma unroll
    for (int first = 0; first < Count; first += Run) {
      const auto [value, number] = Batch<Fold>::template winner_of<Run>(values + first);
      const auto lifted = Fold::lift(value, position_of(first, number));
      state = first == 0 ? lifted : Fold::merge(state, lifted);
    }
    return state;
  } else {
    const int64_t unused_positions[Count] = {};
    if constexpr (Batch<Fold>::k_copies_count) {
      if (!all_present) {
        uint64_t present = 0;
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          present |= static_cast<uint64_t>(is_present(i)) << i;
        }
        return scalar::lift_batch<Fold, Count>(values, unused_positions, present);
      }
    }
    return scalar::lift_batch<Fold, Count>(values, unused_positions, scalar::k_all_present);
  }
}

}  // namespace weft::impl::cuda::device
