#include "kernels/cuda/driver/driver.hpp"

#include "kernels/cuda/driver/versions.hpp"
#include "kernels/support/error.hpp"
#include "kernels/support/insulation.hpp"
#include "kernels/support/process.hpp"
#include "kernels/support/shared_library.hpp"

namespace weft::impl::cuda {
namespace {

constexpr int k_least_version = 13000;

Driver open_driver() {
  const SharedLibrary library("the NVIDIA driver", {"libcuda.so.1"});
  decltype(cuDriverGetVersion)* get_version = nullptr;
  library.bind(get_version, "cuDriverGetVersion");
  int version = 0;
  get_version(&version);
  const std::string version_text = text_of("CUDA ", version / 1000, ".", version % 1000 / 10);
  if (version < k_least_version) {
    fail(ErrorCode::unsupported, "the NVIDIA driver in ", library.path(), " supports ",
         version_text, "; Weft needs CUDA 13 (driver 580) or later");
  }

  Driver functions;
#define WEFT_TEXT(name) #name
#define WEFT_BIND(function)                                   \
  library.bind(functions.function.call, WEFT_TEXT(function)); \
  functions.function.name = #function;
  WEFT_DRIVER_FUNCTIONS(WEFT_BIND)
#undef WEFT_BIND
#undef WEFT_TEXT
  functions.description = text_of(version_text, ", ", library.path());
  return functions;
}

struct Start {
  int generation = fork_generation();
  int device_count = 0;
  std::string failure;
};

Start try_to_start() {
  Start start;
  try {
    CUresult result = driver().cuInit.call(0);
    if (result == CUDA_SUCCESS) {
      result = driver().cuDeviceGetCount.call(&start.device_count);
    }
    if (result != CUDA_SUCCESS) {
      start.failure = "the NVIDIA driver did not start: " + describe_result(result);
    }
  } catch (const Error& error) {
    start.failure = error.what();
  }
  return start;
}

}  // namespace

const Driver& driver() {
  static const auto* const functions = new Driver(open_driver());
  return *functions;
}

std::string describe_result(CUresult result) {
  const char* name = nullptr;
  const char* meaning = nullptr;
  driver().cuGetErrorName.call(result, &name);
  driver().cuGetErrorString.call(result, &meaning);
  if (name == nullptr || meaning == nullptr) {
    return text_of("CUDA error ", static_cast<int>(result));
  }
  return text_of(name, " (", meaning, ")");
}

int start_driver() {
  static const auto* const start = new Start(try_to_start());
  if (!start->failure.empty()) {
    fail(ErrorCode::no_device, "no GPU can be used: ", start->failure);
  }
  if (start->generation != fork_generation()) {
    fail(ErrorCode::no_device,
         "no GPU can be used: this process was forked after CUDA was started");
  }
  return start->device_count;  // NOLINT(clang-analyzer-core.uninitialized.UndefReturn): it is set
}

int device_count() {
  int count = 0;
  ignoring_errors([&] { run_insulated([&] { count = start_driver(); }); });
  return count;
}

std::string describe_driver() {
  return driver().description;
}

}  // namespace weft::impl::cuda
