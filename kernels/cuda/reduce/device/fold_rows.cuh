// A reduction in which neighbours in memory belong to one result. A group of neighbouring threads,
// a power of two of them, shares Config::k_results results, and takes Config::k_unroll packets of
// each at a time. It merges by warp shuffles, and across warps through shared memory.
#pragma once

#include "kernels/cuda/elementwise/device/packets.cuh"
#include "kernels/cuda/reduce/device/fold_batch.cuh"
#include "kernels/cuda/reduce/device/fold_results.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct FoldRows {
  using Index = typename Config::Index;
  using Fold = FoldOf<Config>;
  using Packet = typename Rows<Config>::Packet;
  using Start = typename Rows<Config>::Start;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_results = Config::k_results;
  static constexpr int k_last = Config::k_inputs;  // the output, or among reduced axes the position
  // How many of a thread's values at a time lie along one axis, and so in order.
  static constexpr int k_packets_in_order = Config::k_outer_rank == 0 ? k_unroll : 1;
  static constexpr int k_run = Config::k_inner_rank == 1 ? k_packets_in_order * k_width : 1;

  Operands<Config> operands;
  Rows<Config> reduced;
  FoldRowsParameters parameters;
  FoldResults<Config> results;

  WEFT_DEVICE_FUNCTION void merge_parts() const { results.merge_parts(operands.data[k_last]); }

  WEFT_DEVICE_FUNCTION void run() const {
    const bool is_done = fold_results<FirstFoldOf<Config>, k_results>(0);
    if constexpr (Config::k_tries_plain) {
#pragma unroll 1
      for (int r = 0; !is_done && r < k_results; ++r) {
        fold_results<Fold, 1>(r);
      }
    }
  }

  // Folds Count of the thread's results, from number `first`. Returns false if Form is the plain
  // one and left the range: they must then be written again. The stores do not wait for that test.
  template <class Form, int Count>
  WEFT_DEVICE_FUNCTION bool fold_results(int first) const {
    const int group_size = 1 << parameters.group_bits;
    const int member = threadIdx.x & (group_size - 1);
    const int groups = k_block_size >> parameters.group_bits;
    const auto [part, block] = divide<Index>(blockIdx.x, results.parameters.blocks_per_part);
    const Index first_result =
        (((block * k_results) + first) * groups) + (threadIdx.x >> parameters.group_bits);

    Start starts[Count];
    typename Form::State states[Count];
#pragma unroll
    for (int r = 0; r < Count; ++r) {
      starts[r] =
          results.kept.at(least<Index>(first_result + (r * groups), results.parameters.count - 1));
      starts[r].of[k_last] = 0;
      states[r] = Form::identity();
    }
    const int round = group_size * k_unroll;
    const auto end = static_cast<Index>(reduced.parameters.packet_count);
#pragma unroll 1
    for (Index step = (part * round) + member; step < end;
         step += static_cast<Index>(results.parameters.parts) * round) {
      fold_step<Form, Count>(step, end, group_size, starts, states);
    }

#pragma unroll
    for (auto& state : states) {
      state = merge_group<Form>(state, group_size);
    }
#pragma unroll
    for (int r = 0; r < Count; ++r) {
      if (member == 0 && first_result + (r * groups) < results.parameters.count) {
        results.template emit<Form>(operands.data[k_last], first_result + (r * groups), part,
                                    states[r]);
      }
    }
    if constexpr (!scalar::is_same<Form, Fold>) {
      const bool left_range = member == 0 && !all_stayed_in_range<Fold, Count>(states);
      if ((group_size > k_warp_size ? __syncthreads_or(left_range) : __any_sync(~0U, left_range)) !=
          0) {
        return false;
      }
    }
    return true;
  }

  template <class Form, int Count>
  WEFT_DEVICE_FUNCTION void fold_step(Index step, Index end, int group_size, const Start* starts,
                                      typename Form::State* states) const {
    Packet packets[Count][k_unroll];
    PacketReader<Config> readers[Count][k_unroll];
#pragma unroll
    for (int r = 0; r < Count; ++r) {
#pragma unroll
      for (int u = 0; u < k_unroll; ++u) {
        packets[r][u] =
            reduced.locate(least(step + (u * group_size), end - 1), operands, starts[r]);
        readers[r][u].fetch(operands, reduced, packets[r][u]);
      }
    }
#pragma unroll
    for (int r = 0; r < Count; ++r) {
      typename Config::Value values[k_unroll * k_width];
      bool all_present = step + ((k_unroll - 1) * group_size) < end;
#pragma unroll
      for (int u = 0; u < k_unroll; ++u) {
        const Packet& packet = packets[r][u];
        readers[r][u].evaluate(operands, values + (u * k_width));
        all_present = all_present && reduced.holds(packet.first, k_width);
      }
      const auto position_of = [&](int first, unsigned i) {
        const Packet& packet = packets[r][first / k_width];
        const int ahead = (first % k_width) + (i % k_width) + (i / k_width * group_size * k_width);
        return reduced.inner.at(reduced.nearest(packet.first + ahead), packet.row).of[k_last];
      };
      const auto is_present = [&](int i) {
        return step + (i / k_width * group_size) < end &&
               reduced.holds(packets[r][i / k_width].first + (i % k_width));
      };
      states[r] = Form::merge(states[r], lift_loaded<Config, Form, k_unroll * k_width, k_run>(
                                             values, position_of, all_present, is_present));
    }
  }

  template <class State>
  static WEFT_DEVICE_FUNCTION State from_lane_above(State state, int distance) {
    uint32_t words[(sizeof(State) + 3) / 4] = {};
    memcpy(words, &state, sizeof(State));
#pragma unroll
    for (uint32_t& word : words) {
      word = __shfl_down_sync(~0U, word, distance);
    }
    memcpy(&state, words, sizeof(State));
    return state;
  }

  // Right for member 0. Every thread of the block must call it.
  template <class Form, class State>
  static WEFT_DEVICE_FUNCTION State merge_group(State state, int group_size) {
#pragma unroll 1
    for (int distance = least(group_size, k_warp_size) / 2; distance > 0; distance /= 2) {
      state = Form::merge(state, from_lane_above(state, distance));
    }
    if (group_size > k_warp_size) {
      __shared__ State of_warps[k_block_size / k_warp_size];
      const int warp = threadIdx.x / k_warp_size;
      if (threadIdx.x % k_warp_size == 0) {
        of_warps[warp] = state;
      }
      __syncthreads();
#pragma unroll 1
      for (int i = 1; (threadIdx.x & (group_size - 1)) == 0 && i < group_size / k_warp_size; ++i) {
        state = Form::merge(state, of_warps[warp + i]);
      }
      __syncthreads();
    }
    return state;
  }
};

}  // namespace weft::impl::cuda::device
