#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit of a reduction") {
  using enum Move;
  check_random_programs({.moves = {{reduce, 6},
                                   {reduce_several, 2},
                                   {reduce_product, 2},
                                   {compute, 1},
                                   {view, 1},
                                   {create, 1}},
                         .move_count = 4,
                         .lengths = row_lengths()});
}

}  // namespace weft::test
