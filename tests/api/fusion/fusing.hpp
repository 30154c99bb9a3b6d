// The fixture of the direct tests of fusion.
#pragma once

#include <string>
#include <vector>

#include "tests/api/fusion/kernel_counts.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

inline Stream stream_with(std::uint64_t fusion_flags) {
  Stream stream = Stream::create(device());
  stream.set_fusion_flags(fusion_flags);
  return stream;
}

/** Floats in [-1, 1) that are already in memory. */
inline Array noise_on(const Stream& stream, const Shape& shape, std::uint64_t seed = 1) {
  return from_host(stream, noise<float>(size_of(shape), seed), shape);
}

/** A new array over the same memory. */
inline Array wrap_of(const Array& owner) {
  return wrap(owner.stream(), owner.data(), owner.dtype(), owner.shape());
}

/** A stream that fuses from the first run. */
struct Fusing {
  /** The kernels that some calls launch, with the work that they leave pending. */
  [[nodiscard]] std::int64_t kernels_to_finish(const std::function<void()>& calls) const {
    return kernels_of([&] {
      calls();
      stream.flush();
    });
  }

  [[nodiscard]] std::int64_t kernels_pending() const {
    return kernels_of([&] { stream.flush(); });
  }

  const Stream stream = stream_with(WEFT_FUSION_AT_ONCE);
};

}  // namespace weft::test
