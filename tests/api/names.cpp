// The version, and the constants of each enumeration against their names.

#include <string>

#include "tests/support/test.hpp"

namespace weft::test {

TEST_CASE("the library has the version of its headers") {
  CHECK(version() == WEFT_VERSION);
  CHECK(version_string() == std::to_string(WEFT_VERSION_MAJOR) + "." +
                                std::to_string(WEFT_VERSION_MINOR) + "." +
                                std::to_string(WEFT_VERSION_PATCH));
  CHECK(fails([] { return dtype_from_name("complex64"); }, {"complex64"}));
  CHECK(holds<float>(upload<float>({1, 2}), {1, 2}));
}

}  // namespace weft::test
