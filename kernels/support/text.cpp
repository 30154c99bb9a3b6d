#include "kernels/support/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace weft::impl {
namespace {

constexpr size_t k_longest_quotation = 200;

// The optimal string alignment distance: an edit adds, drops or changes a letter, or swaps two.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> last = row;
  for (size_t i = 0; i < a.size(); ++i) {
    const std::vector<size_t> before_last = std::exchange(last, row);
    row[0] = i + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({last[j] + (a[i] == b[j] ? 0 : 1), last[j + 1] + 1, row[j] + 1});
      if (i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j]) {
        row[j + 1] = std::min(row[j + 1], before_last[j - 1] + 1);
      }
    }
  }
  return row.back();
}

// In lower case and with no letter doubled, since those slips seldom make another word.
std::string simplified(std::string_view name) {
  std::string letters;
  for (const char letter : name) {
    letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  letters.erase(std::ranges::unique(letters).begin(), letters.end());
  return letters;
}

// More would turn "median" into "mean".
size_t most_typos(size_t length) {
  return (length + 3) / 6;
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

std::string suggestion(std::string_view name, std::span<const std::string_view> candidates) {
  name = name.substr(0, k_longest_quotation);
  std::string text;
  std::pair least{std::numeric_limits<size_t>::max(), size_t{0}};
  for (const std::string_view candidate : candidates) {
    const size_t typos = edit_distance(simplified(name), simplified(candidate));
    const std::pair distance{typos, edit_distance(name, candidate)};
    if (typos <= most_typos(std::max(name.size(), candidate.size())) && distance < least) {
      least = distance;
      text = "; the nearest is " + quoted_text(candidate);
    }
  }
  return text;
}

}  // namespace weft::impl
