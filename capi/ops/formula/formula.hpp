// The text of a WeftExpr, parsed. It has no dtypes yet: those come with the inputs.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/common/op.hpp"
#include "kernels/common/scalar_value.hpp"

namespace weft::impl {

// The limits that expr.h states. Nesting is that of brackets.
inline constexpr int k_max_formula_inputs = 64;
inline constexpr int k_max_formula_bytes = 16384;
inline constexpr int k_max_formula_terms = 1024;
inline constexpr int k_max_formula_nesting = 100;

enum class TermKind : uint8_t {
  input,    // input number `input`
  literal,  // `literal`: a weak bool, int64, uint64 (only above int64's range) or float64
  apply,    // `op` of one or two arguments
  cast,     // argument 0 as `dtype`
  where,    // of condition, a, b
  clip,     // of x, low, high; a bound given as None is k_absent
};

struct Term {
  static constexpr int k_absent = -1;

  TermKind kind = TermKind::input;
  Op op = Op::none;
  DType dtype = DType::boolean;
  int input = 0;
  ScalarValue literal{DType::boolean, 0};
  std::array<int, 3> arguments{k_absent, k_absent, k_absent};  // earlier terms
  int column = 0;                                              // of its first use, counted from 1
};

// No two terms are equal, each is used, and the last is the result.
struct Formula {
  std::vector<Term> terms;
};

// Checks the names too. An INVALID_ARGUMENT error gives the column.
Formula parse_formula(std::string_view text, std::span<const std::string> names);

}  // namespace weft::impl
