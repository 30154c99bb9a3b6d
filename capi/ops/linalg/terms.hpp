// Arrays by name, for formulas to use. All have the axes of a batch of matrices, or broadcast so.
#pragma once

#include <string>
#include <vector>

#include "capi/ops/reduce/reduce.hpp"

namespace weft::impl {

// The axes of a matrix.
inline constexpr int32_t k_down = -2;
inline constexpr int32_t k_across = -1;

class Terms {
 public:
  // No name may be part of another, or of a function's.
  void define(const char* name, Array array);
  void define(const char* name, double weak_number);

  [[nodiscard]] Array evaluated(const char* formula) const;
  void store_in(const Array& into, const char* formula) const;
  // The axis is kept.
  [[nodiscard]] Array folded(Reduction reduction, int32_t axis, const char* formula) const;

 private:
  Value build(Computation& computation, const std::string& formula) const;

  std::vector<std::string> names_;
  std::vector<Array> arrays_;
};

}  // namespace weft::impl
