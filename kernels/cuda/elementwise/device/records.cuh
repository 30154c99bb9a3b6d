// An elementwise task in which some operands are the fields of records, as the columns of a narrow
// matrix are. A thread takes Config::k_unroll records. A warp moves its 32 records of each array as
// one coalesced run, and deals them out through shared memory.
//
// An operand's Window says which record it is a field of. Its Reading is aligned if that record's
// array is on the boundary of wide accesses, and else shifted. Other operands go one by one.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/elementwise/device/parameters.hpp"

namespace weft::impl::cuda::device {

// A thread's record. An operand that is not a field has a record of its own, of one element.
template <int Number, int Size, int Fields, bool IsAligned>
struct HeldRecord {
  using Element = typename scalar::UnsignedOfSize<Size>::Type;
  static constexpr int k_bytes = Size * Fields;
  static constexpr int k_alignment =
      (k_bytes & -k_bytes) < k_widest_access ? k_bytes & -k_bytes : k_widest_access;
  // Such a record is one access, and needs no dealing out.
  static constexpr bool k_is_direct = IsAligned && k_alignment == k_bytes;
  static constexpr int k_unit_bytes = IsAligned ? k_widest_access : Size;
  static constexpr int k_units = k_warp_size * k_bytes / k_unit_bytes;  // of a warp's run
  static constexpr int k_own_units = (k_units + k_warp_size - 1) / k_warp_size;

  struct alignas(k_alignment) Record {
    Element fields[Fields];
  };
  template <bool IsWide, int = 0>
  struct UnitOf {
    using Type = Element;
  };
  template <int Unused>
  struct UnitOf<true, Unused> {
    using Type = uint4;
  };
  using Unit = typename UnitOf<IsAligned>::Type;

  Record record;
  Unit units[k_own_units];

  static WEFT_DEVICE_FUNCTION int lane() { return threadIdx.x % k_warp_size; }

  static WEFT_DEVICE_FUNCTION void each_unit(const auto& visit) {
#pragma unroll
    for (int i = 0; i < k_own_units; ++i) {
      if ((i + 1) * k_warp_size <= k_units || (i * k_warp_size) + lane() < k_units) {
        visit(i, (i * k_warp_size) + lane());
      }
    }
  }

  // The whole warp calls these three. `first` is the number of its first record.
  WEFT_DEVICE_FUNCTION void fetch(Address data, int64_t first) {
    const auto* run = reinterpret_cast<const Record*>(data.get()) + first;
    if constexpr (k_is_direct) {
      record = run[lane()];
    } else {
      each_unit([&](int i, int place) { units[i] = reinterpret_cast<const Unit*>(run)[place]; });
    }
  }

  WEFT_DEVICE_FUNCTION void deal_out(void* shared) {
    if constexpr (!k_is_direct) {
      each_unit([&](int i, int place) { static_cast<Unit*>(shared)[place] = units[i]; });
      __syncwarp();
      record = static_cast<const Record*>(shared)[lane()];
      __syncwarp();
    }
  }

  WEFT_DEVICE_FUNCTION void store(Address data, int64_t first, void* shared) const {
    auto* run = reinterpret_cast<Record*>(data.get()) + first;
    if constexpr (k_is_direct) {
      run[lane()] = record;
    } else {
      static_cast<Record*>(shared)[lane()] = record;
      __syncwarp();
      each_unit([&](int /*i*/, int place) {
        reinterpret_cast<Unit*>(run)[place] = static_cast<const Unit*>(shared)[place];
      });
      __syncwarp();
    }
  }
};

template <class Config, class Inputs = typename Config::Inputs,
          class Outputs = typename Config::Outputs>
struct Records;

template <class Config, class... In, class... Out>
struct Records<Config, OperandList<In...>, OperandList<Out...>> {
  using Index = typename Config::Index;
  using Word = typename Config::ElementWord;
  using Place = Offsets<Index, Config::k_operands>;
  static constexpr int k_unroll = Config::k_unroll;

  template <class Form>
  static constexpr bool k_is_field = Form::k_span > 0;
  template <class Form>
  static constexpr bool k_moves_record = k_is_field<Form> && Form::k_source == Form::k_number;
  template <class Form, int Number>
  using Holder =
      HeldRecord<Number, Form::k_size, Form::k_span + 1, Form::k_reading == Reading::aligned>;

