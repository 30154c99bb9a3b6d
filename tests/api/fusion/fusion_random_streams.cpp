#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit across streams") {
  using enum Move;
  check_random_programs({.moves = {{change_stream, 5},
                                   {compute, 8},
                                   {write, 4},
                                   {view, 1},
                                   {reduce, 2},
                                   {pair_up, 1},
                                   {release, 1},
                                   {flush, 1},
                                   {read, 1}},
                         .move_count = 16,
                         .variety = 3});
}

}  // namespace weft::test
