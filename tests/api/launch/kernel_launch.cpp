// Launches on a GPU: values, shapes, shared memory and the cost of a warm call.

#include <array>
#include <string>

#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/allocations.hpp"

namespace weft::test {
namespace {

constexpr int k_warm_launches = 10'000;

template <class Call>
std::uint64_t allocations_once_warm(const Call& call) {
  call();
  const std::uint64_t before = heap_allocations();
  for (int i = 0; i < k_warm_launches; ++i) {
    call();
  }
  return heap_allocations() - before;
}

}  // namespace

TEST_CASE("a launch over a count covers every element", "[gpu][nvrtc]") {
  const Kernel saxpy = only_kernel(k_saxpy);
  const int count = GENERATE(0, 1, 256, 257, 100'003);
  const int block_size = GENERATE(0, 96);
  const Array y = ones<float>(device(), count);
  saxpy(Launch::over(count, block_size), upload(counting<float>(count)), y, 2, count);
  CHECK(holds(y, tabulate<float>(count, [](std::int64_t i) { return (2 * i) + 1; })));
}

TEST_CASE("the grid and the block arrive as given, or are refused", "[gpu][nvrtc]") {
  const Kernel kernel = only_kernel(R"(
    __global__ void __launch_bounds__(128) shape(unsigned* out) {
      const unsigned all[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
      for (int i = 0; i < 6; ++i) atomicMax(out + i, all[i]);
    })");
  const auto seen = [&](const Launch& how) {
    const Array out = zeros<std::uint32_t>(device(), 6);
    kernel(how, out);
    return out;
  };
  CHECK(holds<std::uint32_t>(seen(Launch::grid({2, 3, 4}, {7, 6, 3})), {2, 3, 4, 7, 6, 3}));
  CHECK(holds<std::uint32_t>(seen(Launch::over(257)), {3, 1, 1, 128, 1, 1}));
  CHECK(holds<std::uint32_t>(seen(Launch::grid({5, 0}, 32)), {0, 0, 0, 0, 0, 0}));
  CHECK(kernel.attribute(device(), KernelAttribute::max_block_size) == 128);
  CHECK(kernel.attribute(device(), KernelAttribute::default_block_size) == 128);
  CHECK(kernel.attribute(device(), KernelAttribute::registers) > 0);

  CHECK(fails([&] { seen(Launch::grid(1, {16, 9})); }, {"144 threads", "at most 128"}));
  CHECK(fails([&] { seen(Launch::grid(1, 0)); }, {"block", "along x is 0"}));
  CHECK(fails([&] { seen(Launch::grid({1, 65536}, 1)); }, {"grid", "along y", "65535"}));
  CHECK(fails([&] { seen(Launch::grid(-1, 1)); }, {"grid", "-1"}));
  CHECK(fails([&] { seen(Launch::over(std::int64_t{1} << 62)); }, {"grid", "along x"}));
}

TEST_CASE("arguments of every alignment come back", "[gpu][nvrtc]") {
  struct Mixed {
    char c;
    alignas(16) std::array<double, 2> d;
  };
  const Kernel echo = only_kernel(R"(
    struct Mixed { char c; double2 d; };
    __global__ void echo(char a, Mixed b, float3 c, float4 d, double* out) {
      const double all[] = {double(a), double(b.c), b.d.x, b.d.y, c.x, c.y, c.z, d.x, d.y, d.z, d.w};
      for (int i = 0; i < 11; ++i) out[i] = all[i];
    })");
  const Array out = zeros<double>(device(), 11);
  echo(Launch::grid(1, 1), char{1}, Mixed{2, {3, 4}}, std::array<float, 3>{5, 6, 7},
       std::array<float, 4>{8, 9, 10, 11}, out);
  CHECK(holds<double>(out, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
}

TEST_CASE("converted scalars, addresses and a very large struct come back", "[gpu][nvrtc]") {
  enum class Mode : std::uint8_t { fast = 3 };
  const Kernel echo = only_kernel(R"(
    struct Large { int values[2000]; };
    __global__ void echo(short a, Large b, weft::float16 c, bool d, long e, double* out) {
      const double all[] = {double(a), double(b.values[1999]), float(c), double(d), double(e)};
      for (int i = 0; i < 5; ++i) out[i] = all[i];
    })");
  std::array<int, 2000> large{};
  large.back() = 77;
  const Array out = zeros<double>(device(), 5);
  echo(Launch::grid(1, 1).on(device()), -2.0, large, 0.5, 1, Mode::fast, DeviceAddress{out.data()});
  CHECK(holds<double>(out, {-2, 77, 0.5, 1, 3}));
}

TEST_CASE("a launch may take all of the device's shared memory, and no more", "[gpu][nvrtc]") {
  const Kernel kernel = only_kernel(R"(
    __global__ void reverse(int* out) {
      __shared__ int fixed[4];
      const auto dynamic = weft::dynamic_shared<int>();
      const int count = weft::dynamic_shared_nbytes() / sizeof(int);
      for (const auto i : weft::block_stride(count)) dynamic[i] = i;
      if (threadIdx.x < 4) fixed[threadIdx.x] = threadIdx.x;
      __syncthreads();
      for (const auto i : weft::block_stride(count)) out[i] = dynamic[count - 1 - i] + fixed[i % 4];
    })");
  const auto limit = static_cast<std::int64_t>(device().local_mem_size());
  const std::int64_t room = limit - 16;
  CHECK(kernel.attribute(device(), KernelAttribute::static_shared_nbytes) == 16);
  CHECK(kernel.attribute(device(), KernelAttribute::max_dynamic_shared_nbytes) == room);

  for (const std::int64_t nbytes : {std::min<std::int64_t>(65'536, room), room}) {
    const std::int64_t count = nbytes / 4;
    const Array out = zeros<int>(device(), count);
    kernel(Launch::grid(1, 256).shared(nbytes), out);
    CHECK(
        holds(out, tabulate<int>(count, [&](std::int64_t i) { return count - 1 - i + (i % 4); })));
  }
  const Array out = zeros<int>(device(), 1);
  CHECK(fails([&] { kernel(Launch::grid(1, 256).shared(room + 1), out); },
              {"shared_nbytes", std::to_string(room), std::to_string(limit)}));
}

TEST_CASE("an array on another device is refused", "[gpu][nvrtc]") {
  const Array on_host = zeros<float>(Device::cpu(), 1);
  CHECK(fails([&] { only_kernel(k_saxpy)(Launch::over(1), on_host, upload<float>({1}), 1, 1); },
              {"float32* x", "is on cpu", "cuda:"}));
}

TEST_CASE("warm launches from C allocate nothing", "[gpu][nvrtc][heap]") {
  const Kernel saxpy = only_kernel(k_saxpy);
  const Array x = ones<float>(device(), 8);
  const Array y = zeros<float>(device(), 8);
  const WeftArg args[] = {{WEFT_ARG_ARRAY, 0, x.get(), 0, 0},
                          {WEFT_ARG_ARRAY, 0, y.get(), 0, 0},
                          {WEFT_ARG_SCALAR, WEFT_DTYPE_INT64, nullptr, 0, 2},
                          {WEFT_ARG_SCALAR, WEFT_DTYPE_INT32, nullptr, 0, 8}};
  const std::int64_t grid = 1;
  const std::int64_t block = 32;
  CHECK(allocations_once_warm([&] {
          check(WeftKernel_Launch(saxpy.get(), nullptr, &grid, &block, 1, args, 4, nullptr));
        }) == 0);
  CHECK(holds(y, std::vector<float>(8, 2 * (k_warm_launches + 1))));
}

TEST_CASE("warm launches from C++ allocate nothing, on any stream", "[gpu][nvrtc][heap]") {
  const Kernel add = only_kernel(R"(
    __global__ void add(weft::View<const float, 2> x, weft::GlobalPtr<float> y, float2 scale) {
      for (const auto i : weft::grid_stride(x.size())) y[i] += scale.y * x.flat(i);
    })");
  const Stream stream =
      GENERATE(false, true) ? Stream::create(device()) : device().default_stream();
  const Array x = ones<float>(device(), {2, 4}).transpose();
  const Array y = zeros<float>(device(), 8);
  CHECK(allocations_once_warm(
            [&] { add(Launch::over(8).on(stream), x, y, std::array<float, 2>{0, 3}); }) == 0);
  CHECK(holds(y, std::vector<float>(8, 3 * (k_warm_launches + 1))));
}

}  // namespace weft::test
