#pragma once

#include <string_view>

namespace weft::impl {

enum class ImageFormat : unsigned char { ptx, cubin, fatbin };

// The driver is not told an image's size, so this refuses one that points past its own end.
ImageFormat check_module_image(std::string_view image);

}  // namespace weft::impl
