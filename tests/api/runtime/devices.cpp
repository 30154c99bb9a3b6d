// Opening devices, and their properties.

#include <unistd.h>
#include <iostream>
#include <string>

#include "tests/support/driver.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

const ChildProgram k_print_device("print-device", [](const Arguments&) {
  std::cout << Device::open();
  return 0;
});

const ChildProgram k_print_threads("print-threads", [](const Arguments&) {
  std::cout << Device::cpu().compute_units();
  return 0;
});

std::uint64_t gpu_attribute(int attribute) {
  int handle = 0;
  int value = 0;
  call_driver("cuDeviceGet", &handle, device().ordinal());
  call_driver("cuDeviceGetAttribute", &value, attribute, handle);
  return value;
}

}  // namespace

TEST_CASE("each device exists once") {
  CHECK(Device::open() == device());
  CHECK(Device::open(device().selector()) == device());
  CHECK(Device::open_at(0) == Device::cpu());
  CHECK(Device::open_at(on_gpu() ? 1 + device().ordinal() : 0) == device());
  CHECK(Device::open().default_stream() == device().default_stream());
  CHECK(device().default_stream().device() == device());
}

TEST_CASE("the CPU reports the machine's figures") {
  const Device cpu = Device::cpu();
  CHECK(cpu.kind() == DeviceKind::cpu);
  CHECK(cpu.selector() == "cpu");
  CHECK(cpu.ordinal() == 0);
  CHECK_FALSE(cpu.name().empty());
  CHECK(cpu.uuid().empty());

  const auto ram = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  CHECK(cpu.global_mem_size() <= ram);
  CHECK(cpu.global_mem_size() >= (64U << 20U));
  if (const long level_one = sysconf(_SC_LEVEL1_DCACHE_SIZE); level_one > 0) {
    CHECK(cpu.local_mem_size() == static_cast<std::uint64_t>(level_one));
  }
  CHECK(cpu.local_mem_size() >= 4096);
  CHECK(cpu.cache_size() >= cpu.local_mem_size());

  CHECK(cpu.compute_units() >= 1);
  CHECK(cpu.compute_capability() == 0);
  CHECK(cpu.warp_size() == 1);
  CHECK(cpu.max_block_size() == 1);
  CHECK(Shape(cpu.max_block_shape()) == Shape{1, 1, 1});
  CHECK(Shape(cpu.max_grid_shape()) == Shape{1, 1, 1});
  CHECK(cpu.default_stream().native() == nullptr);
}

TEST_CASE("a GPU reports the driver's figures", "[gpu]") {
  // Values of CUdevice_attribute.
  constexpr int k_multiprocessors = 16;
  constexpr int k_l2_bytes = 38;
  constexpr int k_major = 75;
  constexpr int k_minor = 76;
  constexpr int k_most_shared_bytes = 97;

  const Device& gpu = device();
  const DriverContext context;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  call_driver("cuMemGetInfo_v2", &free_bytes, &total_bytes);
  CHECK(gpu.global_mem_size() == total_bytes);
  CHECK(gpu.local_mem_size() == gpu_attribute(k_most_shared_bytes));
  CHECK(gpu.cache_size() == gpu_attribute(k_l2_bytes));
  CHECK(gpu.compute_units() == static_cast<int>(gpu_attribute(k_multiprocessors)));
  CHECK(gpu.compute_capability() ==
        static_cast<int>((10 * gpu_attribute(k_major)) + gpu_attribute(k_minor)));

  CHECK(gpu.selector() == "cuda:" + std::to_string(gpu.ordinal()));
  CHECK(gpu.uuid().size() == std::string("GPU-01234567-0123-0123-0123-0123456789ab").size());
  CHECK(gpu.warp_size() == 32);
  CHECK(gpu.max_block_size() == 1024);
  CHECK(Shape(gpu.max_block_shape()) == Shape{1024, 1024, 64});
  CHECK(Shape(gpu.max_grid_shape()) == Shape{INT32_MAX, 65535, 65535});
  CHECK(gpu.default_stream().native() != nullptr);
  CHECK_FALSE(describe(Library::cuda_driver).empty());
}

TEST_CASE("free memory is a part of the total") {
  const std::uint64_t free_bytes = device().free_mem_size();
  CHECK(free_bytes > 0);
  CHECK(free_bytes <= device().global_mem_size());
}

TEST_CASE("a malformed selector is refused") {
  for (const char* selector : {"gpu", "cuda:", "cuda:x", "cuda:-1", "cuda:0 ", "cudax"}) {
    CHECK(fails([&] { return Device::open(selector); }, {"WeftDevice_Open", selector}));
  }
  CHECK(fails([] { return Device::open_at(-1); }, {"WeftDevice_OpenAt", "-1"}));
}

TEST_CASE("a GPU that is not there is an error and never the CPU") {
  CHECK(fails([] { return Device::open("cuda:999"); }, {"WeftDevice_Open"}, ErrorCode::no_device));
  CHECK_THROWS_AS(Device::open_at(Device::count()), Error);
}

TEST_CASE("the environment chooses the device and the threads", "[process]") {
  CHECK(run_child("print-device").output == device().selector());
  CHECK(run_child("print-device", {{"WEFT_DEVICE", "cpu"}}).output == "cpu");
  CHECK(run_child("print-threads", {{"WEFT_NUM_THREADS", "1"}}).output == "1");

  const Variables no_gpu{{"WEFT_DEVICE", "cuda"}, {"CUDA_VISIBLE_DEVICES", ""}};
  const Finished refused = run_child("print-device", no_gpu);
  CHECK(refused.status == 1);
  CHECK(refused.output.starts_with("WeftDevice_Open"));
}

}  // namespace weft::test
