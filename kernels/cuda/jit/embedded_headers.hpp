#pragma once

#include <span>

namespace weft::impl::cuda {

struct EmbeddedHeader {
  const char* name;  // as written in an #include
  const char* text;
};

// The build generates the definition; see embed_headers.cmake.
std::span<const EmbeddedHeader> embedded_headers();

}  // namespace weft::impl::cuda
