// Building messages and source text, whatever the process's locale.
#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>

namespace weft::impl {

inline void append_text(std::string& text, std::string_view part) {
  text += part;
}

// The shortest form that reads back as the same value.
void append_text(std::string& text, double value);

template <std::integral T>
void append_text(std::string& text, T value) {
  if constexpr (std::same_as<T, char>) {
    text += value;
  } else {
    text += std::to_string(value);
  }
}

// Types of this namespace join in by overloading append_text.
template <class... Parts>
std::string text_of(const Parts&... parts) {
  std::string text;
  (append_text(text, parts), ...);
  return text;
}

// A caller's text in quotes, cut to a length that suits a message, with control bytes escaped.
std::string quoted_text(std::string_view text);

// A clause for a message that names the candidate which `name` misspells; empty if none is near.
std::string suggestion(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace weft::impl
