// The edges of bins of equal width, as NumPy rounds them.
#pragma once

#include <optional>

#include "capi/runtime/array.hpp"
#include "kernels/scalar/binning.hpp"

namespace weft::impl {

struct EvenRange {
  int64_t bins;
  double low;
  double high;
};

class EvenEdges {
 public:
  // This or make() refuses a range whose edges would not be finite and distinct in `dtype`, a
  // float.
  EvenEdges(EvenRange range, DType dtype);

  [[nodiscard]] Array make(Stream& stream) const;

  // For arithmetic in `work`, float32 or float64, if that cannot overflow.
  [[nodiscard]] std::optional<EvenSpacing> spacing(DType work) const;

 private:
  [[nodiscard]] double exact_edge(int64_t number) const;
  void check_distinct(int64_t from_each_end) const;
  [[nodiscard]] bool are_distinct(int64_t from_each_end) const;
  [[nodiscard]] double rounding_error() const;
  [[nodiscard]] double width() const { return range_.high - range_.low; }
  [[nodiscard]] double step() const { return width() / static_cast<double>(range_.bins); }

  EvenRange range_;
  DType dtype_;
};

}  // namespace weft::impl
