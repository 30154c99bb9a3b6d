#include "capi/ops/search/integer_range.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/reduce/extremes.hpp"
#include "capi/ops/search/tuning.hpp"

namespace weft::impl {
namespace {

using namespace search_tuning;

// How far the dtype's lowest value is below 0.
uint64_t bias_of(DType dtype) {
  return kind_of(dtype) == Kind::signed_integer ? uint64_t{1} << ((8 * item_size(dtype)) - 1) : 0;
}

// How far its highest is above its lowest.
uint64_t span_of(DType dtype) {
  return UINT64_MAX >> (64 - (8 * item_size(dtype)));
}

// A view of up to k_most_samples elements from all over `x`, shared among its axes.
Array sample_of(const Array& x) {
  Array sample = x;
  while (sample.size() > k_most_samples) {
    int64_t& longest = *std::ranges::max_element(sample.shape);
    longest = std::bit_floor(static_cast<uint64_t>(longest - 1));
  }
  for (int axis = 0; axis < x.rank(); ++axis) {
    // An odd step does not fall in with the commonest periods.
    sample.strides[axis] *= ((x.shape[axis] / sample.shape[axis]) - 1) | 1;
  }
  return sample;
}

}  // namespace

std::optional<IntegerRange> range_of_dtype(DType dtype, int64_t longest) {
  if (span_of(dtype) >= static_cast<uint64_t>(longest)) {
    return std::nullopt;
  }
  return IntegerRange{-static_cast<int64_t>(bias_of(dtype)),
                      static_cast<int64_t>(span_of(dtype)) + 1};
}

std::optional<IntegerRange> guess_range(const Array& x, int64_t longest) {
  const Array sample = cast(sample_of(x), DType::uint64);
  std::array<uint64_t, k_most_samples> room_for_samples{};
  to_host(sample, reinterpret_cast<std::byte*>(room_for_samples.data()));
  // Each is counted from the dtype's lowest value.
  const std::span samples(room_for_samples.data(), sample.size());
  for (uint64_t& value : samples) {
    value += bias_of(x.dtype);
  }
  std::array<uint64_t, k_outermost> lowest{};
  std::array<uint64_t, k_outermost> highest{};
  std::ranges::partial_sort_copy(samples, lowest);
  std::ranges::partial_sort_copy(samples, highest, std::greater());

  const uint64_t span = highest[0] - lowest[0];
  if (span >= static_cast<uint64_t>(longest)) {
    return std::nullopt;
  }
  const uint64_t most_room = longest / k_most_room_divisor;
  const uint64_t below = std::min(
      {((lowest.back() - lowest[0]) * k_room_factor) + k_least_room, most_room, lowest[0]});
  const uint64_t above = std::min({((highest[0] - highest.back()) * k_room_factor) + k_least_room,
                                   most_room, span_of(x.dtype) - highest[0]});
  return IntegerRange{static_cast<int64_t>(lowest[0] - below - bias_of(x.dtype)),
                      static_cast<int64_t>(below + span + above) + 1, true};
}

std::optional<IntegerRange> measure_range(const Array& x, int64_t longest) {
  const auto [lowest, highest] = read_extremes(x, std::array{Reduction::min, Reduction::max});
  const uint64_t least = lowest.to_int64();
  const uint64_t span = highest.to_int64() - least;
  if (span >= static_cast<uint64_t>(longest)) {
    return std::nullopt;
  }
  return IntegerRange{static_cast<int64_t>(least), static_cast<int64_t>(span) + 1};
}

}  // namespace weft::impl
