#include "kernels/cuda/driver/toolkit.hpp"

#include <cstdlib>

#include "kernels/support/text.hpp"

namespace weft::impl::cuda {

std::vector<std::string> toolkit_candidates(const char* file) {
  std::vector<std::string> toolkits{"/usr/local/cuda", "/usr/local/cuda-13", "/opt/cuda"};
  for (const char* variable : {"CUDA_PATH", "CUDA_HOME"}) {
    if (const char* folder = secure_getenv(variable); folder != nullptr && *folder != '\0') {
      toolkits.insert(toolkits.begin(), folder);
    }
  }
  std::vector<std::string> candidates{file};
  for (const std::string& toolkit : toolkits) {
    candidates.push_back(text_of(toolkit, "/lib64/", file));
    candidates.push_back(text_of(toolkit, "/lib/", file));
  }
  return candidates;
}

}  // namespace weft::impl::cuda
