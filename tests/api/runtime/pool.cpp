// Memory pools: statistics, the limit, trimming, and running out.

#include <sys/resource.h>

#include <random>
#include <vector>

#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

Array block_of(std::int64_t nbytes) {
  return empty<std::uint8_t>(device(), nbytes);
}

/** Fills `nbytes` with small blocks on another stream, releases them, and asks for all at once. */
Array one_block_after_many(std::int64_t nbytes, std::int64_t count) {
  const Stream other = Stream::create(device());
  std::vector<Array> blocks(count);
  for (Array& block : blocks) {
    block = empty<std::uint8_t>(other, nbytes / count);
  }
  blocks.clear();
  return block_of(nbytes);
}

std::int64_t page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

}  // namespace

TEST_CASE("statistics follow arrays") {
  const std::int64_t before = bytes_in_use();
  device().reset_pool_peak();
  CHECK(device().pool_stats().peak == device().pool_stats().in_use);

  Array block = block_of(8 * k_mebibyte);
  Array view = block[{0, 1}];
  CHECK(bytes_in_use() - before == 8 * k_mebibyte);
  CHECK(device().pool_stats().held >= device().pool_stats().in_use);

  block.reset();
  CHECK(bytes_in_use() - before == 8 * k_mebibyte);
  view.reset();
  CHECK(bytes_in_use() == before);
  CHECK(static_cast<std::int64_t>(device().pool_stats().peak) == before + (8 * k_mebibyte));

  std::uint64_t held = 0;
  check(WeftDevice_GetPoolStats(device().get(), nullptr, &held, nullptr));
  CHECK(held == device().pool_stats().held);
}

TEST_CASE("released memory is reused and trimming gives it back", "[heap]") {
  const Array kept = upload<int>({1, 2, 3});
  device().trim_pool();
  const std::uint64_t at_first = device().pool_stats().held;
  block_of(96 * k_mebibyte);
  device().synchronize();
  const std::uint64_t warm = device().pool_stats().held;
  CHECK(warm > at_first);

  for (int round = 0; round < 50; ++round) {
    block_of(96 * k_mebibyte);
  }
  CHECK(device().pool_stats().held == warm);

  device().trim_pool();
  CHECK(device().pool_stats().held < warm);
  CHECK(holds<int>(kept, {1, 2, 3}));
}

TEST_CASE("the CPU holds at most twice its peak, whatever the sizes", "[cpu]") {
  const std::int64_t largest = GENERATE(100'000, 22 * k_mebibyte);
  device().trim_pool();
  device().reset_pool_peak();
  std::minstd_rand choose;
  std::vector<Array> blocks(4);
  for (int round = 0; round < 500; ++round) {
    const std::int64_t nbytes = 1000 + ((choose() % largest) >> (choose() % 4));
    Array& block = blocks[choose() % blocks.size()];
    if (block.get() != nullptr) {
      REQUIRE(holds<std::uint8_t>(block[Slice::from(-1)], {7}));
    }
    block = block_of(nbytes);
    block[0].assign(9);
    block[-1].assign(7);
    REQUIRE(device().pool_stats().held <= 2 * device().pool_stats().peak);
  }
}

TEST_CASE("a steady loop on the CPU takes no new pages, though its sizes sum to many peaks",
          "[cpu][heap]") {
  device().trim_pool();
  const auto turn = [] {
    for (const std::int64_t count : {1, 16, 3, 7, 2, 5}) {
      std::vector<Array> blocks(count);
      for (Array& block : blocks) {
        block = zeros<std::uint8_t>(device(), 16 * k_mebibyte / count);
      }
    }
  };
  for (int round = 0; round < 5; ++round) {
    turn();
  }
  const std::int64_t before = page_faults();
  for (int round = 0; round < 20; ++round) {
    turn();
  }
  CHECK(page_faults() - before < 100);
  CHECK(device().pool_stats().held <= 33 * k_mebibyte);
}

TEST_CASE("the limit stops new arrays and spares old ones") {
  CHECK(device().pool_limit() == UINT64_MAX);
  const Array old = full<int>(device(), k_mebibyte, 7);
  {
    const PoolLimit limit(6 * k_mebibyte);
    CHECK(static_cast<std::int64_t>(device().pool_limit()) == bytes_in_use() + (6 * k_mebibyte));
    Array first = old + 1;
    CHECK(fails([&] { return old + 2; }, {"WeftArray_Binary", "limit"}, ErrorCode::out_of_memory));
    first.reset();
    CHECK((old + 3)[-1].item<int>() == 10);
  }
  {
    const PoolLimit limit(-k_mebibyte);
    CHECK(fails([] { return block_of(1024); }, {"limit"}, ErrorCode::out_of_memory));
    CHECK(old[0].item<int>() == 7);
  }
  CHECK_NOTHROW(block_of(16 * k_mebibyte));
}

TEST_CASE("out of memory is an error and the next call works") {
  const Array x = upload<int>({1, 4, 9});
  const std::int64_t before = bytes_in_use();
  CHECK(fails([] { return block_of(std::int64_t{1} << 50); }, {"WeftArray_Empty"},
              ErrorCode::out_of_memory));
  CHECK(bytes_in_use() == before);
  CHECK(holds<int>(adjacent_difference(x), {1, 3, 5}));
}

TEST_CASE("released small blocks make room for a large one under a limit") {
  const PoolLimit limit(100 * k_mebibyte);
  CHECK(one_block_after_many(80 * k_mebibyte, 320).size() == 80 * k_mebibyte);
}

TEST_CASE("released small blocks make room for a large one in a full GPU", "[gpu][large][greedy]") {
  device().trim_pool();
  const auto nbytes = static_cast<std::int64_t>(device().free_mem_size() / 10 * 8);
  {
    const Array last = one_block_after_many(nbytes, 500)[Slice::from(-2)];
    last.assign(9);
    CHECK(holds<std::uint8_t>(last, {9, 9}));
  }
  device().trim_pool();
  CHECK(device().free_mem_size() > static_cast<std::uint64_t>(nbytes));
}

TEST_CASE("views, broadcasts and casts of operands make no temporary") {
  const Array square = ones<std::int16_t>(device(), {1024, 1024});
  const Array row = ones<float>(device(), 1024);
  const Array into = empty<float>(device(), {1024, 1024});
  CHECK(peak_bytes_of([&] { add_into(square.transpose(), row, into); }) == 0);
  CHECK(into(1023, 5).item<float>() == 2);
}

}  // namespace weft::test
