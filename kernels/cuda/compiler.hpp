// Compiling CUDA source at run time. None of it needs a GPU or the driver.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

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
};

struct CompiledModule {
  std::string image;  // what the driver loads
  std::string ptx;
  std::string log;
  std::vector<std::string> lowered_names;  // of the name expressions
};

// Reads the cache on disk, or compiles and adds to it. A COMPILE error carries the log.
CompiledModule compile(const CompileRequest& request);

struct CompilerStats {
  uint64_t compiled = 0;
  uint64_t read_from_disk = 0;
};

CompilerStats compiler_stats();

// NVRTC's version and file. Throws UNSUPPORTED if it cannot be opened.
std::string describe_compiler();

}  // namespace weft::impl::cuda
