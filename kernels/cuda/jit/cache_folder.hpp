// Where the kernel cache lies and how large it may grow, as the environment says.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>

#include "kernels/support/descriptor.hpp"

namespace weft::impl::cuda {

uint64_t cache_size_limit();

// Makes the folder if it is missing. One that is not private is not opened.
Descriptor open_cache_folder();

// The status of an open file or folder, if it is this user's and no one else can write it.
std::optional<struct stat> private_status(const Descriptor& file);

}  // namespace weft::impl::cuda
