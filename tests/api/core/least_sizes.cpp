// Methods that a GPU uses only for long arrays, each near its least size. None is tagged [large],
// so that the sanitizers see them.

#include <algorithm>
#include <vector>

#include "tests/support/test.hpp"

namespace weft::test {

TEST_CASE("a long row is sorted in stretches") {
  constexpr std::int64_t k_size = 13'000'001;
  CHECK(holds(sort(upload(shuffled<float>(k_size))), counting<float>(k_size)));
}

TEST_CASE("the top of a long row is found in a list of its chunks") {
  const TopK top = top_k(upload(shuffled<int>((1 << 25) + 1)), 100, 0, Top::smallest);
  CHECK(holds(top.values, counting<int>(100)));
}

TEST_CASE("many values are searched through a table of ranks") {
  constexpr std::int64_t k_keys = 100'000;
  constexpr std::int64_t k_values = 1 << 22;
  const auto value_at = [](std::int64_t i) { return i * 7919 % (4 * k_keys); };
  const Array sorted = upload(tabulate<int>(k_keys, [](auto i) { return 3 * i; }));
  const auto rank_at = [&](std::int64_t i) { return std::min((value_at(i) + 2) / 3, k_keys); };
  CHECK(holds(searchsorted(sorted, upload(tabulate<int>(k_values, value_at))),
              tabulate<std::int64_t>(k_values, rank_at)));
}

TEST_CASE("the counts of a long mask are summed by several blocks") {
  constexpr std::int64_t k_size = (1 << 24) + 5;
  const std::int64_t step = GENERATE(3, 1000);
  const Array mask = upload(tabulate<std::uint8_t>(k_size, [&](auto i) { return i % step == 0; }));
  CHECK(holds(flatnonzero(mask),
              tabulate<std::int64_t>(((k_size - 1) / step) + 1, [&](auto i) { return i * step; })));
}

TEST_CASE("Unique finds a value that its sample of the range has missed") {
  constexpr std::int64_t k_kinds = 1024;
  constexpr std::int64_t k_copies = 2048;
  std::vector<int> x = tabulate<int>(k_kinds * k_copies, [](auto i) { return i % k_kinds; });
  std::vector<int> values = counting<int>(k_kinds);
  std::vector<std::int64_t> counts(k_kinds, k_copies);
  if (GENERATE(false, true)) {
    constexpr int k_stray = 1 << 30;
    x.insert(x.begin() + 12'345, k_stray);
    values.push_back(k_stray);
    counts.push_back(1);
  }
  CHECK(holds(unique(upload(x)), values));
  CHECK(holds(unique_counts(upload(x)).counts, counts));
}

}  // namespace weft::test
