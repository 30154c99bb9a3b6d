#pragma once

#include <string_view>
#include <vector>

namespace weft::impl::cuda {

// The words and single punctuation marks of C++ or PTX, without comments, string literals and
// preprocessor lines. A number is a word.
std::vector<std::string_view> source_tokens(std::string_view source);

bool is_identifier(std::string_view token);

}  // namespace weft::impl::cuda
