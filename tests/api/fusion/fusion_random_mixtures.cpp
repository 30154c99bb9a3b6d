#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit when all kinds of call are mixed") {
  using enum Move;
  Theme theme{
      .moves = {{compute, 4}, {write, 2}}, .move_count = 24, .lengths = {2, 4, 17, 20, 600}};
  for (const Move move : {create, view, stencil, write_overlap, exchange, reduce, reduce_in_place,
                          reduce_several, reduce_product, reduce_twice, normalize, pair_up, release,
                          read, flush, unfused, change_stream, limit, hoard}) {
    theme.moves.push_back({move, 1});
  }
  theme.cpu_seeds = 60;
  check_random_programs(theme);
}

}  // namespace weft::test
