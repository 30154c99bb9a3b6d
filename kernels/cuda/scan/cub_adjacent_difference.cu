#include "kernels/cuda/scan/cub_adjacent_difference.hpp"

#include <cub/device/device_adjacent_difference.cuh>

#include "kernels/scalar/arithmetic.hpp"

namespace weft::impl::cuda {
namespace {

struct Subtract {
  template <class T>
  WEFT_HOST_DEVICE T operator()(T element, T neighbour) const {
    return scalar::subtract(element, neighbour);
  }
};

template <class T>
cudaError_t subtract_as(void* scratch, size_t& nbytes, const DifferenceRun& run,
                        cudaStream_t stream) {
  using Cub = cub::DeviceAdjacentDifference;
  const auto* input = static_cast<const T*>(run.input);
  auto* output = static_cast<T*>(run.output);
  if (input == output) {
    return run.left ? Cub::SubtractLeft(scratch, nbytes, output, run.count, Subtract(), stream)
                    : Cub::SubtractRight(scratch, nbytes, output, run.count, Subtract(), stream);
  }
  return run.left
             ? Cub::SubtractLeftCopy(scratch, nbytes, input, output, run.count, Subtract(), stream)
             : Cub::SubtractRightCopy(scratch, nbytes, input, output, run.count, Subtract(),
                                      stream);
}

}  // namespace

cudaError_t cub_adjacent_difference(void* scratch, size_t& scratch_bytes, const DifferenceRun& run,
                                    cudaStream_t stream) {
  if (is_float(run.dtype)) {
    return run.dtype == DType::float32 ? subtract_as<float>(scratch, scratch_bytes, run, stream)
                                       : subtract_as<double>(scratch, scratch_bytes, run, stream);
  }
  // Wrapping subtraction does not depend on the sign.
  return item_size(run.dtype) == 4 ? subtract_as<uint32_t>(scratch, scratch_bytes, run, stream)
                                   : subtract_as<uint64_t>(scratch, scratch_bytes, run, stream);
}

}  // namespace weft::impl::cuda
