#include "tests/bench/machine.hpp"

#include <cstring>

#include "tests/bench/random.hpp"
#if WEFT_BENCH_CUDA
#include "tests/bench/gpu.hpp"
#endif

namespace weft::bench {
namespace {

std::int64_t chosen_size = std::int64_t{1} << 28;

const WeftDevice* open_device() {
  WeftDevice* opened = nullptr;
  check(WeftDevice_Open(nullptr, &opened));
#if WEFT_BENCH_CUDA
  if (WeftDevice_GetKind(opened) == WEFT_DEVICE_KIND_CUDA) {
    check_cuda(cudaSetDevice(WeftDevice_GetOrdinal(opened)));
  }
#endif
  return opened;
}

}  // namespace

const WeftDevice* device() {
  static const WeftDevice* const opened = open_device();
  return opened;
}

const WeftStream* stream() {
  return WeftDevice_GetDefaultStream(device());
}

bool on_gpu() {
  return WeftDevice_GetKind(device()) == WEFT_DEVICE_KIND_CUDA;
}

std::int64_t large_size() {
  return chosen_size;
}

void set_large_size(std::int64_t size) {
  chosen_size = size;
}

ArrayPtr empty_array(WeftDType dtype, const Extents& shape) {
  return make_array(WeftArray_Empty, stream(), dtype, shape.data(),
                    static_cast<std::int32_t>(shape.size()));
}

void copy_memory(void* to, const void* from, std::size_t nbytes) {
#if WEFT_BENCH_CUDA
  if (on_gpu()) {
    check_cuda(cudaMemcpyAsync(to, from, nbytes, cudaMemcpyDefault, cuda_stream()));
    return;
  }
#endif
  std::memcpy(to, from, nbytes);
}

void fill_random(float* data, std::int64_t count, std::uint64_t seed) {
#if WEFT_BENCH_CUDA
  if (on_gpu()) {
    launch_fill_random(data, count, seed);
    return;
  }
#endif
  for (std::int64_t index = 0; index < count; ++index) {
    data[index] = random_value(seed, index);
  }
}

float read_element(const void* data, std::int64_t index) {
  float value = 0;
  copy_memory(&value, static_cast<const float*>(data) + index, sizeof value);
  check(WeftStream_Synchronize(stream()));
  return value;
}

}  // namespace weft::bench
