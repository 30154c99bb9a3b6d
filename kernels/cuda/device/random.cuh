// Fills an array from a distribution. Each thread turns whole Philox blocks into values.
#pragma once

#include "kernels/cuda/device/packets.cuh"
#include "kernels/scalar/distributions.hpp"

namespace weft::impl::device {

template <class Config, class Distribution>
struct RandomFill {
  using Index = typename Config::Index;
  using Value = typename Distribution::Value;
  static constexpr int k_lanes = Distribution::k_lanes;
  static constexpr int k_block_groups = Config::k_rounds * k_block_size;
  static constexpr int k_unroll = Config::k_unroll;

  // The values of one Philox block.
  struct alignas(PacketForm<sizeof(Value), k_lanes>::k_access_bytes) Group {
    Value values[k_lanes];
  };

  scalar::DrawSettings settings;
  unsigned long long* counter;
  Address output;
  Walk<Index, Config::k_rank, 1> walk;
  int64_t size;
  GlobalPtr<uint64_t> reserved;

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
    return atomicAdd(counter, (size + k_lanes - 1) / k_lanes);
  }

  WEFT_DEVICE_FUNCTION void fill(uint64_t start) const {
    const Distribution distribution(settings);
    const Index top = static_cast<Index>(blockIdx.x) * k_block_groups;
    const Index first = top + static_cast<Index>(threadIdx.x);
    Group group;

    if (Config::k_aligned && (top + k_block_groups) * k_lanes <= size) {
      // Arithmetic is the limit here, and unrolling shares the round keys and other constants.
#pragma unroll(k_unroll)
      for (int step = 0; step < k_block_groups; step += k_block_size) {
        distribution.draw(start + first + step, group.values);
        (output.as<Group>() + first)[step] = group;
      }
      return;
    }

    const auto groups = static_cast<Index>((size + k_lanes - 1) / k_lanes);
#pragma unroll 1
    for (Index number = first; number < least(top + k_block_groups, groups);
         number += k_block_size) {
      distribution.draw(start + number, group.values);
#pragma unroll
      for (int lane = 0; lane < k_lanes; ++lane) {
        const Index position = (number * k_lanes) + lane;
        if (position < size) {
          store_element(output, walk.at(position).of[0], group.values[lane]);
        }
      }
    }
  }
};

template <class Config>
using FillUniform =
    RandomFill<Config, scalar::Uniform<typename Config::Output, typename Config::Working>>;

template <class Config>
using FillNormal =
    RandomFill<Config, scalar::Normal<typename Config::Output, typename Config::Working>>;

template <class Config>
using FillIntegers =
    RandomFill<Config,
               scalar::Integers<scalar::Bits<typename Config::Output>, typename Config::Working>>;

}  // namespace weft::impl::device
