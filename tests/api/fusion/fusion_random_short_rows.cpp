#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit of short reductions, alone or inside others") {
  using enum Move;
  check_random_programs({.moves = {{reduce_twice, 4},
                                   {normalize, 3},
                                   {reduce_in_place, 2},
                                   {reduce, 2},
                                   {reduce_several, 1},
                                   {view, 2},
                                   {write, 2},
                                   {write_overlap, 1}},
                         .move_count = 6,
                         .lengths = {2, 3, 4, 8, 15, 16, 17, 40, 600}});
}

}  // namespace weft::test
