#include "capi/runtime/device.hpp"

#include <charconv>
#include <cstdlib>
#include <map>

#include "capi/runtime/deferred.hpp"
#include "capi/runtime/stream.hpp"
#include "kernels/cpu/cpu.hpp"
#include "kernels/cuda/cuda.hpp"

namespace weft::impl {

Device::Device(std::unique_ptr<Backend> backend)
    : Counted(k_tag),
      backend_(std::move(backend)),
      default_stream_(new Stream(*this, backend_->make_queue(0))) {
  make_immortal();
  default_stream_->make_immortal();
  default_stream_->timeline().make_immortal();
}

Device& Device::host() {
  static auto* const device = new Device(cpu::make_backend());
  return *device;
}

Device& Device::open_gpu(int ordinal) {
  struct Opened {
    ForkSafeMutex mutex;
    std::map<int, Device*> devices;
  };
  static auto* const opened = new Opened;

  const std::scoped_lock lock(opened->mutex);
  Device*& device = opened->devices[ordinal];
  if (device == nullptr) {
    device = new Device(cuda::make_backend(ordinal));
  }
  device->backend().check_usable();
  return *device;
}

Device& Device::open_named(std::string_view selector, std::string_view source) {
  if (selector == "cpu" || selector == "cpu:0") {
    return host();
  }
  if (selector == "cuda") {
    return open_gpu(0);
  }
  constexpr std::string_view k_prefix = "cuda:";
  if (selector.starts_with(k_prefix)) {
    int ordinal = -1;
    const char* end = selector.data() + selector.size();
    const auto parsed = std::from_chars(selector.data() + k_prefix.size(), end, ordinal);
    if (parsed.ptr == end && ordinal >= 0) {
      return open_gpu(ordinal);
    }
  }
  refuse(source, " is ", quoted_text(selector), R"(; it must be "cpu", "cuda" or "cuda:N")");
}

Device& Device::open(const char* selector) {
  if (selector != nullptr) {
    return open_named(selector, "selector");
  }
  const char* preferred = std::getenv("WEFT_DEVICE");
  if (preferred != nullptr && *preferred != '\0') {
    return open_named(preferred, "the environment variable WEFT_DEVICE");
  }
  Device* gpu = nullptr;
  for (int ordinal = 0; gpu == nullptr && ordinal < cuda::device_count(); ++ordinal) {
    ignoring_errors([&] { gpu = &open_gpu(ordinal); });
  }
  return gpu != nullptr ? *gpu : host();
}

int Device::count() {
  return 1 + cuda::device_count();
}

Device& Device::open_at(int index) {
  if (index == 0) {
    return host();
  }
  if (index < 0 || index >= count()) {
    refuse("index is ", index, "; it must be from 0 to ", count() - 1);
  }
  return open_gpu(index - 1);
}

void Device::synchronize() const {
  const Checks::Moment before = Checks::now();
  backend_->synchronize();
  run_deferred_of(*this);
  Checks::close_and_report(*this, nullptr, before);
}

}  // namespace weft::impl
