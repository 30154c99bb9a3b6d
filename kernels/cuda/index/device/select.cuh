// Stream compaction by reduce-then-scan, in two steps that both read the mask: counting what each
// tile chooses and scanning the counts, then writing. No block waits for another. See Mask in
// kernels/common/tasks/index.hpp.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda::device {

constexpr int k_mask_bits = k_mask_tile_size / k_block_size;  // of a tile, for each thread

// The sum of `value` over the block's earlier threads; `total` gets that over all of them.
template <class T>
WEFT_DEVICE_FUNCTION T sum_of_earlier_threads(T value, T& total) {
  __shared__ T warp_totals[k_mask_warps];
  const int lane = threadIdx.x % k_warp_size;
  T running = value;
#pragma unroll
  for (int distance = 1; distance < k_warp_size; distance *= 2) {
    const T earlier = __shfl_up_sync(~0U, running, distance);
    running += lane >= distance ? earlier : 0;
  }
  if (lane == k_warp_size - 1) {
    warp_totals[threadIdx.x / k_warp_size] = running;
  }
  __syncthreads();
  total = 0;
#pragma unroll
  for (int warp = 0; warp < k_mask_warps; ++warp) {
    running += warp < threadIdx.x / k_warp_size ? warp_totals[warp] : 0;
    total += warp_totals[warp];
  }
  return running - value;
}

template <class Config>
struct MaskReader : MaskParameters {
  using Index = typename Config::Index;
  static constexpr int k_warp_elements = k_warp_size * k_mask_bits;

  Walk<Index, Config::k_rank, Config::k_operands> walk;

  // A warp reads k_warp_elements from `first` on, and each lane gets the bits of its 16 of them.
  WEFT_DEVICE_FUNCTION uint32_t read(Index first) const {
    if constexpr (Config::k_aligned_bytes != 0) {
      if (first + k_warp_elements <= static_cast<Index>(size)) {
        return read_bytes(first);
      }
    }
    const int lane = threadIdx.x % k_warp_size;
    bool chosen[k_mask_bits];
#pragma unroll
    for (int i = 0; i < k_mask_bits; ++i) {
      const Index number = first + (i * k_warp_size) + lane;
      const auto element =
          elements.as<typename Config::Truth>()[walk.at(least<Index>(number, size - 1)).of[0]];
      chosen[i] = scalar::truth(element) != 0 && number < static_cast<Index>(size);
    }
    uint32_t bits = 0;
#pragma unroll
    for (int i = 0; i < k_mask_bits; ++i) {
      const uint32_t votes = __ballot_sync(~0U, chosen[i]);
      bits = lane / 2 == i ? votes : bits;
    }
    return (bits >> (lane % 2 * 16)) & 0xffffU;
  }

  // As read(), for aligned bytes that are all in the mask.
  WEFT_DEVICE_FUNCTION uint32_t read_bytes(Index first) const {
    const uint4 words = (elements + first).template as<uint4>()[threadIdx.x % k_warp_size];
    return bits_of(words.x) | (bits_of(words.y) << 4U) | (bits_of(words.z) << 8U) |
           (bits_of(words.w) << 12U);
  }

 private:
  // One bit for each byte that is not zero.
  static WEFT_DEVICE_FUNCTION uint32_t bits_of(uint32_t word) {
    const uint32_t tops = (((word & 0x7f7f7f7fU) + 0x7f7f7f7fU) | word) & 0x80808080U;
    return (tops * 0x00204081U) >> 28U;
  }
};

template <class Config>
struct CountChosen : CountChosenParameters {
  using Index = typename Config::Index;
  static constexpr int k_step = MaskReader<Config>::k_warp_elements;
  static constexpr int k_group = index_tuning::k_group_tiles;
  static constexpr int k_sums = k_group / k_block_size;  // of a thread

  MaskReader<Config> mask;