  // Only those of sources are used.
  struct Held : Holder<In, In::k_number>..., Holder<Out, Out::k_number>... {
    template <class Form>
    WEFT_DEVICE_FUNCTION auto& of() {
      return static_cast<Holder<Form, Form::k_source>&>(*this);
    }
    template <class Form>
    WEFT_DEVICE_FUNCTION auto& element() {
      return of<Form>().record.fields[Form::k_offset];
    }
  };

  Operands<Config> operands;
  Walk<Index, Config::k_rank, Config::k_operands> walk;
  RecordsParameters parameters;

  WEFT_DEVICE_FUNCTION void run() const {
    __shared__ uint4 shared[k_block_size / k_warp_size][Config::k_run_bytes / sizeof(uint4)];
    const int warp = threadIdx.x / k_warp_size;
    const int lane = threadIdx.x % k_warp_size;
    const Index first = ((static_cast<Index>(blockIdx.x) * (k_block_size / k_warp_size)) + warp) *
                        k_unroll * k_warp_size;
    // The last record's memory may end with the last field that is used.
    if (first + (k_unroll * k_warp_size) >= static_cast<Index>(parameters.count)) {
#pragma unroll 1
      for (Index number = first + lane;
           number < least<Index>(first + (k_unroll * k_warp_size), parameters.count);
           number += k_warp_size) {
        run_alone(walk.at(number));
      }
      return;
    }

    Held held[k_unroll];
#pragma unroll
    for (int u = 0; u < k_unroll; ++u) {
      const Index top = first + (u * k_warp_size);
      (fetch<In>(held[u], top, walk.at(top + lane)), ...);
    }
#pragma unroll
    for (int u = 0; u < k_unroll; ++u) {
      const Index top = first + (u * k_warp_size);
      ((k_moves_record<In> ? held[u].template of<In>().deal_out(shared[warp]) : void()), ...);
      const Items<Word, sizeof...(In)> inputs{held[u].template element<In>()...};
      Word results[sizeof...(Out)];
      Config::compute(inputs, operands.uniforms, results);
      ((held[u].template element<Out>() = results[Out::k_number - Config::k_first_output]), ...);
      (store<Out>(held[u], top, walk.at(top + lane), shared[warp]), ...);
    }
  }

  template <class Form>
  WEFT_DEVICE_FUNCTION Word load(const Place& place) const {
    const Index offset = place.of[Form::k_number];
    if constexpr (Form::k_reading == Reading::position) {
      return static_cast<int64_t>(offset);
    } else {
      return load_element<Form::k_size>(operands.data[Form::k_number],
                                        Form::k_reading == Reading::repeated ? 0 : offset);
    }
  }

  template <class Form>
  WEFT_DEVICE_FUNCTION void fetch(Held& held, Index top, const Place& place) const {
    if constexpr (k_moves_record<Form>) {
      held.template of<Form>().fetch(operands.data[Form::k_number], top);
    } else if constexpr (!k_is_field<Form>) {
      held.template element<Form>() = load<Form>(place);
    }
  }

  template <class Form>
  WEFT_DEVICE_FUNCTION void store(Held& held, Index top, const Place& place, void* shared) const {
    if constexpr (k_moves_record<Form>) {
      held.template of<Form>().store(operands.data[Form::k_number], top, shared);
    } else if constexpr (!k_is_field<Form>) {
      store_element(operands.data[Form::k_number], place.of[Form::k_number],
                    held.template element<Form>());
    }
  }

  // For the last few records.
  WEFT_DEVICE_FUNCTION void run_alone(const Place& place) const {
    const Items<Word, sizeof...(In)> inputs{load<In>(place)...};
    Word results[sizeof...(Out)];
    Config::compute(inputs, operands.uniforms, results);
    (store_element(operands.data[Out::k_number], place.of[Out::k_number],
                   static_cast<typename scalar::UnsignedOfSize<Out::k_size>::Type>(
                       results[Out::k_number - Config::k_first_output])),
     ...);
  }
};

}  // namespace weft::impl::cuda::device
