// Batches of small matrices, by the code of kernels/scalar/small_matrices.hpp.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/walk.cuh"
#include "kernels/scalar/small_matrices.hpp"

namespace weft::impl::cuda::device {

// Neighbouring lanes of a warp.
template <int Size>
struct LaneTeam {
  static constexpr bool k_in_registers = false;

  template <class Body>
  WEFT_DEVICE_FUNCTION void each_own(int first, int last, const Body& body) const {
#pragma unroll 1
    for (int i = first + static_cast<int>(threadIdx.x % Size); i < last; i += Size) {
      body(i);
    }
  }

  template <class Body>
  WEFT_DEVICE_FUNCTION void each_element(int rows, int columns, const Body& body) const {
    each_own(0, rows * columns, [&](int place) { body(place / columns, place % columns); });
  }

  WEFT_DEVICE_FUNCTION void sync() const {
    constexpr unsigned k_first_team = 0xffffffffU >> (k_warp_size - Size);
    __syncwarp(k_first_team << (threadIdx.x % k_warp_size / Size * Size));
  }
};

// The sizes are parameters, so one kernel serves many.
template <class Config>
struct MatricesInTeams : scalar::MatrixBatch {
  using T = typename Config::Element;

  WEFT_DEVICE_FUNCTION void run() const {
    const int team = static_cast<int>(threadIdx.x / Config::k_team);
    const int64_t item = (int64_t{blockIdx.x} * (Config::k_block_size / Config::k_team)) + team;
    if (item < count * pieces) {
      scalar::run_member<scalar::MatrixOp(Config::k_op)>(
          LaneTeam<Config::k_team>(), *this, item,
          dynamic_shared<T>().get() + (team * static_cast<int>(room_needed())));
    }
  }
};

// A slot as a number that the plan has packed, and its place among a member's elements.
template <int Number, int Code, int Start>
struct SlotForm {
  enum Layout { absent, dense, strided };

  static constexpr int k_number = Number;
  static constexpr int k_rows = Code >> 12;
  static constexpr int k_columns = (Code >> 4) & 0xff;
  static constexpr int k_source = (Code >> 2) & 3;
  static constexpr int k_target = Code & 3;
  static constexpr int k_size = k_rows * k_columns;
  static constexpr int k_start = Start;
  static constexpr int k_end = Start + k_size;
};

// A thread for each member. The block moves all its members together, so that accesses are
// coalesced, and transposes them in shared memory.
template <class Config>
struct MatricesInRegisters : scalar::MatrixBatch {
  using T = typename Config::Element;
  using Word = scalar::Bits<T>;
  using First = SlotForm<0, Config::k_slot_0, 0>;
  using Second = SlotForm<1, Config::k_slot_1, First::k_end>;
  using Third = SlotForm<2, Config::k_slot_2, Second::k_end>;
  using Fourth = SlotForm<3, Config::k_slot_3, Third::k_end>;
  using Fifth = SlotForm<4, Config::k_slot_4, Fourth::k_end>;

  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_pitch = Fifth::k_end | 1;

  template <class Visit>
  static WEFT_DEVICE_FUNCTION void each_slot(const Visit& visit) {
    visit(First());
    visit(Second());
    visit(Third());
    visit(Fourth());
    visit(Fifth());
  }

  // Calls move(staged, stored) for the thread's share of one side of a slot.
  template <class Form, int Layout, class Move>
  WEFT_DEVICE_FUNCTION void transfer(Word* tile, const scalar::StridedMatrices& stored,
                                     const Move& move) const {
    if constexpr (Layout != Form::absent && Form::k_size > 0) {
      const int64_t first = int64_t{blockIdx.x} * k_threads;
      const auto places =
          static_cast<unsigned>(least<int64_t>(count - first, k_threads)) * Form::k_size;
      Word* const words =
          GlobalPtr<Word>(static_cast<Word*>(stored.data)).get() + (first * stored.step);
#pragma unroll
      for (int round = 0; round < Form::k_size; ++round) {
        const unsigned place = (round * k_threads) + threadIdx.x;
        const unsigned member = place / Form::k_size;
        const unsigned within = place % Form::k_size;
        const int64_t offset = Layout == Form::dense
                                   ? place
                                   : (member * stored.step) +
                                         (within / Form::k_columns * stored.down) +
                                         (within % Form::k_columns * stored.across);
        if (place < places) {
          move(tile[(member * k_pitch) + Form::k_start + within], words[offset]);
        }
      }
    }
  }

  // In the tile, which still holds the member as it was loaded. The sizes are arguments, so that
  // this rare code is not unrolled.
  static __device__ __noinline__ scalar::Outcome run_carefully(Word* staged, int side,
                                                               int second_rows, int second_columns,
                                                               scalar::Outcome plain) {
    const auto view = [&]<class Form>(Form, int rows, int columns) {
      return scalar::MatrixView<T>{reinterpret_cast<T*>(staged + Form::k_start), rows, columns,
                                   Form::k_columns, 1};
    };
    const scalar::MatrixView<T> views[]{view(First(), side, side),
                                        view(Second(), second_rows, second_columns),
                                        view(Third(), Third::k_rows, side)};
    return scalar::run_matrix_op_carefully<scalar::MatrixOp(Config::k_op)>(LaneTeam<1>(), views,
                                                                           plain);
  }

  WEFT_DEVICE_FUNCTION void run_own(Word* staged, int64_t member) const {
    T own[Fifth::k_end];
    scalar::MatrixView<T> views[scalar::k_most_slots];
    each_slot([&]<class Form>(Form) {
      views[Form::k_number] = {own + Form::k_start, Form::k_rows, Form::k_columns, Form::k_columns,
                               1};
      scalar::each(Form::k_start, Form::k_end, [&](int i) {
        own[i] = Form::k_source != Form::absent ? scalar::bit_cast<T>(staged[i]) : T{};
      });
    });
    scalar::Outcome outcome =
        scalar::run_matrix_op<scalar::MatrixOp(Config::k_op)>(scalar::Solo<true>(), views);
    if (scalar::needs_care(outcome)) [[unlikely]] {
      outcome =
          run_carefully(staged, static_cast<int>(slots[0].rows), static_cast<int>(slots[1].rows),
                        static_cast<int>(slots[1].columns), outcome);
    } else {
      each_slot([&]<class Form>(Form) {
        if constexpr (Form::k_target != Form::absent) {
          scalar::each(Form::k_start, Form::k_end,
                       [&](int i) { staged[i] = scalar::bit_cast<Word>(own[i]); });
        }
      });
    }
    if (faults != nullptr) {
      faults[member] = outcome == scalar::Outcome::at_fault ? 1 : 0;
    }
  }

  WEFT_DEVICE_FUNCTION void run() const {
    __shared__ Word tile[k_threads * k_pitch];
    each_slot([&]<class Form>(Form) {
      transfer<Form, Form::k_source>(tile, slots[Form::k_number].source,
                                     [](Word& staged, const Word& stored) { staged = stored; });
    });
    __syncthreads();
    if (const int64_t member = (int64_t{blockIdx.x} * k_threads) + threadIdx.x; member < count) {
      run_own(tile + (threadIdx.x * k_pitch), member);
    }
    __syncthreads();
    each_slot([&]<class Form>(Form) {
      transfer<Form, Form::k_target>(tile, slots[Form::k_number].target,
                                     [](const Word& staged, Word& stored) { stored = staged; });
    });
  }
};

}  // namespace weft::impl::cuda::device