  // A warp counts a tile.
  WEFT_DEVICE_FUNCTION void count() const {
    const Index tile =
        (static_cast<Index>(blockIdx.x) * k_mask_warps) + (threadIdx.x / k_warp_size);
    if (tile >= mask.tile_count) {
      return;
    }
    const Index first = tile * k_mask_tile_size;
    int chosen = 0;
    if (Config::k_aligned_bytes != 0 && tile + 1 < mask.tile_count) {
#pragma unroll
      for (int done = 0; done < k_mask_tile_size; done += k_step) {
        chosen += __popc(mask.read_bytes(first + done));
      }
    } else {
#pragma unroll 1
      for (int done = 0; done < k_mask_tile_size && first + done < mask.size; done += k_step) {
        chosen += __popc(mask.read(first + done));
      }
    }
#pragma unroll
    for (int distance = k_warp_size / 2; distance > 0; distance /= 2) {
      chosen += __shfl_xor_sync(~0U, chosen, distance);
    }
    if (threadIdx.x % k_warp_size == 0) {
      mask.starts[tile] = chosen;
    }
  }

  // A block for each group of tiles but the last.
  WEFT_DEVICE_FUNCTION void sum_groups() const {
    int own_total = 0;
#pragma unroll
    for (int place = 0; place < k_group; place += k_block_size) {
      own_total += mask.starts[(int64_t{blockIdx.x} * k_group) + place + threadIdx.x];
    }
    int total;
    sum_of_earlier_threads(own_total, total);
    if (threadIdx.x == 0) {
      group_totals[blockIdx.x] = total;
    }
  }

  // A block turns a group's counts into the sums of those before. They pass through shared memory,
  // so that each thread can sum neighbours.
  WEFT_DEVICE_FUNCTION void accumulate() const {
    __shared__ int counts[k_block_size * (k_sums + 1)];
    const auto padded = [](int place) { return place + (place / k_sums); };
    const int64_t first = int64_t{blockIdx.x} * k_group;
#pragma unroll
    for (int i = 0; i < k_sums; ++i) {
      const int place = (i * k_block_size) + threadIdx.x;
      counts[padded(place)] = first + place < mask.tile_count ? mask.starts[first + place] : 0;
    }
    int64_t earlier = 0;
    for (unsigned group = threadIdx.x; group < blockIdx.x; group += k_block_size) {
      earlier += group_totals[group];
    }
    int64_t before_group;
    sum_of_earlier_threads(earlier, before_group);

    int* own = counts + padded(threadIdx.x * k_sums);
    int own_total = 0;
#pragma unroll
    for (int i = 0; i < k_sums; ++i) {
      own_total += own[i];
    }
    int total;
    int running = sum_of_earlier_threads(own_total, total);
#pragma unroll
    for (int i = 0; i < k_sums; ++i) {
      const int count = own[i];
      own[i] = running;
      running += count;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < k_sums; ++i) {
      const int place = (i * k_block_size) + threadIdx.x;
      if (first + place <= mask.tile_count) {
        mask.starts[first + place] = before_group + counts[padded(place)];
      }
    }
  }
};

// Writes values if Config::k_coordinates is 0.
template <class Config>
struct Compact : CompactParameters {
  using Index = typename Config::Index;
  using Word = typename scalar::UnsignedOfSize<Config::k_word_size>::Type;
  static constexpr int k_coordinates = Config::k_coordinates;
  static constexpr int k_unroll = index_tuning::k_compaction_unroll;

  MaskReader<Config> mask;
  Items<Divisor, k_coordinates> extents;

