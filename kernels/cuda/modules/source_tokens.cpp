#include "kernels/cuda/modules/source_tokens.hpp"

#include <algorithm>

namespace weft::impl::cuda {
namespace {

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '_' || letter == '$' || static_cast<unsigned char>(letter) > 0x7f;
}

size_t word_length(std::string_view text) {
  const bool is_number = is_digit(text[0]);
  const auto* end = std::ranges::find_if_not(
      text, [&](char letter) { return is_word_letter(letter) || (is_number && letter == '\''); });
  return end - text.begin();
}

// Up to and with the next `close` that no backslash escapes. The end of the line closes too.
size_t length_through(std::string_view text, char close) {
  size_t at = 1;
  while (at < text.size() && text[at] != close && text[at] != '\n') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, text.size());
}

// The length of what starts the text and is not a token; 0 if a token starts it.
size_t filler_length(std::string_view text) {
  if (text.starts_with("/*")) {
    const size_t close = text.find("*/", 2);
    return close == std::string_view::npos ? text.size() : close + 2;
  }
  if (text.starts_with("//") || text.starts_with('#')) {
    return length_through(text, '\n');
  }
  if (text.starts_with('"') || text.starts_with('\'')) {
    return length_through(text, text[0]);
  }
  return static_cast<unsigned char>(text[0]) <= ' ' ? 1 : 0;
}

}  // namespace

std::vector<std::string_view> source_tokens(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    size_t length = filler_length(source);
    if (length == 0) {
      length = std::max<size_t>(word_length(source), 1);
      tokens.push_back(source.substr(0, length));
    }
    source.remove_prefix(length);
  }
  return tokens;
}

bool is_identifier(std::string_view token) {
  return is_word_letter(token[0]) && !is_digit(token[0]);
}

}  // namespace weft::impl::cuda
