// Whole programs, each a function that returns its results, with one call for an operator.
// weftbench/programs has the same ones for the peers, and gives the inputs.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>
#include <weft/functions.hpp>
#include <weft/operators.hpp>
#include <weft/reduce.hpp>

namespace weft::bench {

using Results = std::vector<Array>;
using Program = std::function<Results(std::span<const Array> inputs)>;
using Programs = std::map<std::string, Program>;

inline const ReduceOptions k_keep_dims = ReduceOptions().keep_dims();

template <class... Inputs>
Program as_program(Results (*function)(Inputs...)) {
  return [function](std::span<const Array> inputs) {
    if (inputs.size() != sizeof...(Inputs)) {
      throw std::runtime_error("the program takes " + std::to_string(sizeof...(Inputs)) +
                               " inputs");
    }
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return function(inputs[Index]...);
    }(std::index_sequence_for<Inputs...>());
  };
}

Programs programs_with_targets();
Programs other_programs();

}  // namespace weft::bench
