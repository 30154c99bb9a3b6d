#pragma once

#include <string>
#include <vector>

namespace weft::impl::cuda {

// Where to look for a library of the CUDA Toolkit: the loader's folders, then the usual toolkits.
std::vector<std::string> toolkit_candidates(const char* file);

}  // namespace weft::impl::cuda
