// The threads come from std::async, in random_programs.cpp.

#include "tests/api/fusion/random_programs.hpp"
#include "tests/support/catch.hpp"

namespace weft::test {

TEST_CASE("fusion changes no bit on several threads", "[threaded]") {
  using enum Move;
  Theme theme{.moves = {{compute, 12},
                        {view, 1},
                        {reduce, 2},
                        {pair_up, 1},
                        {change_stream, 1},
                        {release, 1},
                        {flush, 1},
                        {read, 1}},
              .move_count = 14,
              .variety = 3,
              .cpu_seeds = 50,
              .gpu_kernels = 30};
  theme.threads = GENERATE(Threads::sharing, Threads::in_turn, Threads::apart);
  CAPTURE(theme.threads);
  if (theme.threads != Threads::sharing) {
    theme.moves.push_back({write, 5});
  }
  check_random_programs(theme);
}

}  // namespace weft::test
