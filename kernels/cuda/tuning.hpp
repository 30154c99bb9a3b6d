// Overrides of launch settings, for measuring them.
#pragma once

#include <cstdlib>
#include <string>

namespace weft::impl::cuda {

inline int tuning(const char* name, int usual) {
  const char* setting = std::getenv((std::string("WEFT_TUNE_") + name).c_str());
  return setting != nullptr ? std::atoi(setting) : usual;
}

}  // namespace weft::impl::cuda
