// Random numbers.
#include <array>
#include <cmath>
#include <numbers>

#include "tests/bench/machine.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {
namespace {

// Word `position` of a generator with seed 0.
std::uint32_t word_at(std::int64_t position) {
  const auto block = static_cast<std::uint64_t>(position / 4);
  std::array<std::uint64_t, 4> words{block & UINT32_MAX, block >> 32U, 0, 0};
  for (std::uint32_t round = 0; round < 10; ++round) {
    const std::uint64_t p = words[0] * 0xD2511F53U;
    const std::uint64_t q = words[2] * 0xCD9E8D57U;
    const std::array<std::uint32_t, 2> key{round * 0x9E3779B9U, round * 0xBB67AE85U};
    words = {(q >> 32U) ^ words[1] ^ key[0], q & UINT32_MAX, (p >> 32U) ^ words[3] ^ key[1],
             p & UINT32_MAX};
  }
  return static_cast<std::uint32_t>(words[position % 4]);
}

double normal_at(std::int64_t position) {
  const std::int64_t first = position - (position % 2);
  const double u = (static_cast<float>(word_at(first)) + 0.5F) * 0x1p-32;
  const double angle = 2 * std::numbers::pi * word_at(first + 1) * 0x1p-32;
  return std::sqrt(-2 * std::log(u)) * (position == first ? std::cos(angle) : std::sin(angle));
}

// Only the first call is checked, so `expected` is for a counter of 0.
template <class Function, class... Parameters>
Workload draw(const Expected& expected, Function function, WeftDType dtype,
              Parameters... parameters) {
  const auto random = make_handle(WeftRandom_Release, WeftRandom_Create, stream(), 0);
  const Extents shape{large_size()};
  return {
      .call =
          [=] { return make_array(function, random.get(), dtype, shape.data(), 1, parameters...); },
      .shape = shape,
      .expected = expected};
}

Workload normal(WeftDType dtype) {
  return draw(normal_at, WeftRandom_Normal, dtype, 0.0, 1.0);
}

Workload uniform() {
  return draw([](std::int64_t i) { return (word_at(i) >> 8U) * 0x1p-24; }, WeftRandom_Uniform,
              WEFT_DTYPE_FLOAT32, 0.0, 1.0);
}

// About one word in 10^7 is rejected, and none of those that are checked.
Workload integers() {
  return draw([](std::int64_t i) { return std::floor(word_at(i) * 1000.0 * 0x1p-32); },
              WeftRandom_Integers, WEFT_DTYPE_INT64, 0, 1000, 0);
}

const AddRows k_rows = {
    target_row("normal random numbers", 0.9, [] { return normal(WEFT_DTYPE_FLOAT32); }),
    neighbour_row("normal random float16", [] { return normal(WEFT_DTYPE_FLOAT16); }),
    neighbour_row("uniform random numbers", uniform),
    neighbour_row("random int64 below 1,000", integers),
};

}  // namespace
}  // namespace weft::bench
