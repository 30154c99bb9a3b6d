// A reduction in which neighbours in memory belong to neighbouring results. A group of threads owns
// one packet of results, and its members take turns, Config::k_unroll rows at a time. They store
// any other outputs as they go.
#pragma once

#include "kernels/cuda/reduce/device/fold_results.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct FoldColumns {
  using Index = typename Config::Index;
  using Folds = typename Config::Folds;
  using Packet = typename Rows<Config>::Packet;
  using Reader = PacketReader<Config>;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_unroll = Config::k_unroll;
  // How many of a thread's rows at a time lie along one axis, and so in order.
  static constexpr int k_run = Config::k_reduced_rank == 1 ? k_unroll : 1;

  // A bit for each result of the packet.
  struct Columns {
    uint32_t of[Folds::k_count];
  };

  Operands<Config> operands;
  Rows<Config> kept;
  Walk<Index, Config::k_reduced_rank, Config::k_operands> reduced;
  FoldColumnsParameters parameters;
  FoldResults<Config> results;

  WEFT_DEVICE_FUNCTION void merge_parts() const { results.merge_parts(operands); }

  WEFT_DEVICE_FUNCTION void run() const {
    Columns left_range{};
    fold_block<false>(left_range);
    if constexpr (Folds::template k_tries_plain<0>) {
      uint32_t any = 0;
#pragma unroll
      for (const uint32_t bits : left_range.of) {
        any |= bits;
      }
      if (ThreadGroups{parameters.groups}.size() > 1 ? __syncthreads_or(any) != 0 : any != 0) {
        fold_block<true>(left_range);
      }
    }
  }

  // The first try emits every result, and notes those that left the range. The second emits those.
  template <bool IsSecond>
  WEFT_DEVICE_FUNCTION void fold_block(Columns& left_range) const {
    const ThreadGroups block{parameters.groups};
    const auto [member, group] = divide(threadIdx.x, block.count);
    const int group_size = block.size();
    const auto [part, across] = divide<Index>(blockIdx.x, results.parameters.blocks_per_part);
    const Index number = (across * static_cast<Index>(block.count.of_int.value)) + group;
    const bool is_active = member < group_size && number < kept.parameters.packet_count;
    const Packet packet = kept.locate(number, operands);

    typename Folds::template States<IsSecond, k_width> states;
    const int round = group_size * k_unroll;
    const Index end = is_active ? static_cast<Index>(results.parameters.length) : 0;
#pragma unroll 1
    for (Index step = (part * round) + member; step < end;
         step += static_cast<Index>(results.parameters.parts) * round) {
      fold_step<IsSecond>(step, end, group_size, packet, states);
    }

    Folds::template each<0, IsSecond>([&, member = member, part = part]<class Try>(Try) {
      auto& own = slot<Try::k_number>(states);
      block.merge_group<Config, typename Try::Form>(own, member);
      if (is_active && member == 0) {
        emit<Try, IsSecond>(number, packet, part, own, left_range.of[Try::k_number]);
      }
    });
  }

  template <class Try, bool IsSecond>
  WEFT_DEVICE_FUNCTION void emit(Index number, const Packet& packet, Index part,
                                 const typename Try::State* states, uint32_t& left_range) const {
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      left_range |= Try::left_range(states[i]) ? 1U << i : 0;
    }
    const Index first = (divide<Index>(number, kept.parameters.packets_per_row).whole *
                         static_cast<Index>(kept.parameters.length)) +
                        packet.first;
    if constexpr (!IsSecond && k_width > 1 && Config::k_inner_rank == 1) {
      if (kept.holds(packet.first, k_width) &&
          results.template write_together<Try, k_width>(operands, first, states)) {
        return;
      }
    }
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      if (kept.holds(packet.first + i) && (!IsSecond || ((left_range >> i) & 1U) != 0)) {
        results.template emit<Try>(operands, first + i, part, states[i]);
      }
    }
  }

  // Inputs that are known to stay put are loaded once, outside the loop.
  WEFT_DEVICE_FUNCTION Packet moved(const Packet& packet, Index row) const {
    Packet result{reduced.at(row, packet.row), packet.first};
    Config::Inputs::each([&]<class In>(In) {
      if constexpr (InputSet<Config::k_steady_inputs, true>::has(In::k_number)) {
        result.row.of[In::k_number] = packet.row.of[In::k_number];
      }
    });
    return result;
  }

  template <bool IsSecond>
  WEFT_DEVICE_FUNCTION void fold_step(Index step, Index end, int group_size, const Packet& packet,
                                      auto& states) const {
    const auto row_at = [&](int u) { return least(step + (u * group_size), end - 1); };
    const auto is_present = [&](int u) { return step + (u * group_size) < end; };
    const auto fetch = [&]<int AtOnce>(int first, Reader(&readers)[AtOnce]) {
      // One branch for all rows, so that their loads are issued together.
      if (Reader::is_inside(kept, packet.first)) {
#pragma unroll
        for (int u = 0; u < AtOnce; ++u) {
          readers[u].template fetch_known<true>(operands, kept, moved(packet, row_at(first + u)));
        }
      } else {
#pragma unroll
        for (int u = 0; u < AtOnce; ++u) {
          readers[u].template fetch_known<false>(operands, kept, moved(packet, row_at(first + u)));
        }
      }
    };
    auto values = compute_packets<Config, k_unroll>(
        operands, fetch, [&](int u, const PacketResults<Config>& computed) {
          if (!IsSecond && is_present(u)) {
            kept.store(operands, moved(packet, row_at(u)), computed);
          }
        });

    const auto position_of = [&](int first, int u) {
      return reduced.at(row_at(first + u)).of[k_position<Config>];
    };
    Folds::template each<0, IsSecond>([&]<class Try>(Try) {
#pragma unroll
      for (int i = 0; i < k_width; ++i) {
        typename Try::Value column[k_unroll];
#pragma unroll
        for (int u = 0; u < k_unroll; ++u) {
          column[u] = slot<Try::k_number>(values)[(u * k_width) + i];
        }
        auto& state = slot<Try::k_number>(states)[i];
        state =
            Try::Form::merge(state, lift_loaded<Try, k_unroll, k_run>(
                                        column, position_of, is_present(k_unroll - 1), is_present));
      }
    });
  }
};

}  // namespace weft::impl::cuda::device
