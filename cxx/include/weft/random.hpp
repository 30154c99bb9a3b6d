/** @file
 *  Random numbers. random.h states how they follow from the seed.
 */
#pragma once

#include <weft/random.h>

#include <cstdint>
#include <weft/array.hpp>
#include <weft/creation.hpp>
#include <weft/dtype.hpp>
#include <weft/handle.hpp>
#include <weft/shape.hpp>
#include <weft/stream.hpp>

namespace weft {

/** A generator of random numbers on a device. A copy of the handle draws from the same counter.
 *  @code
 *  weft::Random random(gpu, 42);
 *  auto noise = random.normal<float>({1000, 3});
 *  @endcode */
class Random : public Handle<Random, WeftRandom, WeftRandom_Retain, WeftRandom_Release> {
 public:
  /** An empty handle. */
  Random() noexcept = default;

  /** A generator whose new arrays belong to a stream, or to a device's default stream. */
  Random(StreamRef on, std::uint64_t seed) : Random(from_call(WeftRandom_Create, on.get(), seed)) {}

  /** The seed. */
  [[nodiscard]] std::uint64_t seed() const noexcept { return WeftRandom_GetSeed(get()); }

  /** The generator's stream. */
  [[nodiscard]] Stream stream() const noexcept {
    return Stream::retain(WeftRandom_GetStream(get()));
  }

  /** The counter itself, a 0-d `uint64` array: read it to save the state, assign it to restore. */
  [[nodiscard]] Array counter() const noexcept {
    return Array::retain(WeftRandom_GetCounter(get()));
  }

  /** Floats spread evenly from `low` up to, but not including, `high`. */
  [[nodiscard]] Array uniform(const Shape& shape, DType dtype, double low = 0,
                              double high = 1) const {
    return Array::from_call(WeftRandom_Uniform, get(), to_c(dtype), shape.data(), shape.count(),
                            low, high);
  }

  /** Uniform floats of type `T`. */
  template <class T>
  [[nodiscard]] Array uniform(const Shape& shape, double low = 0, double high = 1) const {
    return uniform(shape, dtype_of<T>(), low, high);
  }

  /** uniform() into an array that exists. */
  void uniform_into(const Array& into, double low = 0, double high = 1) const {
    check(WeftRandom_UniformInto(get(), low, high, into.get()));
  }

  /** Normally distributed floats. */
  [[nodiscard]] Array normal(const Shape& shape, DType dtype, double mean = 0,
                             double stddev = 1) const {
    return Array::from_call(WeftRandom_Normal, get(), to_c(dtype), shape.data(), shape.count(),
                            mean, stddev);
  }

  /** Normal floats of type `T`. */
  template <class T>
  [[nodiscard]] Array normal(const Shape& shape, double mean = 0, double stddev = 1) const {
    return normal(shape, dtype_of<T>(), mean, stddev);
  }

  /** normal() into an array that exists. */
  void normal_into(const Array& into, double mean = 0, double stddev = 1) const {
    check(WeftRandom_NormalInto(get(), mean, stddev, into.get()));
  }

  /** Integers or booleans from `low` up to `high`, all exactly as likely. */
  [[nodiscard]] Array integers(const Shape& shape, DType dtype, std::int64_t low, std::int64_t high,
                               Endpoint endpoint = Endpoint::excluded) const {
    return Array::from_call(WeftRandom_Integers, get(), to_c(dtype), shape.data(), shape.count(),
                            low, high, flags_of(endpoint));
  }

  /** Integers of type `T`. */
  template <class T>
  [[nodiscard]] Array integers(const Shape& shape, std::int64_t low, std::int64_t high,
                               Endpoint endpoint = Endpoint::excluded) const {
    return integers(shape, dtype_of<T>(), low, high, endpoint);
  }

  /** integers() into an array that exists. */
  void integers_into(std::int64_t low, std::int64_t high, const Array& into,
                     Endpoint endpoint = Endpoint::excluded) const {
    check(WeftRandom_IntegersInto(get(), low, high, flags_of(endpoint), into.get()));
  }

  /** The `int64` numbers from 0 to `count - 1` in random order. */
  [[nodiscard]] Array permutation(std::int64_t count) const {
    return Array::from_call(WeftRandom_Permutation, get(), count);
  }

  /** permutation() into a 1-d array of integers. */
  void permutation_into(const Array& into) const {
    check(WeftRandom_PermutationInto(get(), into.get()));
  }

 private:
  static std::uint64_t flags_of(Endpoint endpoint) noexcept {
    return endpoint == Endpoint::included ? WEFT_INTEGERS_CLOSED : 0;
  }
};

}  // namespace weft
