// Test inputs, made on the host.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>
#include <weft/creation.hpp>

#include "tests/support/environment.hpp"

namespace weft::test {

/** The values on the device under test, under a shape. */
template <class T>
Array upload(const std::vector<T>& values, const Shape& shape) {
  if constexpr (std::is_same_v<T, bool>) {
    const std::vector<std::uint8_t> bytes(values.begin(), values.end());
    return from_host(device(), bytes.data(), bytes.size(), shape, DType::boolean);
  } else {
    return from_host(device(), values, shape);
  }
}

/** The values on the device under test, as a 1-d array. */
template <class T>
Array upload(const std::vector<T>& values) {
  return upload(values, values.size());
}

/** `value_at(i)` for each `i` below `count`. */
template <class T, class Function>
std::vector<T> tabulate(std::int64_t count, Function value_at) {
  std::vector<T> values(count);
  for (std::int64_t i = 0; i < count; ++i) {
    values[i] = static_cast<T>(value_at(i));
  }
  return values;
}

/** 0, 1, 2 and so on. */
template <class T>
std::vector<T> counting(std::int64_t count) {
  return tabulate<T>(count, [](std::int64_t i) { return i; });
}

/** 0 to `count` - 1 out of order, for a count that 7919 does not divide. */
template <class T>
std::vector<T> shuffled(std::int64_t count) {
  return tabulate<T>(count, [count](std::int64_t i) { return i * 7919 % count; });
}

/** Values with no pattern, the same for the same seed: any integer, or floats in [-1, 1). */
template <class T>
std::vector<T> noise(std::int64_t count, std::uint64_t seed = 1) {
  return tabulate<T>(count, [seed](std::int64_t i) {
    std::uint64_t bits = (seed << 40U) + static_cast<std::uint64_t>(i);
    for (int round = 0; round < 3; ++round) {
      bits *= 0x9E3779B97F4A7C15U;
      bits ^= bits >> 29U;
    }
    if constexpr (std::is_floating_point_v<T>) {
      return (static_cast<double>(bits >> 11U) * 0x1p-52) - 1;
    } else {
      return bits;
    }
  });
}

inline std::int64_t size_of(const Shape& shape) {
  std::int64_t size = 1;
  for (const std::int64_t extent : shape) {
    size *= extent;
  }
  return size;
}

}  // namespace weft::test
