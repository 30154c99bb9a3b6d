// Compiling CUDA source at run time. None of it needs a GPU or the driver.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/cuda/jit/cache_folder.hpp"

namespace weft::impl::cuda {

struct NamedSource {
  std::string name;
  std::string text;
};

// The source is C++20. It can include the given headers and those embedded in the library.
struct CompileRequest {
  NamedSource source;
  int architecture = 0;  // as 90 for compute capability 9.0
  std::vector<std::string> options;
  std::vector<NamedSource> headers;
  std::vector<std::string> name_expressions;
  bool names_only = false;  // lower the name expressions, and make no code
  // If given, it is asked from time to time. Once it is true the compile fails, with INTERNAL.
  std::function<bool()> must_stop{};
};

// Whether one of the request's options starts with one of `prefixes`.
inline bool has_option(const CompileRequest& request,
                       std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(request.options, [&](std::string_view option) {
    option.remove_prefix(std::min(option.find_first_not_of(" \t"), option.size()));
    return std::ranges::any_of(prefixes, [&](auto prefix) { return option.starts_with(prefix); });
  });
}

struct CompiledModule {
  std::string image;  // what the driver loads: a cubin, or PTX for a GPU that NVRTC does not know
  std::string ptx;
  std::string log;
  std::vector<std::string> lowered_names;  // of the name expressions
};

// Reads the cache on disk, or compiles and adds to it. A COMPILE error carries the log.
CompiledModule compile(const CompileRequest& request,
                       const CacheSettings& settings = CacheSettings::from_environment());

// Only reads the cache on disk.
std::optional<CompiledModule> read_compiled(const CompileRequest& request,
                                            const CacheSettings& settings);

struct CompilerStats {
  uint64_t compiled = 0;
  uint64_t read_from_disk = 0;
};

CompilerStats compiler_stats();

// NVRTC's version and file. Throws UNSUPPORTED if it cannot be opened.
std::string describe_compiler();

}  // namespace weft::impl::cuda
