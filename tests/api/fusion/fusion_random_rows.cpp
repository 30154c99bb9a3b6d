#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit when a reduction is broadcast back") {
  using enum Move;
  check_random_programs(
      {.moves =
           {{normalize, 6}, {reduce_in_place, 3}, {compute, 2}, {reduce, 1}, {view, 1}, {write, 1}},
       .move_count = 4,
       .lengths = row_lengths()});
}

}  // namespace weft::test
