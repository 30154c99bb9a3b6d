// A libcuda.so.1 that computes nothing, so that the host's side of the CUDA device can be watched
// on a machine with no GPU. Every function succeeds, and few do more.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "kernels/cuda/driver.hpp"

namespace {

bool calls_are_forbidden = false;
int only_object = 0;  // every handle points here

int attribute(CUdevice_attribute which) {
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return 9;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return 0;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
      return INT32_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return 1 << 17;
    default:
      return 1024;
  }
}

// The functions with an effect all have it on their first argument, given their second.
void answer(std::string_view name, void* first, uint64_t second) {
  if (calls_are_forbidden) {
    std::printf("%.*s was called\n", static_cast<int>(name.size()), name.data());
  }
  if (name == "cuDriverGetVersion") {
    *static_cast<int*>(first) = CUDA_VERSION;
  } else if (name == "cuDeviceGetCount") {
    *static_cast<int*>(first) = 1;
  } else if (name == "cuDeviceGetAttribute") {
    *static_cast<int*>(first) = attribute(static_cast<CUdevice_attribute>(second));
  } else if (name == "cuDeviceTotalMem") {
    *static_cast<uint64_t*>(first) = uint64_t{1} << 32U;
  } else if (name == "cuMemAllocFromPoolAsync" || name == "cuMemHostAlloc") {
    *static_cast<void**>(first) = std::calloc(second, 1);
  } else if (name == "cuMemFreeAsync" || name == "cuMemFreeHost") {
    std::free(first);
  } else if (name.find("Create") != std::string_view::npos || name.starts_with("cuModuleLoad") ||
             name.starts_with("cuGraphInstantiate") || name == "cuDevicePrimaryCtxRetain") {
    *static_cast<void**>(first) = &only_object;
  }
}

}  // namespace

// The symbol is the name after cuda.h's renaming.
#define WEFT_TEXT(name) #name
#define WEFT_MOCK(function)                                                   \
  int mock_##function(void* first, uint64_t second) asm(WEFT_TEXT(function)); \
  int mock_##function(void* first, uint64_t second) {                         \
    answer(#function, first, second);                                         \
    return CUDA_SUCCESS;                                                      \
  }
WEFT_DRIVER_FUNCTIONS(WEFT_MOCK)
WEFT_MOCK(cuDriverGetVersion)

// From now on each call is named on standard output.
extern "C" void mock_forbid_calls() {
  calls_are_forbidden = true;
}
