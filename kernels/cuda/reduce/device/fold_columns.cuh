// A reduction in which neighbours in memory belong to neighbouring results. A group of threads owns
// one packet of results, and its members take turns, Config::k_unroll rows at a time.
#pragma once

#include "kernels/cuda/elementwise/device/packets.cuh"
#include "kernels/cuda/reduce/device/fold_batch.cuh"
#include "kernels/cuda/reduce/device/fold_results.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct FoldColumns {
  using Index = typename Config::Index;
  using Fold = FoldOf<Config>;
  using Value = typename Config::Value;
  using Packet = typename Rows<Config>::Packet;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_last = Config::k_inputs;  // the output, or among reduced axes the position
  // How many of a thread's rows at a time lie along one axis, and so in order.
  static constexpr int k_run = Config::k_reduced_rank == 1 ? k_unroll : 1;

  Operands<Config> operands;
  Rows<Config> kept;
  Walk<Index, Config::k_reduced_rank, Config::k_operands> reduced;
  FoldColumnsParameters parameters;
  FoldResults<Config> results;

  WEFT_DEVICE_FUNCTION void merge_parts() const { results.merge_parts(operands.data[k_last]); }

  WEFT_DEVICE_FUNCTION void run() const {
    const bool is_done = fold_block<FirstFoldOf<Config>>();
    if constexpr (Config::k_tries_plain) {
      if (!is_done) {
        fold_block<Fold>();
      }
    }
  }

  // Returns false, having written nothing, if Form is the plain one and left the range.
  template <class Form>
  WEFT_DEVICE_FUNCTION bool fold_block() const {
    using State = typename Form::State;
    const ThreadGroups block{parameters.groups};
    const auto [member, group] = divide(threadIdx.x, block.count);
    const int group_size = block.size();
    const auto [part, across] = divide<Index>(blockIdx.x, results.parameters.blocks_per_part);
    const Index number = (across * static_cast<Index>(block.count.of_int.value)) + group;
    const bool is_active = member < group_size && number < kept.parameters.packet_count;
    Packet packet = kept.locate(number, operands);
    packet.row.of[k_last] = 0;

    State states[k_width];
#pragma unroll
    for (State& state : states) {
      state = Form::identity();
    }
    const int round = group_size * k_unroll;
    const Index end = is_active ? static_cast<Index>(results.parameters.totals.count) : 0;
#pragma unroll 1
    for (Index step = (part * round) + member; step < end;
         step += static_cast<Index>(results.parameters.parts) * round) {
      fold_step<Form>(step, end, group_size, packet, states);
    }

    block.merge_group<Form, k_width>(states, member);
    const bool has_results = is_active && member == 0;
    if constexpr (!scalar::is_same<Form, Fold>) {
      const bool left_range = has_results && !all_stayed_in_range<Fold, k_width>(states);
      if (group_size > 1 ? __syncthreads_or(left_range) != 0 : left_range) {
        return false;
      }
    }
    if (has_results) {
      const Index row_start = divide<Index>(number, kept.parameters.packets_per_row).whole *
                              static_cast<Index>(kept.parameters.length);
      if constexpr (k_width > 1 && Config::k_inner_rank == 1) {
        if (kept.holds(packet.first, k_width) &&
            results.template write_together<Form, k_width>(operands.data[k_last],
                                                           row_start + packet.first, states)) {
          return true;
        }
      }
#pragma unroll
      for (int i = 0; i < k_width; ++i) {
        if (kept.holds(packet.first + i)) {
          results.template emit<Form>(operands.data[k_last], row_start + packet.first + i, part,
                                      states[i]);
        }
      }
    }
    return true;
  }

  template <bool Inside>
  WEFT_DEVICE_FUNCTION void fetch_rows(Index step, Index end, int group_size, const Packet& packet,
                                       PacketReader<Config>* readers) const {
#pragma unroll
    for (int u = 0; u < k_unroll; ++u) {
      const Packet moved{reduced.at(least(step + (u * group_size), end - 1), packet.row),
                         packet.first};
      readers[u].template fetch_known<Inside>(operands, kept, moved);
    }
  }

  template <class Form>
  WEFT_DEVICE_FUNCTION void fold_step(Index step, Index end, int group_size, const Packet& packet,
                                      typename Form::State* states) const {
    PacketReader<Config> readers[k_unroll];
    // One branch for all rows, so that their loads are issued together.
    if (PacketReader<Config>::is_inside(kept, packet.first)) {
      fetch_rows<true>(step, end, group_size, packet, readers);
    } else {
      fetch_rows<false>(step, end, group_size, packet, readers);
    }
    Value values[k_unroll][k_width];
#pragma unroll
    for (int u = 0; u < k_unroll; ++u) {
      readers[u].evaluate(operands, values[u]);
    }
    const auto position_of = [&](int first, int u) {
      return reduced.at(least(step + ((first + u) * group_size), end - 1)).of[k_last];
    };
    const auto is_present = [&](int u) { return step + (u * group_size) < end; };
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      Value column[k_unroll];
#pragma unroll
      for (int u = 0; u < k_unroll; ++u) {
        column[u] = values[u][i];
      }
      states[i] =
          Form::merge(states[i], lift_loaded<Config, Form, k_unroll, k_run>(
                                     column, position_of, is_present(k_unroll - 1), is_present));
    }
  }
};

}  // namespace weft::impl::cuda::device
