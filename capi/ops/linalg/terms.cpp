#include "capi/ops/linalg/terms.hpp"

#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/formula/expression.hpp"

namespace weft::impl {

void Terms::define(const char* name, Array array) {
  names_.emplace_back(name);
  arrays_.push_back(std::move(array));
}

void Terms::define(const char* name, double weak_number) {
  define(name, Array::scalar(ScalarValue::of(weak_number), true));
}

Array Terms::evaluated(const char* formula) const {
  Computation computation;
  return evaluate(computation, build(computation, formula), nullptr);
}

void Terms::store_in(const Array& into, const char* formula) const {
  Computation computation;
  store(computation, build(computation, formula), into);
}

Array Terms::folded(Reduction reduction, int32_t axis, const char* formula) const {
  Computation computation;
  const Value value = build(computation, formula);
  const std::array axes{axis};
  return expand_dims(
      reduce(computation, value, {.reduction = reduction, .axes = axes, .dtype = {}}, nullptr),
      axis);
}

// Only the arrays that the formula names are inputs, or the others would widen its shape.
Value Terms::build(Computation& computation, const std::string& formula) const {
  std::vector<std::string> names;
  std::vector<const Array*> inputs;
  for (size_t number = 0; number < names_.size(); ++number) {
    if (formula.find(names_[number]) != std::string::npos) {
      names.push_back(names_[number]);
      inputs.push_back(&arrays_[number]);
    }
  }
  return Expression(formula, std::move(names)).build(computation, inputs);
}

}  // namespace weft::impl
