/** @file
 *  Formulas given as text, which run as one pass with no temporaries.
 */
#pragma once

#include <weft/expr.h>

#include <cstdint>
#include <iterator>
#include <string>
#include <type_traits>
#include <vector>
#include <weft/array.hpp>
#include <weft/handle.hpp>
#include <weft/operands.hpp>
#include <weft/reduce.hpp>

namespace weft {

/** A parsed formula. Make it once and call it often; WeftExpr_Create() has the syntax and limits.
 *  @code
 *  const weft::Expr blend("t*a + (1 - t)*b", {"a", "b", "t"});
 *  auto mixed = blend(x, y, 0.25);
 *  @endcode */
class Expr : public Handle<Expr, WeftExpr, WeftExpr_Retain, WeftExpr_Release> {
 public:
  /** An empty handle. */
  Expr() noexcept = default;

  /** Parses a formula whose inputs have the given names. */
  Expr(const std::string& formula, const std::vector<const char*>& names)
      : Expr(from_call(WeftExpr_Create, detail::c_string(formula, "a formula"), names.data(),
                       detail::narrow<std::int32_t>(names.size()))) {}

  /** As above, for names in a container of `std::string`. */
  template <class Range, detail::Require<std::is_same_v<detail::ItemOf<Range>, std::string>> = 0>
  Expr(const std::string& formula, const Range& names) : Expr(formula, c_strings(names)) {}

  /** The text that the formula was made from. */
  [[nodiscard]] std::string text() const { return detail::or_empty(WeftExpr_GetText(get())); }

  /** The number of inputs. */
  [[nodiscard]] std::int32_t input_count() const noexcept { return WeftExpr_GetInputCount(get()); }

  /** The name of an input; empty if there is none at `index`. */
  [[nodiscard]] std::string input_name(std::int32_t index) const {
    return detail::or_empty(WeftExpr_GetInputName(get(), index));
  }

  /** Evaluates the formula on arrays and numbers, given in the order of the names. */
  template <class... Inputs>
  [[nodiscard]] Array operator()(const Inputs&... inputs) const {
    return eval({Operand(inputs)...});
  }

  /** Evaluates the formula on a list of inputs. */
  [[nodiscard]] Array eval(const Operands& inputs) const {
    return Array::from_call(WeftExpr_Eval, get(), inputs.data(), inputs.count());
  }

  /** eval() into an array that exists, to whose shape the inputs broadcast. */
  void eval_into(const Operands& inputs, const Array& into) const {
    check(WeftExpr_EvalInto(get(), inputs.data(), inputs.count(), into.get()));
  }

  /** weft::reduce() of the formula's values, which are never stored. */
  [[nodiscard]] Array reduce(Reduction reduction, const Operands& inputs, const Axes& axes = {},
                             const ReduceOptions& options = {}) const {
    return Array::from_call(WeftExpr_Reduce, to_c(reduction), get(), inputs.data(), inputs.count(),
                            axes.data(), axes.count(), options.get());
  }

  /** reduce() into an array that exists. */
  void reduce_into(Reduction reduction, const Operands& inputs, const Array& into,
                   const Axes& axes = {}, const ReduceOptions& options = {}) const {
    check(WeftExpr_ReduceInto(to_c(reduction), get(), inputs.data(), inputs.count(), axes.data(),
                              axes.count(), options.get(), into.get()));
  }

 private:
  template <class Range>
  static std::vector<const char*> c_strings(const Range& names) {
    std::vector<const char*> pointers;
    pointers.reserve(std::size(names));
    for (const std::string& each : names) {
      pointers.push_back(detail::c_string(each, "a name"));
    }
    return pointers;
  }
};

}  // namespace weft
