// A libcuda.so.1 that computes nothing, so that the host's side of the CUDA device can be watched
// on a machine with no GPU. Every function succeeds, and few do more.

#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "kernels/cuda/driver.hpp"

namespace {

bool calls_are_printed = false;
int busy_answers = 0;
unsigned memory_type = 0;
uint64_t only_object = 0;  // every handle points here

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

CUresult answer(std::string_view name, void* first, uint64_t second, void** third) {
  if (calls_are_printed) {
    std::printf("%.*s was called\n", static_cast<int>(name.size()), name.data());
  }
  if (name == "cuStreamQuery" && busy_answers > 0) {
    --busy_answers;
    return CUDA_ERROR_NOT_READY;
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
  } else if (name == "cuStreamGetCtx") {
    *std::bit_cast<void**>(second) = &only_object;
  } else if (name == "cuPointerGetAttributes") {
    *static_cast<unsigned*>(third[0]) = memory_type;  // which is asked for first
  }
  return CUDA_SUCCESS;
}

}  // namespace

// The symbol is the name after cuda.h's renaming.
#define WEFT_TEXT(name) #name
#define WEFT_MOCK(function)                                                                 \
  int mock_##function(void* first, uint64_t second, void** third) asm(WEFT_TEXT(function)); \
  int mock_##function(void* first, uint64_t second, void** third) {                         \
    return answer(#function, first, second, third);                                         \
  }
WEFT_DRIVER_FUNCTIONS(WEFT_MOCK)
WEFT_MOCK(cuDriverGetVersion)

// From now on each call is named on standard output.
extern "C" void mock_print_calls() {
  calls_are_printed = true;
}

// So many queries find their stream still at work.
extern "C" void mock_stay_busy(int queries) {
  busy_answers = queries;
}

// From now on every address is of memory that the driver manages.
extern "C" void mock_manage_all_memory() {
  memory_type = CU_MEMORYTYPE_DEVICE;
}
