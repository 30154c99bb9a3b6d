#include "kernels/cuda/driver/nvtx.hpp"

#include <nvtx3/nvToolsExt.h>

namespace weft::impl::cuda {
namespace {

// Null with no tool.
nvtxDomainHandle_t domain() {
  static auto* const handle = nvtxDomainCreateA("Weft");
  return handle;
}

}  // namespace

bool is_profiled() noexcept {
  return domain() != nullptr;
}

void push_range(const char* name) noexcept {
  nvtxEventAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = sizeof(attributes);
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = name;
  nvtxDomainRangePushEx(domain(), &attributes);
}

void pop_range() noexcept {
  nvtxDomainRangePop(domain());
}

}  // namespace weft::impl::cuda
