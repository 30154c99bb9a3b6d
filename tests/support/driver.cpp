#include "tests/support/driver.hpp"

#include <dlfcn.h>

#include <chrono>
#include <thread>

#include "tests/support/environment.hpp"

namespace weft::test {
namespace {

using std::chrono::milliseconds;
using SharedFlag = std::shared_ptr<std::atomic<bool>>;

void sleep_briefly(void* /*unused*/) {
  std::this_thread::sleep_for(milliseconds(60));
}

void wait_for_flag(void* context) {
  const std::unique_ptr<SharedFlag> flag(static_cast<SharedFlag*>(context));
  for (int waited = 0; waited < 10000 && !**flag; ++waited) {
    std::this_thread::sleep_for(milliseconds(1));
  }
}

void* primary_context() {
  int handle = 0;
  void* context = nullptr;
  call_driver("cuDeviceGet", &handle, device().ordinal());
  call_driver("cuDevicePrimaryCtxRetain", &context, handle);
  return context;
}

}  // namespace

void* driver_function(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) {
    throw std::runtime_error(std::string("cannot find ") + name + " in libcuda.so.1");
  }
  return function;
}

void* current_context() {
  void* context = nullptr;
  call_driver("cuCtxGetCurrent", &context);
  return context;
}

DriverContext::DriverContext()
    : pop_(reinterpret_cast<int (*)(void**)>(driver_function("cuCtxPopCurrent_v2"))) {
  static void* const context = primary_context();
  call_driver("cuCtxPushCurrent_v2", context);
}

DriverContext::~DriverContext() {
  void* popped = nullptr;
  pop_(&popped);
}

void stall(const Stream& stream) {
  if (stream.device().kind() == DeviceKind::cuda) {
    const DriverContext context;
    call_driver("cuLaunchHostFunc", stream.native(), &sleep_briefly, static_cast<void*>(nullptr));
  }
}

Gate::Gate(const Stream& stream) {
  const DriverContext context;
  call_driver("cuLaunchHostFunc", stream.native(), &wait_for_flag, new SharedFlag(is_open_));
}

}  // namespace weft::test
