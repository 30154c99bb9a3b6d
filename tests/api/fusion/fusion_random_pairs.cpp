#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit of large results that stay pending") {
  using enum Move;
  check_random_programs({.moves = {{pair_up, 4},
                                   {compute, 3},
                                   {reduce, 3},
                                   {normalize, 1},
                                   {view, 2},
                                   {write, 3},
                                   {release, 2},
                                   {flush, 2},
                                   {read, 1},
                                   {unfused, 1}},
                         .move_count = 8,
                         .cpu_seeds = 40});
}

}  // namespace weft::test
