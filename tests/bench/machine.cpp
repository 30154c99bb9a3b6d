#include "tests/bench/machine.hpp"

#include <cmath>
#include <cstring>

#include "tests/bench/random.hpp"
#if WEFT_BENCH_CUDA
#include "tests/bench/gpu.hpp"
#endif

namespace weft::bench {
namespace {

constexpr std::int64_t k_gpu_size = std::int64_t{1} << 28;
constexpr std::int64_t k_cpu_size = std::int64_t{1} << 24;

std::int64_t chosen_size = 0;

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

template <class T>
T read(const void* data, std::int64_t index) {
  T value{};
  copy_memory(&value, static_cast<const T*>(data) + index, sizeof value);
  check(WeftStream_Synchronize(stream()));
  return value;
}

// Infinities and NaNs come out as values above 65504, which no check expects.
double decode_float16(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  const double magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 != 0 ? -magnitude : magnitude;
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
  if (chosen_size != 0) {
    return chosen_size;
  }
  return on_gpu() ? k_gpu_size : k_cpu_size;
}

void set_large_size(std::int64_t size) {
  chosen_size = size;
}

bool targets_apply() {
  return on_gpu() && large_size() == k_gpu_size;
}

std::int64_t square_side() {
  return std::llround(std::sqrt(static_cast<double>(large_size())));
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

void fill_random(void* data, WeftDType dtype, std::int64_t count, std::uint64_t seed) {
#if WEFT_BENCH_CUDA
  if (on_gpu()) {
    launch_fill_random(data, dtype, count, seed);
    return;
  }
#endif
  for (std::int64_t index = 0; index < count; ++index) {
    store_random(data, dtype, seed, index);
  }
}

double read_element(const void* data, WeftDType dtype, std::int64_t index) {
  switch (dtype) {
    case WEFT_DTYPE_UINT8:
      return read<std::uint8_t>(data, index);
    case WEFT_DTYPE_INT32:
      return static_cast<double>(read<std::int32_t>(data, index));
    case WEFT_DTYPE_INT64:
      return static_cast<double>(read<std::int64_t>(data, index));
    case WEFT_DTYPE_UINT64:
      return static_cast<double>(read<std::uint64_t>(data, index));
    case WEFT_DTYPE_FLOAT16:
      return decode_float16(read<std::uint16_t>(data, index));
    case WEFT_DTYPE_FLOAT32:
      return read<float>(data, index);
    case WEFT_DTYPE_FLOAT64:
      return read<double>(data, index);
    default:
      throw std::runtime_error(std::string("cannot read ") + WeftDType_GetName(dtype));
  }
}

}  // namespace weft::bench
