// Real arrays of more than 2^32 elements on the CPU. Each family's own suite has them for a GPU.

#include "tests/support/test.hpp"

namespace weft::test {

TEST_CASE("the CPU's scan, select, diff and sort are exact past 2^32 elements",
          "[cpu][large][roomy]") {
  // The period is prime, so an index that wraps at 2^32 lands on another value. More than 2^32
  // elements are not 0.
  constexpr std::int64_t k_period = 251;
  constexpr std::int64_t k_periods = ((std::int64_t{1} << 32) / (k_period - 1)) + 5;
  const Array pattern = upload(counting<std::uint8_t>(k_period));
  const Expr differs("a != b", {"a", "b"});
  const auto mismatches = [&](const Array& a, const Array& b) {
    return differs.reduce(Reduction::count_nonzero, {a, b}).item<std::int64_t>();
  };
  {
    const Array x = tile(pattern, k_periods);
    // The wrapped sums are right everywhere if the first is, and each step between them.
    Array sums = cumsum(x, 0, ScanOptions().dtype(DType::uint8));
    CHECK(holds_one<std::uint8_t>(sums[0], 0));
    CHECK(mismatches(diff(sums), x[Slice::from(1)]) == 0);
    sums.reset();

    Array chosen = select(x, x.reinterpret<bool>());
    CHECK(mismatches(chosen.reshape({k_periods, k_period - 1}), pattern[Slice::from(1)]) == 0);
    chosen.reset();

    sort_into(x, x);
    CHECK(mismatches(x.reshape({k_period, k_periods}), pattern.expand_dims(1)) == 0);
  }
  device().trim_pool();
}

}  // namespace weft::test
