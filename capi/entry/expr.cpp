#include "capi/entry/arguments.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/formula/expression.hpp"

using namespace weft::impl;

namespace {

Value build(Computation& computation, const WeftExpr* expr, const WeftArray* const* inputs,
            int32_t count) {
  const Expression& expression = checked(expr, "expr");
  if (count != std::ssize(expression.names())) {
    refuse("count is ", count, "; the formula has ", expression.names().size(), " inputs");
  }
  return expression.build(computation, array_list_argument(inputs, count, "inputs", true));
}

Array evaluate_formula(const WeftExpr* expr, const WeftArray* const* inputs, int32_t count,
                       const Array* into) {
  Computation computation;
  return evaluate(computation, build(computation, expr, inputs, count), into);
}

Array reduce_formula(const WeftExpr* expr, const WeftArray* const* inputs, int32_t count,
                     const ReduceRequest& request, const Array* into) {
  Computation computation;
  return reduce(computation, build(computation, expr, inputs, count), request, into);
}

}  // namespace

WeftError* WeftExpr_Create(const char* text, const char* const* names, int32_t count,
                           WeftExpr** out) {
  return returning(__func__, out, [&] {
    std::vector<std::string> known_names;
    for (const char* name : list_argument(names, count, "names", "count")) {
      known_names.emplace_back(text_argument(name, text_of("names[", known_names.size(), "]")));
    }
    return RefPtr<Expression>::make(text_argument(text, "text"), std::move(known_names));
  });
}

void WeftExpr_Retain(const WeftExpr* expr) {
  retain(expr);
}

void WeftExpr_Release(const WeftExpr* expr) {
  release(expr);
}

const char* WeftExpr_GetText(const WeftExpr* expr) {
  return fact(expr, [](const Expression& known) { return known.text().c_str(); });
}

int32_t WeftExpr_GetInputCount(const WeftExpr* expr) {
  return fact(expr,
              [](const Expression& known) { return static_cast<int32_t>(known.names().size()); });
}

const char* WeftExpr_GetInputName(const WeftExpr* expr, int32_t index) {
  return fact(expr, [&](const Expression& known) {
    return index >= 0 && index < std::ssize(known.names()) ? known.names()[index].c_str() : nullptr;
  });
}

WeftError* WeftExpr_Eval(const WeftExpr* expr, const WeftArray* const* inputs, int32_t count,
                         WeftArray** out) {
  return returning(__func__, out,
                   deferrable([&] { return evaluate_formula(expr, inputs, count, nullptr); }));
}

WeftError* WeftExpr_EvalInto(const WeftExpr* expr, const WeftArray* const* inputs, int32_t count,
                             const WeftArray* into) {
  return guarded(__func__,
                 deferrable([&] { evaluate_formula(expr, inputs, count, into_argument(into)); }));
}

WeftError* WeftExpr_Reduce(WeftReduction reduction, const WeftExpr* expr,
                           const WeftArray* const* inputs, int32_t count, const int32_t* axes,
                           int32_t naxes, const WeftReduceOptions* options, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     return reduce_formula(expr, inputs, count,
                                           reduce_arguments(reduction, axes, naxes, options),
                                           nullptr);
                   }));
}

WeftError* WeftExpr_ReduceInto(WeftReduction reduction, const WeftExpr* expr,
                               const WeftArray* const* inputs, int32_t count, const int32_t* axes,
                               int32_t naxes, const WeftReduceOptions* options,
                               const WeftArray* into) {
  return guarded(__func__, deferrable([&] {
                   reduce_formula(expr, inputs, count,
                                  reduce_arguments(reduction, axes, naxes, options),
                                  into_argument(into));
                 }));
}
