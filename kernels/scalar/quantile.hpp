// Where a quantile lies among sorted elements, and its value there.
#pragma once

#include "kernels/scalar/cast.hpp"
#include "kernels/scalar/sort_key.hpp"

namespace weft::impl::scalar {

// Numbered as in the ABI.
// NOLINTNEXTLINE(performance-enum-size): a word of a kernel's parameters
enum class QuantileMethod : int64_t { linear, lower, higher, nearest, midpoint };

// The most quantiles that are selected together.
inline constexpr int k_most_quantiles = 8;

// `weight` of the way from the element of rank `lower` to that of rank `upper`.
struct QuantilePlace {
  int64_t lower;
  int64_t upper;
  double weight;
};

// The quantiles wanted of rows of one length. Every field is one 64-bit word.
struct Quantiles {
  double q[k_most_quantiles];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array
  int64_t count;
  QuantileMethod method;
  int64_t skips_nan;
  int64_t length;

  // In a row that has `numbers` elements other than NaN.
  [[nodiscard]] WEFT_HOST_DEVICE QuantilePlace place(int which, int64_t numbers) const {
    if (numbers == 0 || (numbers < length && skips_nan == 0)) {
      return {length - 1, length - 1, 0};  // a NaN
    }
    const double position = static_cast<double>(numbers - 1) * q[which];
    const auto lower = static_cast<int64_t>(position);
    const double fraction = position - static_cast<double>(lower);
    if (fraction == 0 || method == QuantileMethod::lower) {
      return {lower, lower, 0};
    }
    if (method == QuantileMethod::linear || method == QuantileMethod::midpoint) {
      return {lower, lower + 1, method == QuantileMethod::linear ? fraction : 0.5};
    }
    const bool rounds_up =
        method == QuantileMethod::higher || fraction > 0.5 || (fraction == 0.5 && lower % 2 != 0);
    const int64_t rank = rounds_up ? lower + 1 : lower;
    return {rank, rank, 0};
  }
};

// Result is T, or double.
template <class Result, class T>
WEFT_HOST_DEVICE Result interpolate(Bits<T> lower_key, Bits<T> upper_key, double weight) {
  const T lower = from_sort_key<T>(lower_key);
  if (lower_key == upper_key) {
    return cast<Result>(lower);
  }
  const auto a = cast<double>(lower);
  const auto b = cast<double>(from_sort_key<T>(upper_key));
  const double gap = b - a;
  if (gap == highest<double>()) {
    return cast<Result>((a * (1 - weight)) + (b * weight));
  }
  // From the nearer end, so that the result never passes the other.
  return cast<Result>(weight < 0.5 ? a + (gap * weight) : b - (gap * (1 - weight)));
}

template <class Result, class T>
WEFT_HOST_DEVICE Result quantile_of_sorted(const T* row, const Quantiles& quantiles, int which) {
  int64_t numbers = quantiles.length;
  if (is_nan_key<T>(sort_key(row[numbers - 1]))) {
    for (int64_t known = 0; known < numbers;) {
      const int64_t middle = known + ((numbers - known) / 2);
      if (is_nan_key<T>(sort_key(row[middle]))) {
        numbers = middle;
      } else {
        known = middle + 1;
      }
    }
  }
  const QuantilePlace place = quantiles.place(which, numbers);
  return interpolate<Result, T>(sort_key(row[place.lower]), sort_key(row[place.upper]),
                                place.weight);
}

}  // namespace weft::impl::scalar
