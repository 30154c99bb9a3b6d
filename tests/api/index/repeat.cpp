// Repeating by counts.

#include <limits>

#include "tests/support/test.hpp"

namespace weft::test {

using std::int64_t;

TEST_CASE("repeat takes a count for each position, or one for all") {
  const Array x = upload<int>({1, 2, 3, 4}, {2, 2});
  CHECK(holds<int>(repeat(x, upload<int>({0, 2})), {3, 4, 3, 4}, {2, 2}));
  CHECK(holds<int>(repeat(x, upload<std::uint8_t>({2, 1}), -1), {1, 1, 2, 3, 3, 4}, {2, 3}));
  CHECK(holds<int>(repeat(x, 2, 1), {1, 1, 2, 2, 3, 3, 4, 4}, {2, 4}));
  CHECK(holds<int>(repeat(x, 0), {}, {0, 2}));
}

TEST_CASE("a given length cuts or pads the result") {
  const Array x = upload<int>({7, 8, 9});
  CHECK(holds<int>(repeat(x, 2, 0, 3), {7, 7, 8}));
  CHECK(holds<int>(repeat(x, upload<int>({1, 0, 2}), 0, 5), {7, 9, 9, 0, 0}));
  constexpr auto k_most = std::numeric_limits<std::uint64_t>::max();
  CHECK(holds<int>(repeat(x, upload<std::uint64_t>({1, k_most, k_most}), 0, 4), {7, 8, 8, 8}));
  repeat_into(x, x - 6, x);
  CHECK(holds<int>(x, {7, 8, 8}));
}

TEST_CASE("a negative count is reported, and changes nothing") {
  const Array x = upload<int>({7, 8, 9});
  const Array into = zeros<int>(device(), 3);
  const auto reports = [](const auto& work) {
    return fails(
        [&] {
          work();
          device().synchronize();
        },
        {"Repeat met the count -", "negative"}, ErrorCode::out_of_range);
  };
  CHECK(reports([&] { repeat_into(x, upload<std::int8_t>({2, -1, 1}), into); }));
  CHECK(holds<int>(into, {0, 0, 0}));
  CHECK(reports([&] { return repeat(x, upload<int>({0, -5, 0})); }));
}

TEST_CASE("repeat is captured unless it must wait for its length") {
  const Stream stream = Stream::create(device());
  const Array x = from_host<int>(stream, {7, 8});
  const Array counts = from_host<int>(stream, {1, 2});
  Array uneven;
  Array even;
  const Graph graph = capture(stream, [&] {
    CHECK(fails([&] { return repeat(x, counts); }, {"WeftArray_Repeat", "capturing"}));
    uneven = repeat(x, counts, 0, 3);
    even = repeat(x, 2);
  });
  counts.assign(3 - counts);
  graph.launch();
  CHECK(holds<int>(uneven, {7, 7, 8}));
  CHECK(holds<int>(even, {7, 7, 8, 8}));
}

TEST_CASE("repeat refuses bad arguments") {
  const Array x = upload<int>({7, 8, 9, 10});
  constexpr int64_t k_huge = int64_t{1} << 62;
  CHECK(fails([&] { return repeat(x, 1.5); }, {"counts", "integer"}));
  CHECK(fails([&] { return repeat(x, -1); }, {"counts is -1"}));
  CHECK(fails([&] { return repeat(x, upload<int>({1, 2})); }, {"counts", "(2,)", "(4,)"}));
  CHECK(fails([&] { return repeat(x, 1, 0, -2); }, {"length is -2"}));
  CHECK(fails([&] { return repeat(x, k_huge); }, {"sum of counts"}));
  CHECK(fails([&] { return repeat(x, full<int64_t>(device(), 4, k_huge)); }, {"sum of counts"}));
  CHECK(fails([&] { repeat_into(x, 1, x.reshape({2, 2})); }, {"into", "(2, 2)"}));
}

}  // namespace weft::test
