// Where the kernel cache lies and how large it may grow, as the environment says.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>

#include "kernels/support/descriptor.hpp"

namespace weft::impl::cuda {

struct CacheSettings {
  static CacheSettings from_environment();

  std::string folder;  // absolute, so that a compile in the background is not misled by chdir()
  uint64_t size_limit = 0;
};

// Makes the folder if it is missing. One that is not private is not opened.
Descriptor open_cache_folder(const std::string& path);

// The status of an open file or folder, if it is this user's and no one else can write it.
std::optional<struct stat> private_status(const Descriptor& file);

}  // namespace weft::impl::cuda
