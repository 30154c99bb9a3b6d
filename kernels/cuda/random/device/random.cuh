// Fills an array from a distribution, with the counter-based generator Philox. One atomic addition
// reserves a range of the counter, and each thread turns whole Philox blocks of it into values.
#pragma once

#include "kernels/cuda/elementwise/device/packets.cuh"
#include "kernels/cuda/random/device/parameters.hpp"
#include "kernels/cuda/random/tuning.hpp"

namespace weft::impl::cuda::device {

template <class Config, class Distribution>
struct RandomFill : RandomParameters {
  using Index = typename Config::Index;
  using Value = typename Distribution::Value;
  static constexpr int k_group_size = Distribution::k_values_per_block;
  static constexpr int k_block_groups = random_tuning::k_draws_per_thread * k_block_size;
  static constexpr int k_unroll = Config::k_unroll;

  // The values of one Philox block.
  struct alignas(PacketForm<sizeof(Value), k_group_size>::k_access_bytes) Group {
    Value values[k_group_size];
  };

  Walk<Index, Config::k_rank, 1> walk;

  // Many thread blocks learn where to start from a pass of its own.
  WEFT_DEVICE_FUNCTION void reserve() const {
    if (threadIdx.x == 0) {
      *reserved = advance();
    }
  }

  WEFT_DEVICE_FUNCTION void run() const { fill(*reserved); }

  WEFT_DEVICE_FUNCTION void run_alone() const {
    __shared__ uint64_t start;
    if (threadIdx.x == 0) {
      start = advance();
    }
    __syncthreads();
    fill(start);
  }

  WEFT_DEVICE_FUNCTION uint64_t advance() const {
    return atomicAdd(counter.get(), (size + k_group_size - 1) / k_group_size);
  }

  WEFT_DEVICE_FUNCTION void fill(uint64_t start) const {
    const Distribution distribution(settings);
    const Index top = static_cast<Index>(blockIdx.x) * k_block_groups;
    const Index first = top + static_cast<Index>(threadIdx.x);
    Group group;

    if (Config::k_aligned && (top + k_block_groups) * k_group_size <= size) {
      // Arithmetic is the limit here, and unrolling shares the round keys and other constants.
#pragma unroll(k_unroll)
      for (int step = 0; step < k_block_groups; step += k_block_size) {
        if constexpr (sizeof(Group) > k_widest_access) {
          fill_in_pairs(distribution, start, top + step);
        } else {
          distribution.draw(start + first + step, group.values);
          (output.as<Group>() + first)[step] = group;
        }
      }
      return;
    }

    const auto groups = static_cast<Index>((size + k_group_size - 1) / k_group_size);
#pragma unroll 1
    for (Index number = first; number < least(top + k_block_groups, groups);
         number += k_block_size) {
      distribution.draw(start + number, group.values);
#pragma unroll
      for (int i = 0; i < k_group_size; ++i) {
        const Index position = (number * k_group_size) + i;
        if (position < size) {
          store_element(output, walk.at(position).of[0], group.values[i]);
        }
      }
    }
  }

  // Groups of 32 bytes take two stores. Neighbouring lanes draw groups that lie 16 apart and trade
  // halves, so that each store of a warp leaves no gaps.
  WEFT_DEVICE_FUNCTION void fill_in_pairs(const Distribution& distribution, uint64_t start,
                                          Index top) const {
    const int lane = threadIdx.x % k_warp_size;
    const bool is_odd = lane % 2 != 0;
    const Index first = top + static_cast<Index>(threadIdx.x) - lane;
    Group group;
    distribution.draw(start + first + (lane / 2) + (is_odd ? k_warp_size / 2 : 0), group.values);
    const Value* own = group.values;
    const Value first_traded = __shfl_xor_sync(~0U, is_odd ? own[0] : own[2], 1);
    const Value second_traded = __shfl_xor_sync(~0U, is_odd ? own[1] : own[3], 1);
    const auto halves = (output.as<Group>() + first).template as<ulonglong2>() + lane;
    halves[0] = {is_odd ? first_traded : own[0], is_odd ? second_traded : own[1]};
    halves[k_warp_size] = {is_odd ? own[2] : first_traded, is_odd ? own[3] : second_traded};
  }
};

// Normal values are never NaN, so two at once can be rounded to 16 bits with no care for its sign.
template <class T, class Real>
struct PairedNormal : scalar::Normal<T, Real> {
  using scalar::Normal<T, Real>::Normal;
};

#if __CUDA_ARCH__ >= 800
template <scalar::Half T>
struct PairedNormal<T, float> : scalar::Normal<float, float> {
  using Value = T;
  using Normal::Normal;

  WEFT_DEVICE_FUNCTION void draw(uint64_t position, T* values) const {
    float exact[k_values_per_block];
    Normal::draw(position, exact);
    uint32_t pairs[k_values_per_block / 2];
#pragma unroll
    for (int i = 0; i < k_values_per_block; i += 2) {
      if constexpr (scalar::is_same<T, float16>) {
        asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pairs[i / 2]) : "f"(exact[i + 1]), "f"(exact[i]));
      } else {
        asm("cvt.rn.bf16x2.f32 %0, %1, %2;"
            : "=r"(pairs[i / 2])
            : "f"(exact[i + 1]), "f"(exact[i]));
      }
    }
    memcpy(values, pairs, sizeof(pairs));
  }
};
#endif

template <class Config>
using FillUniform =
    RandomFill<Config, scalar::Uniform<typename Config::Output, typename Config::Working>>;

template <class Config>
using FillNormal =
    RandomFill<Config, PairedNormal<typename Config::Output, typename Config::Working>>;

template <class Config>
using FillIntegers =
    RandomFill<Config,
               scalar::Integers<scalar::Bits<typename Config::Output>, typename Config::Working>>;

}  // namespace weft::impl::cuda::device