  // A block lists the places that its tile chooses, so that neighbouring threads write neighbours.
  // With Config::k_lists_values, it lists the narrow values of a whole tile instead.
  WEFT_DEVICE_FUNCTION void write() const {
    __shared__ alignas(Piece) uint16_t places[k_mask_tile_size + sizeof(Piece)];
    const Index first = static_cast<Index>(blockIdx.x) * k_mask_tile_size;
    const int64_t start = mask.starts[blockIdx.x];
    const uint32_t bits =
        mask.read(first + (threadIdx.x / k_warp_size * MaskReader<Config>::k_warp_elements));
    const int own_first = threadIdx.x * k_mask_bits;
    const bool lists_values = Config::k_lists_values && first + k_mask_tile_size <= mask.size;
    OwnValues own{};
    if (lists_values && bits != 0) {
      own = *(values.as<Word>() + first + own_first).template as<OwnValues>();
    }
    int chosen;
    const int earlier = sum_of_earlier_threads<int>(__popc(bits), chosen);
    const int count = capacity > start ? least<int64_t>(chosen, capacity - start) : 0;
    const GlobalPtr<Word> out = output.as<Word>() + (start * output_stride);

    if (lists_values) {
      // The list is aligned as the output is.
      const int skew = reinterpret_cast<uint64_t>(out.get()) % sizeof(Piece) / sizeof(Word);
      Word* list = reinterpret_cast<Word*>(places);
      list_chosen(bits, list + skew + earlier, [&](int bit) { return own.words[bit]; });
      __syncthreads();
      copy_pieces(list, out.get() - skew, skew, skew + count);
      return;
    }
    if (chosen > k_most_sparse) {
      list_chosen(bits, places + earlier, [&](int bit) { return own_first + bit; });
    } else {
      int next = earlier;
      for (uint32_t left = bits; left != 0; left &= left - 1) {
        places[next++] = own_first + __ffs(static_cast<int>(left)) - 1;
      }
    }
    __syncthreads();
    if constexpr (k_coordinates == 0) {
      copy_values(first, places, count, out);
    } else {
      for (int i = threadIdx.x; i < count; i += k_block_size) {
        write_coordinates(first + places[i], out + (i * output_stride));
      }
    }
  }

  WEFT_DEVICE_FUNCTION void pad() const {
    const int64_t step = static_cast<int64_t>(gridDim.x) * k_block_size;
    const int64_t thread = (static_cast<int64_t>(blockIdx.x) * k_block_size) + threadIdx.x;
    for (int64_t i = mask.starts[mask.tile_count] + thread; i < capacity; i += step) {
#pragma unroll
      for (int axis = 0; axis < (k_coordinates > 0 ? k_coordinates : 1); ++axis) {
        output.as<Word>()[(axis * coordinate_stride) + (i * output_stride)] =
            static_cast<Word>(join_words(padding_low, padding_high));
      }
    }
  }

 private:
  static constexpr int k_most_sparse = k_mask_tile_size / index_tuning::k_sparse_ratio;
  using Piece = uint4;

  struct alignas(k_widest_access) OwnValues {
    Word words[k_mask_bits];
  };

  template <class T, class Item>
  static WEFT_DEVICE_FUNCTION void list_chosen(uint32_t bits, T* next, const Item& item) {
#pragma unroll
    for (int bit = 0; bit < k_mask_bits; ++bit) {
      if (((bits >> bit) & 1U) != 0) {
        *next++ = item(bit);
      }
    }
  }

  // The words from `first` up to `last`. Those outside whole pieces go one by one.
  static WEFT_DEVICE_FUNCTION void copy_pieces(const Word* from, Word* to, int first, int last) {
    constexpr int k_width = sizeof(Piece) / sizeof(Word);
    const int thread = threadIdx.x;
    const int first_piece = (first + k_width - 1) / k_width;
    const int last_piece = last / k_width;
    for (int piece = first_piece + thread; piece < last_piece; piece += k_block_size) {
      reinterpret_cast<Piece*>(to)[piece] = reinterpret_cast<const Piece*>(from)[piece];
    }
    const int head = first_piece * k_width;
    const int word =
        first + thread + (first + thread < head ? 0 : max((last_piece * k_width) - head, 0));
    if (word < last) {
      to[word] = from[word];
    }
  }

  WEFT_DEVICE_FUNCTION void copy_values(Index first, const uint16_t* places, int count,
                                        GlobalPtr<Word> out) const {
    for (int own = threadIdx.x; own < count; own += k_unroll * k_block_size) {
      Word words[k_unroll];
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        if (const int number = own + (i * k_block_size); number < count) {
          words[i] = values.as<Word>()[mask.walk.at(first + places[number]).of[1]];
        }
      }
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        if (const int number = own + (i * k_block_size); number < count) {
          out[number * output_stride] = words[i];
        }
      }
    }
  }

  WEFT_DEVICE_FUNCTION void write_coordinates(Index number, GlobalPtr<Word> out) const {
#pragma unroll
    for (int axis = k_coordinates - 1; axis > 0; --axis) {
      const auto [whole, rest] = divide<Index>(number, extents[axis]);
      out[axis * coordinate_stride] = rest;
      number = whole;
    }
    *out = number;
  }
};

}  // namespace weft::impl::cuda::device
