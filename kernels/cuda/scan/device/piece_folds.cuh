// How a segmented reduction folds a piece, the part of a segment that lies in one tile.
//
// A piece has at most 2^15 values, so its state can be smaller and quicker than the fold's own.
// A position is a row of the tile, and an earlier state is always merged with a later one.
// widen(state, count, first_row) gives the fold's state, from the piece's length and the tile's
// first row.
#pragma once

#include "kernels/cuda/scan/device/quick_folds.cuh"

namespace weft::impl::cuda::device {

template <class Fold, class Value, bool IsNarrow = (sizeof(Value) <= 2)>
struct PieceFold : QuickFold<Fold> {
  static WEFT_DEVICE_FUNCTION typename Fold::State widen(auto state, int /*count*/,
                                                         int64_t /*first_row*/) {
    return state;
  }
};

// The form of a piece's fold that is tried first. A tile is at hand for a second try.
template <class InTile>
struct FirstFormOf {
  using Type = InTile;
};

// Long products seldom stay in range.
template <class InTile>
  requires(
      requires { &InTile::stayed_in_range; } && !requires { InTile::k_most_mantissas; })
struct FirstFormOf<InTile> {
  using Type = typename InTile::Plain;
};

// The exact sums of integers of one or two bytes, and of their squares.
template <class Value>
struct IntegerSums {
  struct State {
    int sum;
    typename scalar::UnsignedOfSize<4 * sizeof(Value)>::Type squares;
  };

  static WEFT_DEVICE_FUNCTION State identity() { return {0, 0}; }
  static WEFT_DEVICE_FUNCTION State lift(int x, int64_t /*position*/) {
    return {x, scalar::multiply<uint32_t>(x, x)};
  }
  static WEFT_DEVICE_FUNCTION State merge(State a, State b) {
    return {a.sum + b.sum, a.squares + b.squares};
  }

  // Four bytes at a time.
  template <int Count>
    requires(sizeof(Value) == 1 && Count % 4 == 0)
  static WEFT_DEVICE_FUNCTION State lift_all(const Value* values, uint32_t present) {
    using Word = decltype(scalar::widen_narrow(Value()));
    constexpr uint32_t k_bits_to_bytes = 0x00204081;
    Word words[Count / 4];
    memcpy(words, values, Count);
    Word sum = 0;
    Word squares = 0;
#pragma unroll
    for (int i = 0; i < Count / 4; ++i) {
      const uint32_t ones = (((present >> (4 * i)) & 0xfU) * k_bits_to_bytes) & 0x01010101U;
      sum = __dp4a(words[i], static_cast<Word>(ones), sum);
      squares = __dp4a(words[i], static_cast<Word>(words[i] & (ones * 0xffU)), squares);
    }
    return {static_cast<int>(sum), static_cast<uint32_t>(squares)};
  }
};

template <class T, class Value>
struct PieceFold<scalar::Sum<T, false>, Value, true> : IntegerSums<Value> {
  static WEFT_DEVICE_FUNCTION auto widen(auto state, int /*count*/, int64_t /*first_row*/) {
    return scalar::Sum<T, false>::widen(state.sum);
  }
};

template <class T, class Value>
struct PieceFold<scalar::Mean<T, false>, Value, true> : PieceFold<scalar::Sum<T, false>, Value> {};

template <class T, bool Root, class Value>
struct PieceFold<scalar::Spread<T, false, Root>, Value, true> : IntegerSums<Value> {
  static WEFT_DEVICE_FUNCTION auto widen(auto state, int count, int64_t /*first_row*/) {
    const int64_t spread =
        (count * static_cast<int64_t>(state.squares)) - (int64_t{state.sum} * state.sum);
    return scalar::Spread<T, false, Root>::widen(
        {T(count), T(state.sum / count), T(state.sum % count) / count, T(spread) / count});
  }
};

template <class T, bool SkipNan, bool Largest>
struct PieceFold<scalar::ArgExtreme<T, SkipNan, Largest>, T, false> {
  using Fold = scalar::ArgExtreme<T, SkipNan, Largest>;
  struct State {
    T value;
    int row;  // -1 for none
  };

  static WEFT_DEVICE_FUNCTION State identity() { return {Fold::identity().value, -1}; }
  static WEFT_DEVICE_FUNCTION State lift(T x, int row) {
    return SkipNan && scalar::isnan(x) ? identity() : State{x, row};
  }
  static WEFT_DEVICE_FUNCTION State merge(State a, State b) {
    const bool take_b = (a.row < 0) | Fold::beats(b.value, a.value);
    return {take_b ? b.value : a.value, take_b ? b.row : a.row};
  }
  static WEFT_DEVICE_FUNCTION auto widen(State state, int /*count*/, int64_t first_row) {
    return state.row < 0 ? Fold::identity() : Fold::lift(state.value, first_row + state.row);
  }
};

// A narrow integer leaves room in its register for its row, flipped so that the first wins a tie.
template <class T, bool Largest>
struct PieceFold<scalar::ArgExtreme<T, false, Largest>, T, true>
    : scalar::Extreme<int, false, Largest> {
  static constexpr int k_bits = 15;
  static constexpr int k_mask = (1 << k_bits) - 1;
  static constexpr int k_flip = Largest ? k_mask : 0;

  static WEFT_DEVICE_FUNCTION int lift(int x, int row) { return (x << k_bits) | (row ^ k_flip); }
  static WEFT_DEVICE_FUNCTION auto widen(int state, int /*count*/, int64_t first_row) {
    return scalar::ArgExtreme<T, false, Largest>::lift(state >> k_bits,
                                                       first_row + ((state & k_mask) ^ k_flip));
  }
};

}  // namespace weft::impl::cuda::device
