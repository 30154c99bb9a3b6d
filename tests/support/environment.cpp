#include "tests/support/environment.hpp"

#include <cstdlib>

namespace weft::test {

const Device& device() {
  static const Device opened = Device::open();
  return opened;
}

bool on_gpu() {
  return device().kind() == DeviceKind::cuda;
}

std::filesystem::path data_folder() {
  const char* chosen = std::getenv("WEFT_TEST_DATA");
  return chosen != nullptr ? chosen : WEFT_DEFAULT_TEST_DATA;
}

}  // namespace weft::test
