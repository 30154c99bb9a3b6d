// Classes of ASCII characters. Those of <cctype> change with the locale.
#pragma once

namespace weft::impl {

constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

constexpr bool is_space(char letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

constexpr char to_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool starts_name(char letter) {
  return letter == '_' || (to_lower(letter) >= 'a' && to_lower(letter) <= 'z');
}

constexpr bool continues_name(char letter) {
  return starts_name(letter) || is_digit(letter);
}

}  // namespace weft::impl
