// Batcher's bitonic sort over a block's registers. Thread t holds slots t * Items and up, so the
// commonest comparisons stay inside a thread, and most others inside a warp.
#pragma once

#include "kernels/cuda/device/warp.cuh"

namespace weft::impl::cuda::device::sorting {

// Item is any type made of 32-bit words that has operator<.
template <class Item, int Items, int Threads>
class BitonicNetwork {
 public:
  // With the gaps that keep a thread's slots and a warp's slots each in different banks.
  static constexpr int k_shared_words = (Items * Threads) + (Items * Threads / k_warp_size);

  WEFT_DEVICE_FUNCTION explicit BitonicNetwork(uint32_t* shared) : shared_(shared) {}

  // The slot of item i when neighbouring threads hold neighbouring slots, as loads and stores want.
  static WEFT_DEVICE_FUNCTION int striped_slot(int i) { return (i * Threads) + thread(); }

  // Sorts each run of `run` slots, a power of two. Items come and go in their striped slots.
  WEFT_DEVICE_FUNCTION void sort(Item (&items)[Items], int run) const {
    const auto striped = [](int i) { return with_gaps(thread()) + with_gaps(i * Threads); };
    const auto blocked = [](int i) { return with_gaps(thread() * Items) + i; };
    move(items, items, striped, blocked);
    sort_inside<Items>(items, run);
#pragma unroll 1
    for (int threads = 2; threads * Items <= run; threads *= 2) {
      compare_across<true>(items, threads - 1, threads / 2);
#pragma unroll 1
      for (int distance = threads / 4; distance > 0; distance /= 2) {
        compare_across<false>(items, distance, distance);
      }
      merge_bitonic(items);
    }
    move(items, items, blocked, striped);
  }

 private:
  static_assert(k_warp_size % Items == 0, "a thread's slots must have no gap among them");
  static constexpr int k_words = sizeof(Item) / k_word_bytes;

  struct Words {
    uint32_t of[k_words];
  };

  static WEFT_DEVICE_FUNCTION int with_gaps(unsigned slot) { return slot + (slot / k_warp_size); }

  static WEFT_DEVICE_FUNCTION Item pick(bool lower, Item own, Item other) {
    if constexpr (k_words == 1) {
      return lower ? min(own, other) : max(own, other);
    } else {
      return (other < own) == lower ? other : own;
    }
  }

  // Through shared memory, a word at a time: item i is put at from(i) and taken from to(i).
  template <class From, class To>
  WEFT_DEVICE_FUNCTION void move(const Item (&source)[Items], Item (&target)[Items],
                                 const From& from, const To& to) const {
    Words moved[Items];
#pragma unroll
    for (int word = 0; word < k_words; ++word) {
      __syncthreads();
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        shared_[from(i)] = scalar::bit_cast<Words>(source[i]).of[word];
      }
      __syncthreads();
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        moved[i].of[word] = shared_[to(i)];
      }
    }
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      target[i] = scalar::bit_cast<Item>(moved[i]);
    }
  }

  static WEFT_DEVICE_FUNCTION void order(Item& first, Item& second) {
    if constexpr (k_words == 1) {
      const Item lower = min(first, second);
      second += (first - lower) * hidden_one();
      first = lower;
    } else {
      const bool swaps = second < first;
      const Item lower = swaps ? second : first;
      second = swaps ? first : second;
      first = lower;
    }
  }

  // Sorts each Size items of a thread, or each `run` if that is less. Batcher's odd-even merge
  // needs fewer comparisons than his bitonic one.
  template <int Size>
  static WEFT_DEVICE_FUNCTION void sort_inside(Item (&items)[Items], int run) {
    if constexpr (Size > 2) {
      sort_inside<Size / 2>(items, run);
    }
    if (Size > run) {
      return;
    }
#pragma unroll
    for (int distance = Size / 2; distance > 0; distance /= 2) {
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        const bool is_first = ((i & distance) == 0) == (distance == Size / 2);
        if (is_first && (i ^ (i + distance)) < Size) {
          order(items[i], items[i + distance]);
        }
      }
    }
  }

  static WEFT_DEVICE_FUNCTION void merge_bitonic(Item (&items)[Items]) {
#pragma unroll
    for (int distance = Items / 2; distance > 0; distance /= 2) {
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        if ((i & distance) == 0) {
          order(items[i], items[i + distance]);
        }
      }
    }
  }

  // Orders the items with those of thread t ^ mask, which a mirrored step takes in reverse. Of the
  // two threads, the one with `upper_bit` keeps the higher items.
  template <bool Mirrored>
  WEFT_DEVICE_FUNCTION void compare_across(Item (&items)[Items], int mask, int upper_bit) const {
    const auto facing = [](int i) { return Mirrored ? Items - 1 - i : i; };
    Item others[Items];
    if (mask < k_warp_size) {
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        auto words = scalar::bit_cast<Words>(items[facing(i)]);
#pragma unroll
        for (uint32_t& word : words.of) {
          word = __shfl_xor_sync(k_whole_warp, word, mask);
        }
        others[i] = scalar::bit_cast<Item>(words);
      }
    } else {
      move(
          items, others, [](int i) { return striped_slot(i); },
          [&](int i) { return (facing(i) * Threads) + (thread() ^ mask); });
    }
    const bool lower = (thread() & upper_bit) == 0;
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      items[i] = pick(lower, items[i], others[i]);
    }
  }

  uint32_t* shared_;
};

}  // namespace weft::impl::cuda::device::sorting
