#include "kernels/cuda/modules/ptx_entries.hpp"

#include <algorithm>
#include <charconv>

#include "kernels/cuda/modules/source_tokens.hpp"

namespace weft::impl::cuda {
namespace {

// 0 unless the whole text is a number.
uint64_t number_in(std::string_view text) {
  uint64_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

// Reads a list such as `name(.param .u64 a, .param .align 16 .b8 b[32]`.
KernelSignature read_entry(std::string_view header) {
  const std::vector<std::string_view> tokens = source_tokens(header);
  std::vector<uint64_t> sizes;
  for (size_t at = 1; at < tokens.size(); ++at) {
    const bool is_directive = tokens[at - 1] == ".";
    if (is_directive && tokens[at] == "param") {
      sizes.push_back(0);
    } else if (sizes.empty()) {
      continue;
    } else if (is_directive && sizes.back() == 0) {
      sizes.back() = number_in(tokens[at].substr(1)) / 8;
    } else if (tokens[at - 1] == "[") {
      sizes.back() *= number_in(tokens[at]);
    }
  }
  return {std::string(tokens.at(0)), sizes};
}

}  // namespace

std::vector<KernelSignature> find_ptx_entries(std::string_view ptx) {
  constexpr std::string_view k_entry = ".entry ";
  std::vector<KernelSignature> kernels;
  for (size_t at = ptx.find(k_entry); at != std::string_view::npos;
       at = ptx.find(k_entry, at + 1)) {
    const size_t line = ptx.rfind('\n', at) + 1;
    const std::string_view linkage = ptx.substr(line, at - line);
    const size_t close = ptx.find(')', at);
    // A kernel that another one launches is also declared ahead, with no body.
    const size_t next = ptx.find_first_of("{;", close);
    if ((linkage.empty() || linkage == ".visible " || linkage == ".weak ") &&
        next != std::string_view::npos && ptx[next] == '{') {
      const size_t start = at + k_entry.size();
      kernels.push_back(read_entry(ptx.substr(start, close - start)));
    }
  }
  return kernels;
}

}  // namespace weft::impl::cuda
