// Generators: their counter, capture, threads and refusals. tests/numpy has the mapping in full.

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

constexpr std::int64_t k_words = std::int64_t{1} << 32U;
constexpr double k_infinity = std::numeric_limits<double>::infinity();

Array draw_64_bits(const Random& random, std::int64_t count) {
  return random.integers<std::int64_t>(count, INT64_MIN, INT64_MAX, Endpoint::included);
}

}  // namespace

TEST_CASE("seed 0 starts with the published block of Philox4x32-10") {
  const Random random(device(), 0);
  CHECK(holds<std::uint32_t>(random.integers<std::uint32_t>(4, 0, k_words),
                             {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  random.counter().assign(0);
  CHECK(holds<float>(random.uniform<float>(2), {0x6627e8p-24F, 0xe169c5p-24F}));
}

TEST_CASE("the counter counts blocks, and restores or skips ahead") {
  const Random random(device(), 7);
  CHECK(random.seed() == 7);
  CHECK(random.stream().get() == device().default_stream().get());
  const Array first = random.normal<float>(100'001);
  CHECK(holds_one<std::uint64_t>(random.counter(), 25'001));
  CHECK(random.uniform<double>({3, 0}).size() == 0);
  CHECK(holds_one<std::uint64_t>(random.counter(), 25'001));

  random.counter().assign(1000);
  CHECK(same(random.normal<float>(96'001), first[Slice::from(4000)]));
}

TEST_CASE("values depend neither on the device nor on the destination's layout") {
  const Shape shape{301, 67};
  const Array expected = Random(Device::cpu(), 3).normal<float>(shape, 1, 2);
  for (const Layout layout : k_layouts) {
    CAPTURE(layout);
    const LaidOut into(layout, counting<float>(size_of(shape)), shape);
    Random(device(), 3).normal_into(into.view(), 1, 2);
    CHECK(same(into.view(), expected));
    CHECK(into.gaps_are_intact());
  }
}

TEST_CASE("uniform values never round up to the upper bound") {
  const Random random(device(), 1);
  for (const DType dtype : {DType::float16, DType::bfloat16, DType::float32}) {
    const double low = dtype == DType::float32 ? 0x1p23 : 128;
    const Array values = random.uniform(100'000, dtype, low, low + 2);
    CHECK(min(values).item<double>() == low);
    CHECK(max(values).item<double>() < low + 2);
  }
}

TEST_CASE("each replay of a graph draws the next numbers") {
  const std::int64_t count = GENERATE(10, 50'000);
  const Stream stream = Stream::create(device());
  Random random(stream, 11);
  Array values;
  Array order;
  const Graph graph = capture(stream, [&] {
    CHECK(fails([&] { return Random(stream, 1); }, {"WeftRandom_Create", "capturing"}));
    values = random.normal<float>(count);
    order = random.permutation(count);
  });
  CHECK(holds_one<std::uint64_t>(random.counter(), 0));
  random.reset();

  const Random direct(device(), 11);
  for (int replay = 0; replay < 3; ++replay) {
    graph.launch();
    CHECK(same(values, direct.normal<float>(count)));
    CHECK(same(order, direct.permutation(count)));
  }
}

TEST_CASE("threads that share a generator get separate numbers", "[threaded]") {
  constexpr int k_threads = 4;
  constexpr int k_calls = 16;
  const std::int64_t count = GENERATE(6, 10'000);
  const bool own_streams = GENERATE(false, true);
  const Random random(device(), 5);
  const auto draw_rows = [&] {
    const Stream stream = own_streams ? Stream::create(device()) : random.stream();
    Array rows = empty<std::int64_t>(stream, {k_calls, count});
    for (int call = 0; call < k_calls; ++call) {
      random.integers_into(INT64_MIN, INT64_MAX, rows[call], Endpoint::included);
    }
    return rows.to_vector<std::int64_t>();
  };
  std::array<std::future<std::vector<std::int64_t>>, k_threads> parts;
  std::ranges::generate(parts, [&] { return std::async(std::launch::async, draw_rows); });
  std::vector<std::int64_t> drawn;
  for (auto& part : parts) {
    std::ranges::copy(part.get(), std::back_inserter(drawn));
  }

  auto expected = draw_64_bits(Random(device(), 5), std::ssize(drawn)).to_vector<std::int64_t>();
  std::ranges::sort(drawn);
  std::ranges::sort(expected);
  CHECK((drawn == expected));
}

TEST_CASE("a generator can draw into its own counter") {
  const Random random(device(), 0);
  random.integers_into(0, k_words, random.counter());
  CHECK(holds_one<std::uint64_t>(random.counter(), 0x6627e8d5));
}

TEST_CASE("random values past element 2^32 come from their own blocks", "[gpu][large][greedy]") {
  const Random random(device(), 9);
  const Array values = random.integers<std::uint8_t>(k_words + 1001, 0, 200);
  random.counter().assign((k_words - 1000) / 4);
  CHECK(same(values[Slice::from(k_words - 1000)], random.integers<std::uint8_t>(2001, 0, 200)));
}

TEST_CASE("bad draws are refused, and leave the counter alone") {
  const Random random(device(), 0);
  CHECK(fails([&] { return random.uniform<int>(3); }, {"WeftRandom_Uniform", "int32", "float"}));
  CHECK(fails([&] { return random.uniform<float>(3, 2, 1); }, {"low is 2", "high is 1"}));
  CHECK(fails([&] { return random.uniform<float>(3, std::nan(""), 1); }, {"low", "finite"}));
  CHECK(fails([&] { return random.uniform(3, DType::float16, 0, 1e5); }, {"high", "float16"}));
  CHECK(fails([&] { return random.uniform<float>(3, -3e38, 3e38); }, {"high - low"}));
  CHECK(fails([&] { return random.uniform<float>(-3); }, {"-3"}));
  CHECK(fails([&] { return random.normal<float>(3, 0, -1); }, {"stddev is -1"}));
  CHECK(fails([&] { return random.normal<double>(3, k_infinity, 1); }, {"mean", "finite"}));
  CHECK(fails([&] { return random.integers<float>(3, 0, 1); }, {"float32", "integer"}));
  CHECK(fails([&] { return random.integers<int>(3, 4, 4); }, {"at least one"}));
  CHECK(fails([&] { return random.integers<std::uint8_t>(3, 0, 257); }, {"256", "uint8"}));
  CHECK(fails([&] { return random.integers<std::uint64_t>(3, -1, 1); }, {"-1", "uint64"}));
  CHECK(fails([&] { return random.integers<bool>(3, 0, 3); }, {"bool"}));
  CHECK(fails([&] { return random.permutation(-1); }, {"count is -1"}));

  const Array bytes = zeros<std::int8_t>(device(), 129);
  CHECK(fails([&] { random.permutation_into(bytes); }, {"int8", "every position"}));
  CHECK(fails([&] { random.permutation_into(bytes.reshape({3, 43})); }, {"1-d"}));
  CHECK(fails([&] { random.integers_into(0, 2, bytes.broadcast_to({2, 129})); }, {"read-only"}));
  CHECK(fails(WeftRandom_IntegersInto(random.get(), 0, 2, 2, bytes.get()), {"flags"}));
  CHECK(fails(WeftRandom_IntegersInto(nullptr, 0, 2, 0, bytes.get()), {"random is NULL"}));
  CHECK(holds_one<std::uint64_t>(random.counter(), 0));
  CHECK_FALSE(Random().counter().has_value());
}

TEST_CASE("a generator refuses a destination on another device", "[gpu]") {
  const Array into = zeros<float>(Device::cpu(), 3);
  CHECK(fails([&] { Random(device(), 0).uniform_into(into); }, {"into", "random", "one device"}));
}

}  // namespace weft::test
