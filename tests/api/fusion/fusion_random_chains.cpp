#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit of programs that are too long for one kernel", "[cpu]") {
  using enum Move;
  check_random_programs({.moves = {{compute, 30},
                                   {write, 8},
                                   {exchange, 2},
                                   {reduce_in_place, 1},
                                   {write_overlap, 2},
                                   {create, 1},
                                   {view, 2},
                                   {stencil, 1},
                                   {normalize, 2},
                                   {reduce, 1}},
                         .move_count = 300,
                         .cpu_seeds = 20});
}

}  // namespace weft::test
