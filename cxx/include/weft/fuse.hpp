/** @file
 *  One kernel from a C++ lambda.
 */
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>
#include <weft/array.hpp>
#include <weft/expr.hpp>
#include <weft/operands.hpp>
#include <weft/reduce.hpp>
#include <weft/term.hpp>

namespace weft {

/** A formula and the reduction of its values, which run as one pass. */
class ReducedExpr {
 public:
  /** Binds a formula to the arguments of Expr::reduce(). */
  ReducedExpr(Reduction reduction, Expr expr, Axes axes = {}, const ReduceOptions& options = {})
      : reduction_(reduction), expr_(std::move(expr)), axes_(std::move(axes)), options_(options) {}

  /** The formula before the reduction. */
  [[nodiscard]] const Expr& expr() const noexcept { return expr_; }

  /** Evaluates and reduces, for arrays and numbers. */
  template <class... Inputs>
  [[nodiscard]] Array operator()(const Inputs&... inputs) const {
    return eval({Operand(inputs)...});
  }

  /** Evaluates and reduces, for a list of inputs. */
  [[nodiscard]] Array eval(const Operands& inputs) const {
    return expr_.reduce(reduction_, inputs, axes_, options_);
  }

  /** eval() into an array that exists. */
  void eval_into(const Operands& inputs, const Array& into) const {
    expr_.reduce_into(reduction_, inputs, into, axes_, options_);
  }

 private:
  Reduction reduction_;
  Expr expr_;
  Axes axes_;
  ReduceOptions options_;
};

namespace detail {

inline constexpr std::size_t k_most_inputs = 64;

// As a plain alias this would lose its parameter in nvcc.
template <std::size_t>
struct InputAt {
  using Type = Term;
};

template <class Formula, std::size_t... Index>
constexpr bool takes_terms(std::index_sequence<Index...> /*inputs*/) {
  return std::is_invocable_v<Formula&, typename InputAt<Index>::Type...>;
}

/** The fewest terms that a lambda accepts. */
template <class Formula, std::size_t Count = 1>
constexpr std::size_t count_inputs() {
  if constexpr (Count > k_most_inputs) {
    return 0;
  } else if constexpr (takes_terms<Formula>(std::make_index_sequence<Count>())) {
    return Count;
  } else {
    return count_inputs<Formula, Count + 1>();
  }
}

/** Short names, since each use of an input counts towards the length of the text. */
inline std::string input_name(std::size_t index) {
  constexpr std::size_t k_letters = 26;
  const std::string letter(1, static_cast<char>('a' + (index % k_letters)));
  return index < k_letters ? letter : letter + std::to_string(index / k_letters);
}

template <class Formula, std::size_t... Index>
auto trace(Formula& formula, std::index_sequence<Index...> /*inputs*/) {
  const std::vector<std::string> names{input_name(Index)...};
  const auto result = formula(Term::input(names[Index])...);
  if constexpr (std::is_same_v<decltype(result), const ReducedTerm>) {
    return ReducedExpr(result.reduction, Expr(result.term.text(), names), result.axes,
                       result.options);
  } else {
    return Expr(Term(result).text(), names);
  }
}

}  // namespace detail

/** Turns a lambda into an Expr: one kernel with no temporaries, which gives the same bits as the
 *  lambda called on arrays. If the lambda ends in a reduction, the result is a ReducedExpr.
 *  @code
 *  auto distance = weft::fuse([](auto a, auto b) { return weft::sqrt(a * a + b * b); });
 *  auto error = weft::fuse([](auto a, auto b) { return weft::mean(weft::square(a - b)); });
 *  std::cout << error(distance(x, y), 1.0);
 *  @endcode
 *
 *  The lambda runs once, here, with a Term for each parameter. Numbers that it captures become
 *  part of the formula; pass arrays, and numbers that change, as inputs. Choose with where(), not
 *  `if`. For a variadic lambda, give the number of inputs: `fuse<3>(lambda)`.
 *
 *  Loops are written out, up to the limit of 1,024 distinct terms. */
template <std::size_t InputCount = 0, class Formula>
auto fuse(Formula formula) {
  if constexpr (InputCount > 0) {
    return detail::trace(formula, std::make_index_sequence<InputCount>());
  } else {
    constexpr std::size_t k_count = detail::count_inputs<Formula>();
    static_assert(
        k_count > 0,
        "weft::fuse needs a lambda with 1 to 64 parameters, each taken as auto or const auto&");
    return detail::trace(formula, std::make_index_sequence<k_count>());
  }
}

}  // namespace weft
