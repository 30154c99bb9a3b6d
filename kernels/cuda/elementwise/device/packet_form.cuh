#pragma once

#include "kernels/cuda/device/walk.cuh"

namespace weft::impl::cuda::device {

// Width elements of Size bytes, in registers.
template <int Size, int Width>
struct PacketForm {
  static constexpr int k_bytes = Size * Width;
  static constexpr int k_access_bytes = k_bytes < k_widest_access ? k_bytes : k_widest_access;
  static constexpr int k_access_words = k_access_bytes / 4;
  static constexpr int k_words = (k_bytes + 3) / 4;

  struct alignas(k_access_bytes < 4 ? 4 : k_access_bytes) Access {
    Items<uint32_t, k_access_words> words;
  };

  // Whole accesses, as many as hold these words.
  template <int Words>
  static WEFT_DEVICE_FUNCTION void load(uint32_t* words, Address from) {
#pragma unroll
    for (int i = 0; i < Words; i += k_access_words) {
      const Access loaded = reinterpret_cast<const Access*>(from.get())[i / k_access_words];
#pragma unroll
      for (int j = 0; j < k_access_words; ++j) {
        words[i + j] = loaded.words[j];
      }
    }
  }

  static WEFT_DEVICE_FUNCTION void store(const uint32_t* words, Address to) {
#pragma unroll
    for (int i = 0; i < k_words; i += k_access_words) {
      Access stored;
#pragma unroll
      for (int j = 0; j < k_access_words; ++j) {
        stored.words[j] = words[i + j];
      }
      reinterpret_cast<Access*>(to.get())[i / k_access_words] = stored;
    }
  }

  // Drops the first `shift` bytes of a packet that was loaded with one access to spare.
  template <int Step = k_access_words / 2>
  static WEFT_DEVICE_FUNCTION void realign(uint32_t* words, uint32_t shift) {
    if constexpr (Step * 4 >= Size) {
#pragma unroll
      for (int i = 0; i < k_words + Step; ++i) {
        words[i] = (shift & (Step * 4)) != 0 ? words[i + Step] : words[i];
      }
      realign<Step / 2>(words, shift);
    } else if constexpr (Size < 4) {
#pragma unroll
      for (int i = 0; i < k_words; ++i) {
        words[i] = __funnelshift_r(words[i], words[i + 1], shift * 8);
      }
    }
  }

  static WEFT_DEVICE_FUNCTION scalar::WordFor<Size> get(const uint32_t* words, int i) {
    if constexpr (Size == 16) {
      using Halves = PacketForm<8, 2>;
      return join_words(Halves::get(words, 2 * i), Halves::get(words, (2 * i) + 1));
    } else if constexpr (Size == 8) {
      return words[2 * i] | (static_cast<uint64_t>(words[(2 * i) + 1]) << 32U);
    } else {
      return words[i * Size / 4] >> (i * Size % 4 * 8);
    }
  }

  // Elements must be set in order.
  static WEFT_DEVICE_FUNCTION void set(uint32_t* words, int i, scalar::WordFor<Size> element) {
    const auto low = static_cast<uint32_t>(element);
    if constexpr (Size == 16) {
      PacketForm<8, 2>::set(words, 2 * i, low_word(element));
      PacketForm<8, 2>::set(words, (2 * i) + 1, high_word(element));
    } else if constexpr (Size == 8) {
      words[2 * i] = low;
      words[(2 * i) + 1] = static_cast<uint32_t>(element >> 32U);
    } else {
      const int bit = i * Size % 4 * 8;
      words[i * Size / 4] = bit == 0 ? low : words[i * Size / 4] | (low << bit);
    }
  }
};

// A program's results for each of Config::k_width elements.
template <class Config>
struct PacketResults {
  typename Config::ElementWord of[Config::k_width][Config::k_result_count];

  // What is stored in an output, which is one of Config::Outputs.
  template <class Out>
  WEFT_DEVICE_FUNCTION auto element(int i) const {
    return static_cast<typename scalar::UnsignedOfSize<Out::k_size>::Type>(
        of[i][Out::k_number - Config::k_first_output]);
  }
};

// The first goes to element `offset`, which must lie on the boundary of an access.
template <class Out, class Config>
WEFT_DEVICE_FUNCTION void store_packet(Address data, int64_t offset,
                                       const PacketResults<Config>& results) {
  using Form = PacketForm<Out::k_size, Config::k_width>;
  uint32_t words[Form::k_words];
#pragma unroll
  for (int i = 0; i < Config::k_width; ++i) {
    Form::set(words, i, results.template element<Out>(i));
  }
  Form::store(words, data + (offset * Out::k_size));
}

}  // namespace weft::impl::cuda::device
