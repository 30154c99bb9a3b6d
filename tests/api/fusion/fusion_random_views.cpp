#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit through views of pending values") {
  using enum Move;
  check_random_programs(
      {.moves = {{view, 8}, {stencil, 3}, {compute, 3}, {create, 2}, {release, 1}}});
}

}  // namespace weft::test
