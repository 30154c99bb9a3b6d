// The end of a reduction: merging the states of threads and of blocks, and writing the results.
// Every merge happens in a fixed order, so each run gives the same bits.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/reduce/device/fold_batch.cuh"
#include "kernels/cuda/reduce/device/parameters.hpp"
#include "kernels/cuda/reduce/tuning.hpp"

namespace weft::impl::cuda::device {

// A block's threads in interleaved groups: thread t is member t / count of group t % count.
struct ThreadGroups {
  const NarrowDivisor& count;

  WEFT_DEVICE_FUNCTION int size() const { return divide(k_block_size, count).whole; }

  // One array serves all folds.
  template <int Bytes>
  static WEFT_DEVICE_FUNCTION void* shared_memory() {
    __shared__ uint4 chunks[Bytes / sizeof(uint4)];
    return chunks;
  }

  // Leaves each group's merged states with its member 0. Every thread of the block must call it.
  template <class Config, class Fold, int Count>
  WEFT_DEVICE_FUNCTION void merge_group(typename Fold::State (&states)[Count], int member) const {
    auto* shared = static_cast<typename Fold::State(*)[k_block_size]>(
        shared_memory<Config::Folds::k_largest_state * Count * k_block_size>());
    if (Config::Folds::k_count > 1 && size() > 1) {
      __syncthreads();  // the last fold may still be reading
    }
    for (int alive = size(); alive > 1;) {
      const int half = (alive + 1) / 2;
      if (member >= half && member < alive) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          shared[i][threadIdx.x] = states[i];
        }
      }
      __syncthreads();
      if (member + half < alive) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          states[i] = Fold::merge(
              states[i], shared[i][threadIdx.x + (half * static_cast<int>(count.of_int.value))]);
        }
      }
      alive = half;
    }
  }
};

// The values behind each result are dealt out, a round at a time, to parts that different blocks
// fold. Blocks that run together then read neighbouring memory, which is faster than one range for
// each. With more than one part, the states go to `partials` and a second pass merges them.
template <class Config>
struct FoldResults {
  using Index = typename Config::Index;
  using Folds = typename Config::Folds;

  Walk<Index, Config::k_kept_rank, Config::k_operands> kept;
  FoldResultsParameters parameters;

  template <class Try>
  WEFT_DEVICE_FUNCTION auto& partial(int64_t part, Index result) const {
    return slot<Try::k_number>(
        parameters.partials
            .template as<typename Folds::Partial>()[(part * parameters.count) + result]);
  }

  template <class Try>
  WEFT_DEVICE_FUNCTION void write(const Operands<Config>& operands, Index result,
                                  typename Try::State state) const {
    store_element(operands.data[Try::k_operand], kept.at(result).of[Try::k_operand],
                  Try::finish(state, parameters.length, operands.uniforms));
  }

  template <class Try>
  WEFT_DEVICE_FUNCTION void emit(const Operands<Config>& operands, Index result, Index part,
                                 typename Try::State state) const {
    if (parameters.parts == 1) {
      write<Try>(operands, result, state);
    } else if constexpr (Try::k_is_plain) {
      partial<Try>(part, result) = Try::Fold::widen(state);
    } else {
      partial<Try>(part, result) = state;
    }
  }

  // Writes the final results from `first` on, which lie along one axis, with wide stores. Returns
  // false, having done nothing, if it cannot.
  template <class Try, int Count>
  WEFT_DEVICE_FUNCTION bool write_together(const Operands<Config>& operands, Index first,
                                           const typename Try::State* states) const {
    using Output = typename Try::Output;
    constexpr int k_bytes = Count * sizeof(Output);
    struct alignas(k_bytes < k_widest_access ? k_bytes : k_widest_access) Packet {
      scalar::Bits<Output> items[Count];
    };
    const Address address =
        operands.data[Try::k_operand] +
        (static_cast<int64_t>(kept.at(first).of[Try::k_operand]) * sizeof(Output));
    if (parameters.parts > 1 || kept.axes[Config::k_kept_rank - 1].strides[Try::k_operand] != 1 ||
        reinterpret_cast<uint64_t>(address.get()) % alignof(Packet) != 0) {
      return false;
    }
    Packet packet;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      packet.items[i] =
          scalar::to_word(Try::finish(states[i], parameters.length, operands.uniforms));
    }
    *reinterpret_cast<Packet*>(address.get()) = packet;
    return true;
  }

  WEFT_DEVICE_FUNCTION void merge_parts(const Operands<Config>& operands) const {
    Folds::each_in_full([&]<class Try>(Try) { merge_parts_of<Try>(operands); });
  }

  template <class Try>
  WEFT_DEVICE_FUNCTION void merge_parts_of(const Operands<Config>& operands) const {
    using Fold = typename Try::Form;
    using State = typename Try::State;
    constexpr int k_at_once = sizeof(State) <= reduce_tuning::k_small_state_bytes
                                  ? reduce_tuning::k_small_states_at_once
                                  : reduce_tuning::k_large_states_at_once;
    const ThreadGroups merging{parameters.merging_groups};
    const auto [member, group] = divide(threadIdx.x, merging.count);
    const int group_size = merging.size();
    const Index result =
        (static_cast<Index>(blockIdx.x) * static_cast<Index>(merging.count.of_int.value)) + group;
    State state[] = {Fold::identity()};
    for (int64_t first = member;
         result < parameters.count && member < group_size && first < parameters.parts;
         first += k_at_once * group_size) {
      State batch[k_at_once];
#pragma unroll
      for (int i = 0; i < k_at_once; ++i) {
        const int64_t part = first + (i * group_size);
        batch[i] = part < parameters.parts ? partial<Try>(part, result) : Fold::identity();
      }
#pragma unroll
      for (int i = 1; i < k_at_once; ++i) {
        batch[0] = Fold::merge(batch[0], batch[i]);
      }
      state[0] = Fold::merge(state[0], batch[0]);
    }
    merging.merge_group<Config, Fold>(state, member);
    if (member == 0 && result < parameters.count) {
      write<Try>(operands, result, state[0]);
    }
  }
};

}  // namespace weft::impl::cuda::device
