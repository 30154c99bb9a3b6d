#include "kernels/support/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include "kernels/support/error.hpp"

namespace weft::impl {

SharedLibrary::SharedLibrary(std::string_view title, const std::vector<std::string>& candidates) {
  std::string reason;
  for (const std::string& candidate : candidates) {
    handle_ = dlopen(candidate.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle_ != nullptr) {
      const link_map* map = nullptr;
      path_ =
          dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : candidate;
      return;
    }
    const char* message = dlerror();
    if (reason.empty() && message != nullptr) {
      reason = message;
    }
  }
  fail(ErrorCode::unsupported, title, " could not be opened: ", reason);
}

bool SharedLibrary::is_loaded(const char* name) {
  return dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

void* SharedLibrary::find(const char* symbol) const {
  return dlsym(handle_, symbol);
}

void* SharedLibrary::address_of(const char* symbol) const {
  void* address = find(symbol);
  if (address == nullptr) {
    fail(ErrorCode::unsupported, path_, " lacks ", symbol, "; a newer version is needed");
  }
  return address;
}

}  // namespace weft::impl
