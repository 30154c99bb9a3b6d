// What a scan keeps of an element in shared memory, on the way in and on the way out. Each kind of
// scan has:
//
//   Fold, Cell
//   read(place)               an element's cell
//   start_line(cell, place)   changes it if it is the first of a line
//   state_of(cell, is_head)
//   cell_of(state)            a result's cell
//   output_of(cell)
#pragma once

#include "kernels/cuda/device/scan_folds.cuh"

namespace weft::impl::device {

// A cell is the bits of the one input and then of the result as Config::Kept, so that a wide
// state need not make tiles short.
template <class Config>
struct FoldedElements {
  using Fold = QuickFold<typename Config::Fold>;
  using State = typename Fold::State;
  using Cell = typename scalar::UnsignedOfSize<Config::k_cell_size>::Type;
  using Kept = typename Config::Kept;
  using Place = Offsets<typename Config::Index, Config::k_inputs + 1>;

  const Operands<Config>& operands;

  WEFT_DEVICE_FUNCTION FoldedElements(const Operands<Config>& all, Place /*column*/)
      : operands(all) {}

  WEFT_DEVICE_FUNCTION Cell read(Place place) const {
    Cell cell;
    Config::Inputs::each(
        [&]<class In>(In) { cell = load_element<In::k_size>(operands.data[0], place.of[0]); });
    return cell;
  }

  WEFT_DEVICE_FUNCTION void start_line(Cell& /*cell*/, Place /*place*/) const {}

  WEFT_DEVICE_FUNCTION State state_of(uint64_t cell, bool /*is_head*/) const {
    return Fold::lift(Config::apply(&cell, operands.uniforms), 0);
  }

  static WEFT_DEVICE_FUNCTION Cell cell_of(State state) {
    return to_word(scalar::cast<Kept>(state));
  }

  static WEFT_DEVICE_FUNCTION auto output_of(Cell cell) {
    return scalar::cast<typename Config::Output>(scalar::from_word<Kept>(cell));
  }
};

// A cell is a factor and a term; or the term alone, if each column has one factor.
template <class Config>
struct LinearElements {
  using Value = typename Config::Value;
  using Fold = scalar::Linear<Value>;
  using State = typename Fold::State;
  using Place = Offsets<typename Config::Index, Config::k_inputs + 1>;
  static constexpr bool k_has_one_factor = Config::k_has_one_factor != 0;
  static constexpr int k_term = k_has_one_factor ? 0 : 1;

  struct Cell {
    Value parts[k_term + 1];
  };

  const Operands<Config>& operands;
  Value one_factor;

  WEFT_DEVICE_FUNCTION LinearElements(const Operands<Config>& all, Place column)
      : operands(all), one_factor(k_has_one_factor ? evaluate(column, Wanted::factor) : Value()) {}

  WEFT_DEVICE_FUNCTION Cell read(Place place) const {
    if constexpr (k_has_one_factor) {
      return {evaluate(place, Wanted::term)};
    } else {
      return {evaluate(place, Wanted::factor), evaluate(place, Wanted::term)};
    }
  }

  // Its term becomes its result.
  WEFT_DEVICE_FUNCTION void start_line(Cell& cell, Place place) const {
    if constexpr (Config::k_has_initial != 0) {
      cell.parts[k_term] = Fold::apply(state_of(cell, false), evaluate(place, Wanted::initial));
    }
  }

  WEFT_DEVICE_FUNCTION State state_of(Cell cell, bool is_head) const {
    const State step =
        Fold::step(k_has_one_factor ? one_factor : cell.parts[0], cell.parts[k_term]);
    return is_head ? State{0, cell.parts[k_term]} : step;
  }

  static WEFT_DEVICE_FUNCTION Cell cell_of(State state) { return {state.term}; }

  static WEFT_DEVICE_FUNCTION auto output_of(Cell cell) {
    return scalar::cast<typename Config::Output>(cell.parts[0]);
  }

 private:
  enum class Wanted { term, factor, initial };

  // The program takes two more inputs, which choose the value that it gives.
  WEFT_DEVICE_FUNCTION Value evaluate(Place place, Wanted wanted) const {
    uint64_t inputs[Config::k_inputs + 2];
    Config::Inputs::each([&]<class In>(In) {
      inputs[In::k_number] =
          load_element<In::k_size>(operands.data[In::k_number], place.of[In::k_number]);
    });
    inputs[Config::k_inputs] = wanted == Wanted::factor;
    inputs[Config::k_inputs + 1] = wanted == Wanted::initial;
    return Config::apply(inputs, operands.uniforms);
  }
};

}  // namespace weft::impl::device
