#include "tests/bench/gpu.hpp"

#include "tests/bench/random.hpp"

namespace weft::bench {
namespace {

constexpr int k_block_size = 256;

__global__ void fill_random_kernel(float* data, std::int64_t count, std::uint64_t seed) {
  const std::int64_t index = (std::int64_t{blockIdx.x} * k_block_size) + threadIdx.x;
  if (index < count) {
    data[index] = random_value(seed, index);
  }
}

__global__ void add_kernel(const float* a, const float* b, float* out, int count) {
  const int index = static_cast<int>((blockIdx.x * k_block_size) + threadIdx.x);
  if (index < count) {
    out[index] = a[index] + b[index];
  }
}

__global__ void empty_kernel() {}

unsigned blocks_for(std::int64_t count) {
  return static_cast<unsigned>((count + k_block_size - 1) / k_block_size);
}

cudaMemPool_t create_pool() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = WeftDevice_GetOrdinal(device());
  cudaMemPool_t pool = nullptr;
  check_cuda(cudaMemPoolCreate(&pool, &properties));
  std::uint64_t keep = UINT64_MAX;
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
  return pool;
}

}  // namespace

cudaMemPool_t peer_pool() {
  static cudaMemPool_t pool = create_pool();
  return pool;
}

void launch_fill_random(float* data, std::int64_t count, std::uint64_t seed) {
  fill_random_kernel<<<blocks_for(count), k_block_size, 0, cuda_stream()>>>(data, count, seed);
  check_cuda(cudaGetLastError());
}

void launch_add(const float* a, const float* b, float* out, int count, cudaStream_t queue) {
  add_kernel<<<blocks_for(count), k_block_size, 0, queue>>>(a, b, out, count);
}

void launch_empty(cudaStream_t queue) {
  empty_kernel<<<1, 1, 0, queue>>>();
}

}  // namespace weft::bench
