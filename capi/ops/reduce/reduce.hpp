#pragma once

#include <array>
#include <optional>

#include "capi/ops/core/computation.hpp"
#include "capi/ops/core/shapes.hpp"

namespace weft::impl {

// Numbered as in the ABI.
enum class Reduction : uint8_t {
  sum = 1,
  prod,
  min,
  max,
  all,
  any,
  count_nonzero,
  mean,
  var,
  std,
  argmin,
  argmax,
};

inline constexpr auto k_reduction_names =
    std::to_array<std::string_view>({"sum", "prod", "min", "max", "all", "any", "count_nonzero",
                                     "mean", "var", "std", "argmin", "argmax"});

inline void append_text(std::string& text, Reduction reduction) {
  text += k_reduction_names[static_cast<int>(reduction) - 1];
}

struct ReduceRequest {
  Reduction reduction = Reduction::sum;
  AxisList axes;
  bool keep_dims = false;
  bool skip_nan = false;
  double correction = 0;
  std::optional<DType> dtype;
};

// Folds `value` over the shape that the computation's inputs broadcast to.
Array reduce(Computation& computation, const Value& value, const ReduceRequest& request,
             const Array* into);

}  // namespace weft::impl
