#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit when memory is overwritten") {
  using enum Move;
  check_random_programs({.moves = {{write, 6},
                                   {exchange, 3},
                                   {write_overlap, 4},
                                   {compute, 5},
                                   {view, 2},
                                   {stencil, 1},
                                   {release, 1},
                                   {read, 1},
                                   {unfused, 1}}});
}

}  // namespace weft::test
