#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::impl {

// A library opened at run time, and never closed.
class SharedLibrary {
 public:
  // Opens the first candidate that loads. If none does, the UNSUPPORTED error names `title` and
  // gives the loader's reason for the first.
  SharedLibrary(std::string_view title, const std::vector<std::string>& candidates);

  // Sets a function pointer, or throws UNSUPPORTED.
  template <class Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(address_of(symbol));
  }

  // Sets it to null if the library lacks the symbol.
  template <class Function>
  void bind_if_present(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(find(symbol));
  }

  // Whether the process has loaded it already.
  static bool is_loaded(const char* name);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  void* find(const char* symbol) const;
  void* address_of(const char* symbol) const;

  void* handle_ = nullptr;
  std::string path_;
};

}  // namespace weft::impl
