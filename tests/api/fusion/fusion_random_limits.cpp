#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit when allocations fail and calls are tried again") {
  using enum Move;
  check_random_programs({.moves = {{limit, 4},
                                   {hoard, 4},
                                   {compute, 9},
                                   {write, 4},
                                   {exchange, 2},
                                   {reduce_in_place, 1},
                                   {write_overlap, 1},
                                   {view, 1},
                                   {reduce, 2},
                                   {normalize, 1},
                                   {pair_up, 1},
                                   {unfused, 1},
                                   {flush, 1},
                                   {read, 2}},
                         .move_count = 16,
                         .lengths = {130, 1000, 4096},
                         .variety = 3});
}

}  // namespace weft::test
