#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit of shared memory, in scopes and out") {
  using enum Move;
  check_random_programs({.moves = {{share, 4},
                                   {scope, 3},
                                   {compute, 9},
                                   {write, 5},
                                   {write_overlap, 2},
                                   {view, 1},
                                   {reduce, 1},
                                   {pair_up, 1},
                                   {release, 1},
                                   {read, 1}},
                         .move_count = 18,
                         .variety = 3});
}

}  // namespace weft::test
