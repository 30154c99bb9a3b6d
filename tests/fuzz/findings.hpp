// What the fuzzers share. To libFuzzer, a finding is a process that aborts.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <iostream>
#include <string>
#include <string_view>
#include <weft/array.hpp>

namespace weft::fuzz {

inline void require(bool holds, std::string_view rule) {
  if (!holds) {
    std::cerr << "BROKEN: " << rule << '\n';
    std::abort();
  }
}

/** Bad input must get one of the documented codes, and a message that is safe to print. */
inline void require_refusal(const Error& error, std::initializer_list<ErrorCode> codes) {
  const std::string message = error.what();
  require(std::ranges::count(codes, error.code()) == 1, "a documented code for: " + message);
  require(message.size() < 2000, "a short message: " + message);
  require(std::ranges::none_of(message, [](unsigned char c) { return c < ' ' && c != '\n'; }),
          "no control characters in: " + message);
}

/** The elements in row-major order. */
inline std::string contents(const Array& array) {
  std::string bytes(array.nbytes(), '\0');
  array.to_host(bytes.data(), bytes.size());
  return bytes;
}

inline const Device& cpu() {
  static const Device device = Device::cpu();
  return device;
}

}  // namespace weft::fuzz
