// Any text either parses as a formula or is refused, and what parses can be evaluated.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>
#include <weft/weft.hpp>

#include "tests/fuzz/findings.hpp"

namespace weft::fuzz {
namespace {

/** The values at which arithmetic on T goes wrong, if it does anywhere. */
template <class T>
Array edge_values() {
  using Limits = std::numeric_limits<T>;
  return from_host(cpu(), std::vector<T>{0, 1, static_cast<T>(-1), 64, Limits::lowest(),
                                         Limits::max(), Limits::infinity(), Limits::quiet_NaN()});
}

struct Inputs {
  std::vector<const char*> names;
  std::vector<Array> arrays;

  void add(const char* name, const Array& array) {
    names.push_back(name);
    arrays.push_back(array);
  }
};

/** The fuzzer chooses dtypes and layouts by choosing names. Some are columns, so that each edge
 *  value meets every other. */
Inputs make_inputs() {
  Inputs inputs;
  inputs.add("b", edge_values<std::uint8_t>().cast<bool>());
  inputs.add("c", edge_values<std::int8_t>());
  inputs.add("i", edge_values<std::int32_t>());
  inputs.add("j", edge_values<std::int32_t>().expand_dims(1));
  inputs.add("l", edge_values<std::int64_t>());
  inputs.add("m", edge_values<std::int64_t>().expand_dims(1));
  inputs.add("u", edge_values<std::uint64_t>()[Slice::every(-1)]);
  inputs.add("h", edge_values<float>().cast(DType::float16));
  inputs.add("x", edge_values<float>());
  inputs.add("y", edge_values<double>().expand_dims(1));
  inputs.add("k", weak_scalar(3));
  inputs.add("s", scalar(2.5F));
  return inputs;
}

void try_formula(const std::string& text) {
  static const Inputs inputs = make_inputs();
  Expr formula;
  Array result;
  try {
    formula = Expr(text, inputs.names);
    require(formula.text() == text, "a formula keeps its text");
    result = formula.eval(inputs.arrays);
  } catch (const Error& error) {
    require_refusal(error, {ErrorCode::invalid_argument});
    return;
  }
  if (!result.is_scalar()) {
    const Array again = empty_like(result);
    formula.eval_into(inputs.arrays, again);
    require(contents(again) == contents(result), "Eval and EvalInto give the same bits");
  }
}

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // The C interface ends the text at a zero byte.
  weft::fuzz::try_formula({data, std::find(data, data + size, 0)});
  return 0;
}
