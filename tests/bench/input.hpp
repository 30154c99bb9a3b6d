// A random float32 array on the device, whose values the host can compute. Its memory is shared.
#pragma once

#include <cstdint>

#include "tests/bench/handles.hpp"

namespace weft::bench {

class Input {
 public:
  explicit Input(const Extents& shape);

  // The element at a row-major position.
  double operator[](std::int64_t position) const;

  // The same values in memory that is not shared, so that calls on them can be pending.
  ArrayPtr unshared() const;

  const WeftArray* get() const { return array_.get(); }
  const Extents& shape() const { return shape_; }
  WeftDType dtype() const { return WeftArray_GetDType(get()); }
  std::int64_t size() const { return WeftArray_GetSize(get()); }

 private:
  ArrayPtr array_;
  std::uint64_t seed_;
  Extents shape_;
};

}  // namespace weft::bench
