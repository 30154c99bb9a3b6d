#include "capi/entry/arguments.hpp"

using namespace weft::impl;

namespace {

Array reduce_array(const WeftArray* x, const ReduceRequest& request, const Array* into) {
  Computation computation;
  return reduce(computation, computation.input(operand_argument(x, "x"), "x"), request, into);
}

}  // namespace

WeftError* WeftArray_Reduce(WeftReduction reduction, const WeftArray* x, const int32_t* axes,
                            int32_t naxes, const WeftReduceOptions* options, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     return reduce_array(x, reduce_arguments(reduction, axes, naxes, options),
                                         nullptr);
                   }));
}

WeftError* WeftArray_ReduceInto(WeftReduction reduction, const WeftArray* x, const int32_t* axes,
                                int32_t naxes, const WeftReduceOptions* options,
                                const WeftArray* into) {
  return guarded(__func__, deferrable([&] {
                   reduce_array(x, reduce_arguments(reduction, axes, naxes, options),
                                into_argument(into));
                 }));
}
