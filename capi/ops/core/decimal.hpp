// The decimal digits of floats, of any float dtype. A double holds each of their values exactly.
#pragma once

#include <string>

#include "kernels/common/dtype.hpp"

namespace weft::impl {

// The magnitude d.ddd x 10^exponent.
struct Decimal {
  std::string digits;  // with no trailing zeros, except that zero is "0"
  int exponent = 0;

  // The digits before and after the point, when written with no exponent.
  [[nodiscard]] std::string whole() const;
  [[nodiscard]] std::string fraction() const;
};

// The nearest value of `dtype`.
double rounded_to(DType dtype, double value);

// These take a finite value of `dtype`, and ignore its sign.

// The fewest digits that read back as the same value.
Decimal shortest_decimal(double value, DType dtype);

// Rounded to `count` significant digits.
Decimal decimal_with_digits(double value, DType dtype, int count);

// The shortest, unless that has more than `places` digits after the point.
Decimal decimal_within_places(double value, DType dtype, int places);

}  // namespace weft::impl
