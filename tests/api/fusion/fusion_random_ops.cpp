#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit of any op or dtype") {
  using enum Move;
  check_random_programs({.moves = {{compute, 12}, {create, 2}, {release, 1}, {read, 1}},
                         .move_count = 14,
                         .variety = 70});
}

}  // namespace weft::test
