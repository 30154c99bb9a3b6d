// See JoinTask in kernels/common/tasks/index.hpp. A block copies a part of one piece.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/tuning.hpp"
#include "kernels/scalar/quotient.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct Join : JoinParameters {
  static constexpr int k_block_bytes = index_tuning::k_joined_block_bytes;

  WEFT_DEVICE_FUNCTION void run() const {
    const int number = own_piece();
    const Piece& piece = pieces[number];
    const auto block =
        static_cast<int>(blockIdx.x - (number > 0 ? pieces[number - 1].end_block : 0));
    const uint64_t low_bits = reinterpret_cast<uint64_t>(piece.source.get()) |
                              reinterpret_cast<uint64_t>(piece.target.get()) | piece.row_bytes |
                              pitch_bytes;
    if (low_bits % sizeof(uint4) == 0) {
      copy<uint4, 4>(piece, block);
    } else if (low_bits % sizeof(uint32_t) == 0) {
      copy<uint32_t, 16>(piece, block);
    } else {
      copy<uint8_t, 16>(piece, block);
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
  WEFT_DEVICE_FUNCTION void copy(const Piece& piece, int block) const {
    constexpr uint32_t k_share = k_block_bytes / sizeof(Word);
    const auto columns = static_cast<uint32_t>(piece.row_bytes / sizeof(Word));
    const int64_t gap = (pitch_bytes / sizeof(Word)) - columns;
    const auto end = least<uint32_t>(rows * columns, (block + 1) * k_share);
#pragma unroll 1
    for (uint32_t first = (block * k_share) + threadIdx.x; first < end;
         first += AtOnce * k_block_size) {
      const auto own = [&](int i) { return least<uint32_t>(first + (i * k_block_size), end - 1); };
      Word loaded[AtOnce];
#pragma unroll
      for (int i = 0; i < AtOnce; ++i) {
        loaded[i] = piece.source.as<Word>()[own(i)];
      }
#pragma unroll
      for (int i = 0; i < AtOnce; ++i) {
        const int64_t place = own(i) + (scalar::unsigned_quotient(own(i), columns) * gap);
        if (first + (i * k_block_size) < end) {
          piece.target.as<Word>()[place] = loaded[i];
        }
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
