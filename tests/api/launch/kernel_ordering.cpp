// User kernels among other work: lifetimes, streams, graphs and faults.

#include <future>
#include <iostream>
#include <thread>
#include <vector>

#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/process.hpp"

namespace weft::test {
namespace {

constexpr int k_count = 4096;

// Compiling or loading a kernel can take longer than the slow copy, and would hide a race.
Kernel warm_slow_copy() {
  Kernel kernel = only_kernel(k_slow_copy);
  const Array scratch = full<int>(device(), k_count, -1);
  scratch.assign(-2);
  kernel(Launch::grid(0, 1), scratch, scratch, 0);
  device().synchronize();
  return kernel;
}

void print_failure(const std::function<void()>& call) {
  try {
    call();
    std::cout << "no error\n";
  } catch (const Error& error) {
    std::cout << name(error.code()) << ": " << error.what() << '\n';
  }
}

// The argument is the body of a kernel that faults.
const ChildProgram k_fault("kernel-fault", [](const Arguments& arguments) {
  const Kernel kernel =
      only_kernel("__global__ void k(int* null, weft::View<int, 1> view) {" + arguments[0] + "}");
  const Stream stream = Stream::create(device());
  const Array array = zeros<int>(stream, 4);
  kernel(Launch::over(1, 1), nullptr, array);
  print_failure([&] { stream.synchronize(); });
  print_failure([&] { kernel(Launch::over(1), array, array); });
  print_failure([&] { zeros<int>(device(), 4); });
  std::cout << "cpu: " << sum(ones<int>(Device::cpu(), 5)).item<int>() << '\n';
  return 0;
});

}  // namespace

TEST_CASE("an array released on a new thread lasts until the kernel has read it", "[gpu][nvrtc]") {
  const Kernel slow_copy = warm_slow_copy();
  const Stream stream =
      GENERATE(false, true) ? Stream::create(device()) : device().default_stream();
  Array from = upload(counting<int>(k_count));
  const Array to = zeros<int>(stream, k_count);
  slow_copy(Launch::over(k_count), from, to, k_count);

  void* context_after = &from;
  std::thread([&] {
    from.reset();
    context_after = current_context();
  }).join();
  const Array reused = full<int>(device(), k_count, -1);
  CHECK(context_after == nullptr);
  CHECK(holds(to, counting<int>(k_count)));
}

TEST_CASE("launches work whatever context the thread has, and leave it current", "[gpu][nvrtc]") {
  const bool has_own_context = GENERATE(false, true);
  const bool on_legacy_stream = GENERATE(false, true);
  const Stream stream =
      on_legacy_stream ? Stream::wrap(device(), nullptr) : Stream::create(device());
  const Kernel saxpy = only_kernel(k_saxpy);
  const Array x = full<float>(stream, k_count, 3);
  const Array y = zeros<float>(stream, k_count);

  void* context = nullptr;
  const bool kept_context =
      std::async(std::launch::async, [&] {
        if (has_own_context) {
          call_driver("cuCtxCreate_v4", &context, nullptr, 0U, device().ordinal());
        }
        saxpy(Launch::over(k_count), x, y, 2, k_count);
        y.assign(y * y - x);
        return current_context() == context;
      }).get();

  CHECK(kept_context);
  CHECK(holds(y, std::vector<float>(k_count, 33)));
  if (has_own_context) {
    call_driver("cuCtxDestroy_v2", context);
  }
}

TEST_CASE("operations wait for a kernel that lets the next one start early", "[gpu][nvrtc]") {
  const Kernel late_fill = only_kernel(R"(
    __global__ void late_fill(int* to, int value) {
    #if __CUDA_ARCH__ >= 900
      asm volatile("griddepcontrol.launch_dependents;");
    #endif
      for (int nap = 0; nap < 20; ++nap) __nanosleep(1'000'000);
      to[blockIdx.x * blockDim.x + threadIdx.x] = value;
    })");
  const Array x = zeros<int>(device(), k_count);
  // The first round compiles, which takes longer than the kernel.
  for (int value = 1; value <= 3; ++value) {
    late_fill(Launch::grid(k_count / 256, 256), x, value);
    CHECK(holds_one<std::int64_t>(sum(x + 1), k_count * (value + 1)));
  }
}

TEST_CASE("a launch is ordered against other streams by what it reads and writes", "[gpu][nvrtc]") {
  const Kernel slow_copy = warm_slow_copy();
  const Stream second = Stream::create(device());
  const Array from = upload(counting<int>(k_count));
  const Array to = zeros<int>(device(), k_count);
  slow_copy(Launch::over(k_count).on(second), from, to, k_count);

  SECTION("a later read of its output") {
    CHECK(holds(to, counting<int>(k_count)));
  }
  SECTION("a later write of its input") {
    from.assign(-1);
    CHECK(holds(to, counting<int>(k_count)));
  }
}

TEST_CASE("a queued launch outlives its module, while many others come and go", "[gpu][nvrtc]") {
  const std::string image = compile(k_saxpy).image();
  const Array to = zeros<int>(device(), k_count);
  warm_slow_copy()(Launch::over(k_count), upload(counting<int>(k_count)), to, k_count);

  const Array one = ones<float>(device(), 1);
  const Array total = zeros<float>(device(), 1);
  for (int i = 0; i < 100; ++i) {
    Module::load(device(), image).kernel("saxpy")(Launch::over(1), one, total, 1.0F, 1);
  }
  CHECK(holds(to, counting<int>(k_count)));
  CHECK(holds<float>(total, {100}));
}

TEST_CASE("threads share a kernel from its first launch", "[gpu][nvrtc][threaded]") {
  const Kernel saxpy = only_kernel(k_saxpy);
  const Array one = ones<float>(device(), 1);
  const Array totals = zeros<float>(device(), 8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (int index = 0; index < 8; ++index) {
      threads.emplace_back([&, total = totals[Slice(index, index + 1)]] {
        for (int i = 0; i < 100; ++i) {
          saxpy(Launch::over(1), one, total, 1, 1);
        }
      });
    }
  }
  CHECK(holds(totals, std::vector<float>(8, 100)));
}

TEST_CASE("a graph replays a user kernel, and keeps its module and arrays", "[gpu][nvrtc]") {
  const std::string image = compile(k_saxpy).image();
  const auto churn_modules = [&] {
    for (int i = 0; i < 100; ++i) {
      Module::load(device(), image).reset();
    }
  };
  const Stream stream = Stream::create(device());
  const Array y = zeros<float>(stream, 3);
  Array x = upload<float>({1, 2, 3}).on(stream);

  // The module is compiled, loaded and released within the capture.
  const Graph graph = capture(stream, [&] {
    only_kernel(k_saxpy)(Launch::over(3), x + 1, y, 2, 3);
    churn_modules();
    CHECK(fails([&] { only_kernel(k_saxpy)(Launch::over(3), x, y); }, {"nargs"}));
  });
  x.reset();
  churn_modules();
  const Array other = full<float>(stream, 3, -1);
  CHECK(holds<float>(y, {0, 0, 0}));

  for (int i = 0; i < 100; ++i) {
    graph.launch();
  }
  CHECK(holds<float>(y, {400, 600, 800}));
  CHECK(holds<float>(other, {-1, -1, -1}));
}

TEST_CASE("a kernel that stores through NULL loses the GPU, and no more", "[gpu][nvrtc][process]") {
  const Finished child = run_child("kernel-fault", {}, {"*null = 1;"});
  INFO(child.output);
  CHECK(child.status == 0);
  CHECK(occurrences(child.output, "device_lost: ") == 3);
  CHECK(occurrences(child.output, "illegal memory access") == 3);
  CHECK(child.output.ends_with("cpu: 5\n"));
  CHECK(occurrences(child.output, "\n") == 4);
}

TEST_CASE("a checked index out of bounds stops the kernel", "[gpu][nvrtc][process]") {
  const Finished child = run_child("kernel-fault", {}, {"view.at(4) = 1;"});
  INFO(child.output);
  CHECK(child.status == 0);
  CHECK(occurrences(child.output, "device_lost: ") == 3);
  CHECK(contains(child.output, "index is in bounds"));
}

}  // namespace weft::test
