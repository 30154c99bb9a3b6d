// See JoinTask in kernels/common/tasks/index.hpp. A block copies a part of one piece.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct Join : JoinParameters {
  static constexpr int k_block_bytes = index_tuning::k_joined_block_bytes;

  WEFT_DEVICE_FUNCTION void run() const {
    const int number = own_piece();
    const Piece& piece = pieces[number];
    const int64_t first_block = number > 0 ? pieces[number - 1].end_block : 0;
    const int64_t offset = (blockIdx.x - first_block) * k_block_bytes;
    const Address source = piece.source + offset;
    const Address target = piece.target + offset;
    const auto nbytes = static_cast<int>(least<int64_t>(piece.nbytes - offset, k_block_bytes));
    const uint64_t low_bits = reinterpret_cast<uint64_t>(source.get()) |
                              reinterpret_cast<uint64_t>(target.get()) | nbytes;
    if (low_bits % sizeof(uint4) == 0) {
      copy<uint4, 4>(source, target, nbytes);
    } else if (low_bits % sizeof(uint32_t) == 0) {
      copy<uint32_t, 16>(source, target, nbytes);
    } else {
      copy<uint8_t, 16>(source, target, nbytes);
    }
  }

 private:
  WEFT_DEVICE_FUNCTION int own_piece() const {
    int first = 0;
    for (auto last = static_cast<int>(count - 1); first < last;) {
      const int middle = (first + last) / 2;
      if (blockIdx.x < pieces[middle].end_block) {
        last = middle;
      } else {
        first = middle + 1;
      }
    }
    return first;
  }

  template <class Word, int AtOnce>
  static WEFT_DEVICE_FUNCTION void copy(Address source, Address target, int nbytes) {
    const int words = nbytes / static_cast<int>(sizeof(Word));
#pragma unroll 1
    for (int first = threadIdx.x; first < words; first += AtOnce * k_block_size) {
      Word loaded[AtOnce];
#pragma unroll
      for (int i = 0; i < AtOnce; ++i) {
        loaded[i] = source.as<Word>()[least(first + (i * k_block_size), words - 1)];
      }
#pragma unroll
      for (int i = 0; i < AtOnce; ++i) {
        if (const int word = first + (i * k_block_size); word < words) {
          target.as<Word>()[word] = loaded[i];
        }
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
