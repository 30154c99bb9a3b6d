#pragma once

#include <span>
#include <string>
#include <vector>

#include "capi/ops/core/computation.hpp"
#include "capi/ops/formula/formula.hpp"

namespace weft::impl {

// What a WeftExpr handle points to.
class Expression : public Counted {
 public:
  static constexpr HandleTag k_tag = HandleTag::expr;

  Expression(std::string text, std::vector<std::string> names);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // Adds the formula to a computation, given one input for each name.
  Value build(Computation& computation, std::span<const Array* const> inputs) const;

 private:
  std::string text_;
  std::vector<std::string> names_;
  Formula formula_;
};

}  // namespace weft::impl
