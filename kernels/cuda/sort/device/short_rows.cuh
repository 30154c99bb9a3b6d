// The rows that one block sorts, each padded to a power of two. Item i of thread t is in slot
// i * Config::k_block_size + t.
#pragma once

#include "kernels/cuda/device/warp.cuh"

namespace weft::impl::cuda::device::sorting {

template <class Config>
struct ShortRows {
  using Element = typename Config::Element;
  using Key = typename Keys<Config>::Key;
  using Bits = typename Keys<Config>::Bits;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_slots = k_items * Config::k_block_size;

  struct Place {
    int row;
    int column;

    WEFT_DEVICE_FUNCTION unsigned offset(int pitch) const { return (row * pitch) + column; }
  };

  const Bits* input;
  const int64_t* order;
  Bits* values;
  int64_t* indices;
  int64_t length;
  int rows;
  int count;
  int kept;
  int run_bits;

  // Whether slots and elements go together one to one.
  WEFT_DEVICE_FUNCTION bool is_dense() const {
    return !Config::k_ordered && rows * kept == k_slots;
  }

  // Item i's place is the sum of its thread's first and a step that all threads share.
  WEFT_DEVICE_FUNCTION Place place_of(int slot) const {
    return {slot >> run_bits, slot & ((1 << run_bits) - 1)};
  }
  WEFT_DEVICE_FUNCTION Place first() const { return place_of(thread()); }
  WEFT_DEVICE_FUNCTION Place step(int i) const { return place_of(i * Config::k_block_size); }
  WEFT_DEVICE_FUNCTION int row(int i) const { return first().row + step(i).row; }
  WEFT_DEVICE_FUNCTION int column(int i) const { return first().column + step(i).column; }

  WEFT_DEVICE_FUNCTION bool is_within(int i, int columns) const {
    return (step(i).row < rows - first().row) & (step(i).column < columns - first().column);
  }

  // Calls visit(i, element) for each item that has one in these rows of `columns`.
  template <class T, class Visit>
  WEFT_DEVICE_FUNCTION void for_each_in(T* array, int columns, const Visit& visit) const {
    T* own = array + first().offset(columns);
    asm("" : "+l"(own));  // or else the address is worked out again for each item
    __builtin_assume(__isGlobal(own));
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      T* element = own + step(i).offset(columns);
      if (is_within(i, columns)) {
        visit(i, *element);
      }
    }
  }

  WEFT_DEVICE_FUNCTION int64_t position(int row, int column) const {
    return Config::k_ordered ? order[(row * count) + column] : column;
  }
  WEFT_DEVICE_FUNCTION Bits element(int row, int column) const {
    return Config::k_ordered ? input[(row * length) + position(row, column)]
                             : input[(row * count) + column];
  }

  // It sorts after every number. With indices it has the last key, and so follows NaNs too.
  static WEFT_DEVICE_FUNCTION Bits padding() {
    if constexpr (Config::k_indices || scalar::Integer<Element>) {
      return Keys<Config>::element(Keys<Config>::k_last);
    } else {
      return scalar::k_infinity_bits<Element> |
             (Config::k_descending ? scalar::k_sign_bit<Element> : 0);
    }
  }

  // Puts the input's zeros and NaNs in their sorted slots, in the order in which they came. A warp
  // goes through one row at a time, or as many as its lanes cover.
  WEFT_DEVICE_FUNCTION void restore_bits(Bits (&elements)[k_items], Bits* slots) const {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      slots[(i * Config::k_block_size) + thread()] = elements[i];
    }
    __syncthreads();
    const int run = 1 << run_bits;
    const int piece = max(run, k_warp_size);
    const unsigned in_row = run < k_warp_size ? ((1U << run) - 1) << (lane() & -run) : k_whole_warp;
    const Key zero = Keys<Config>::of(0);
    for (int first = warp() * piece; first < k_slots;
         first += Config::k_block_size / k_warp_size * piece) {
      const int row = (first + lane()) >> run_bits;
      const auto for_each_element = [&](const auto& visit) {
#pragma unroll 1
        for (int slot = first + lane(); slot < first + piece; slot += k_warp_size) {
          const int column = slot & (run - 1);
          const bool exists = row < rows && column < count;
          const Bits bits = exists ? element(row, column) : padding();
          visit(bits, Keys<Config>::of(bits));
        }
      };
      int next_zero = row * run;
      int next_nan = next_zero + count;
      for_each_element([&](Bits /*bits*/, Key key) {
        next_zero += __popc(__ballot_sync(k_whole_warp, key < zero) & in_row);
        next_nan -= __popc(__ballot_sync(k_whole_warp, key == Keys<Config>::k_last) & in_row);
      });
      for_each_element([&](Bits bits, Key key) {
        const auto place = [&](bool matches, int& next) {
          const unsigned peers = __ballot_sync(k_whole_warp, matches) & in_row;
          if (matches) {
            slots[next + __popc(peers & lanes_below())] = bits;
          }
          next += __popc(peers);
        };
        place(key == zero, next_zero);
        place(key == Keys<Config>::k_last, next_nan);
      });
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      elements[i] = slots[(i * Config::k_block_size) + thread()];
    }
  }
};

}  // namespace weft::impl::cuda::device::sorting
