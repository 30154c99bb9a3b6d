// Quantiles, as sort.h describes them.
#pragma once

#include "capi/ops/core/shapes.hpp"
#include "kernels/scalar/quantile.hpp"

namespace weft::impl {

struct QuantileRequest {
  std::span<const double> q;
  AxisList axes;
  scalar::QuantileMethod method = scalar::QuantileMethod::linear;
  bool keep_dims = false;
  bool skip_nan = false;
};

Array quantile(const Array& x, const QuantileRequest& request, const Array* into);

}  // namespace weft::impl
