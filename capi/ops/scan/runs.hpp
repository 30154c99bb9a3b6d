// Runs of equal keys, as segment.h describes them. These wait.
#pragma once

#include "capi/ops/reduce/reduce.hpp"

namespace weft::impl {

struct Runs {
  Array offsets;
  std::optional<Array> keys;
};

// `name` is the parameter's, for errors.
Runs find_runs(const Array& keys, std::string_view name, bool wants_keys);

// The runs of `keys` along an axis of `x`, found on the stream of `x` once a reduction over them is
// known to be valid.
Runs find_runs_to_reduce(const Array& x, const Array& keys, int32_t axis,
                         const ReduceRequest& request, bool wants_keys);

}  // namespace weft::impl
