#include "tests/support/temp_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace weft::test {

TempFolder::TempFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "weft-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "mkdtemp " + pattern);
  }
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace weft::test
