#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit in and around graphs") {
  using enum Move;
  check_random_programs({.moves = {{capture, 4},
                                   {replay, 3},
                                   {compute, 8},
                                   {write, 4},
                                   {view, 1},
                                   {create, 1},
                                   {reduce, 1},
                                   {normalize, 1},
                                   {pair_up, 1},
                                   {unfused, 1},
                                   {release, 1},
                                   {read, 1}},
                         .move_count = 16,
                         .variety = 3});
}

}  // namespace weft::test
