#include "kernels/common/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <numeric>
#include <vector>

namespace weft::impl {
namespace {

constexpr size_t k_longest_quotation = 200;

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

void append_text(std::string& text, double value) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

std::string quoted_text(std::string_view text) {
  constexpr std::string_view k_hex = "0123456789abcdef";
  const auto continues_character = [&](size_t i) { return (text[i] & 0xc0) == 0x80; };
  size_t length = std::min(text.size(), k_longest_quotation);
  while (length > 0 && length < text.size() && continues_character(length)) {
    --length;
  }

  std::string result = "\"";
  for (const char letter : text.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ') {
      result += text_of("\\x", k_hex[byte / 16], k_hex[byte % 16]);
    } else {
      result += letter;
    }
  }
  return result + (length < text.size() ? "...\"" : "\"");
}

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> candidates) {
  name = name.substr(0, k_longest_quotation);
  std::string_view nearest;
  size_t least = std::numeric_limits<size_t>::max();
  for (const std::string_view candidate : candidates) {
    const size_t distance = edit_distance(name, candidate);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace weft::impl
