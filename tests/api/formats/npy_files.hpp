// The bytes of .npy files, made without the library.
#pragma once

#include <cstddef>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace weft::test {

inline void write_file(const std::string& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

inline std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string dictionary(const std::string& descr, const std::string& shape,
                              const std::string& fortran_order = "False") {
  return "{'descr': '" + descr + "', 'fortran_order': " + fortran_order + ", 'shape': " + shape +
         ", }";
}

/** A file whose header has no padding but what `text` holds. */
inline std::string npy_file(const std::string& text, const std::string& data = "",
                            char version = 1) {
  std::string bytes = std::string("\x93NUMPY") + version + '\0';
  for (int place = 0; place < (version == 1 ? 2 : 4); ++place) {
    bytes += static_cast<char>((text.size() + 1) >> (8 * place));
  }
  return bytes + text + '\n' + data;
}

}  // namespace weft::test
