#include "kernels/cuda/jit/cache_folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <limits>

#include "kernels/support/text.hpp"

namespace weft::impl::cuda {
namespace {

constexpr uint64_t k_default_limit = uint64_t{512} << 20U;

std::string_view environment(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

std::string folder_path() {
  if (const auto chosen = environment("WEFT_CACHE_DIR"); !chosen.empty()) {
    std::error_code ignored;
    return std::filesystem::absolute(chosen, ignored);
  }
  if (const auto caches = environment("XDG_CACHE_HOME"); caches.starts_with('/')) {
    return text_of(caches, "/weft");
  }
  const auto home = environment("HOME");
  return home.starts_with('/') ? text_of(home, "/.cache/weft") : "";
}

void make_folders(const std::string& path) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

// A number of bytes, with K, M or G after it if wanted. Anything else leaves the default.
uint64_t cache_size_limit() {
  const std::string_view text = environment("WEFT_CACHE_SIZE");
  uint64_t count = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  const std::string_view unit = text.substr(rest - text.data());
  if (error != std::errc() || unit.size() > 1) {
    return k_default_limit;
  }
  if (unit.empty()) {
    return count;
  }
  const size_t letter = std::string_view("KkMmGg").find(unit);
  if (letter == std::string_view::npos) {
    return k_default_limit;
  }
  const uint64_t shift = 10 * (1 + (letter / 2));
  return std::min(count, std::numeric_limits<uint64_t>::max() >> shift) << shift;
}

}  // namespace

CacheSettings CacheSettings::from_environment() {
  return {.folder = folder_path(), .size_limit = cache_size_limit()};
}

Descriptor open_cache_folder(const std::string& path) {
  const auto open_folder = [&] { return open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); };
  Descriptor folder(open_folder());
  if (folder.get() < 0 && errno == ENOENT) {
    make_folders(path);
    folder.reset(open_folder());
  }
  if (!private_status(folder)) {
    folder.reset();
  }
  return folder;
}

std::optional<struct stat> private_status(const Descriptor& file) {
  struct stat status{};
  if (file.get() < 0 || fstat(file.get(), &status) != 0 || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return std::nullopt;
  }
  return status;
}

}  // namespace weft::impl::cuda
