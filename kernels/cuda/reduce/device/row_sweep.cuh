// Folding along rows. A group of neighbouring threads, a power of two of them, shares a result, and
// each takes Config::k_unroll packets of it in a round. They merge by warp shuffles, and across
// warps through shared memory. Both kernels that fold rows do it here, and so in the same order.
#pragma once

#include "kernels/cuda/reduce/device/fold_batch.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct RowSweep {
  using Index = typename Config::Index;
  using Folds = typename Config::Folds;
  using Packet = typename Rows<Config>::Packet;
  using Start = typename Rows<Config>::Start;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_unroll = Config::k_unroll;
  // How many of a thread's values at a time lie along one axis, and so in order.
  static constexpr int k_packets_in_order = Config::k_outer_rank == 0 ? k_unroll : 1;
  static constexpr int k_run = Config::k_inner_rank == 1 ? k_packets_in_order * k_width : 1;

  const Operands<Config>& operands;
  const Rows<Config>& rows;
  int group_size;

  WEFT_DEVICE_FUNCTION int member() const { return threadIdx.x & (group_size - 1); }
  WEFT_DEVICE_FUNCTION int round() const { return group_size * k_unroll; }
  WEFT_DEVICE_FUNCTION Index end() const { return rows.parameters.packet_count; }

  // A step is the number of a thread's first packet in a round. Past the end is the last packet.
  WEFT_DEVICE_FUNCTION bool has_packet(Index step, int u) const {
    return Config::k_whole_rounds != 0 || step + (u * group_size) < end();
  }
  WEFT_DEVICE_FUNCTION Packet packet_at(Index step, int u, const Start& start) const {
    return rows.locate(has_packet(step, u) ? step + (u * group_size) : end() - 1, operands, start);
  }

  // Computes a round of Count results, and calls use(r, u, packet, results) for each packet.
  template <int Count>
  WEFT_DEVICE_FUNCTION auto compute_round(Index step, const Start* starts, const auto& use) const {
    const auto result_of = [](int number) { return Count > 1 ? number / k_unroll : 0; };
    const auto packet_of = [&](int number) {
      return packet_at(step, number % k_unroll, starts[result_of(number)]);
    };
    return compute_packets<Config, Count * k_unroll>(
        operands,
        [&]<int AtOnce>(int first, PacketReader<Config>(&readers)[AtOnce]) {
#pragma unroll
          for (int i = 0; i < AtOnce; ++i) {
            readers[i].fetch(operands, rows, packet_of(first + i));
          }
        },
        [&](int number, const PacketResults<Config>& results) {
          use(result_of(number), number % k_unroll, packet_of(number), results);
        });
  }

  // Merges a round's values of one result into its state.
  template <class Try>
  WEFT_DEVICE_FUNCTION void add_round(typename Try::State& state, const typename Try::Value* values,
                                      Index step, const Start& start) const {
    // Located once, or the compiler would do it again behind a branch for each value.
    Packet packets[k_unroll];
    bool all_present = has_packet(step, k_unroll - 1);
#pragma unroll
    for (int u = 0; u < k_unroll; ++u) {
      packets[u] = packet_at(step, u, start);
      all_present = all_present && rows.holds(packets[u].first, k_width);
    }
    const auto position_of = [&](int first, unsigned i) {
      const Packet& packet = packets[first / k_width];
      const int ahead = (first % k_width) + (i % k_width) + (i / k_width * group_size * k_width);
      return rows.inner.at(rows.nearest(packet.first + ahead), packet.row).of[k_position<Config>];
    };
    const auto is_present = [&](int i) {
      return has_packet(step, i / k_width) &&
             rows.holds(packets[i / k_width].first + (i % k_width));
    };
    state = Try::Form::merge(state, lift_loaded<Try, k_unroll * k_width, k_run>(
                                        values, position_of, all_present, is_present));
  }

  // The thread's states of Count results, from every `parts`-th round.
  template <int Stage, bool IsSecond, int Count>
  WEFT_DEVICE_FUNCTION auto fold_rounds(const Start* starts, Index part, Index parts,
                                        const auto& use) const {
    typename Folds::template States<IsSecond, Count> states;
#pragma unroll 1
    for (Index step = (part * round()) + member(); step < end(); step += parts * round()) {
      auto values = compute_round<Count>(
          step, starts, [&](int r, int u, const Packet& packet, const auto& results) {
            use(r, has_packet(step, u), packet, results);
          });
      Folds::template each<Stage, IsSecond>([&]<class Try>(Try) {
#pragma unroll
        for (int r = 0; r < Count; ++r) {
          add_round<Try>(slot<Try::k_number>(states)[r],
                         slot<Try::k_number>(values) + (r * k_unroll * k_width), step, starts[r]);
        }
      });
    }
    return states;
  }

  // Right for member 0. Here and below, every thread of the block must call it.
  template <class Form, class State>
  WEFT_DEVICE_FUNCTION State merge_group(State state) const {
    constexpr int k_unrolled = Config::k_group_bits >= 0 ? 5 : 1;
#pragma unroll k_unrolled
    for (int distance = least(group_size, k_warp_size) / 2; distance > 0; distance /= 2) {
      state = Form::merge(state, shuffled(state, [&](uint32_t word) {
                            return __shfl_down_sync(~0U, word, distance);
                          }));
    }
    if (group_size > k_warp_size) {
      __shared__ State of_warps[k_block_size / k_warp_size];
      const int warp = threadIdx.x / k_warp_size;
      if (threadIdx.x % k_warp_size == 0) {
        of_warps[warp] = state;
      }
      __syncthreads();
#pragma unroll 1
      for (int i = 1; member() == 0 && i < group_size / k_warp_size; ++i) {
        state = Form::merge(state, of_warps[warp + i]);
      }
      __syncthreads();
    }
    return state;
  }

  // Member 0's value. Each Tag has its own shared memory, and so must be used once.
  template <class Tag, class T>
  WEFT_DEVICE_FUNCTION T from_first_member(T value) const {
    if (group_size <= k_warp_size) {
      return shuffled(value, [&](uint32_t word) { return __shfl_sync(~0U, word, 0, group_size); });
    }
    __shared__ scalar::Bits<T> of_groups[k_block_size / k_warp_size];
    const int first_warp = (threadIdx.x - member()) / k_warp_size;
    if (member() == 0) {
      of_groups[first_warp] = scalar::to_word(value);
    }
    __syncthreads();
    return scalar::from_word<T>(of_groups[first_warp]);
  }

  // Whether it holds for any of the threads that must merge together.
  WEFT_DEVICE_FUNCTION bool any(bool holds) const {
    return (group_size > k_warp_size ? __syncthreads_or(holds) : __any_sync(~0U, holds)) != 0;
  }

 private:
  template <class T>
  static WEFT_DEVICE_FUNCTION T shuffled(T value, const auto& shuffle) {
    uint32_t words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (uint32_t& word : words) {
      word = shuffle(word);
    }
    memcpy(&value, words, sizeof(T));
    return value;
  }
};

}  // namespace weft::impl::cuda::device
