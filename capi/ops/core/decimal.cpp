#include "capi/ops/core/decimal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>
#include <utility>

#include "kernels/common/scalar_value.hpp"
#include "kernels/support/text.hpp"

namespace weft::impl {
namespace {

Decimal normalized(const std::string& digits, int exponent) {
  const size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) {
    return {"0", 0};
  }
  return {digits.substr(first, digits.find_last_not_of('0') + 1 - first),
          exponent - static_cast<int>(first)};
}

// What to_chars prints for a value that is not negative.
template <class... Arguments>
Decimal printed(Arguments... arguments) {
  std::array<char, 400> buffer;  // no more digits are asked for than the shortest form spans
  const std::string_view text(buffer.begin(),
                              std::to_chars(buffer.begin(), buffer.end(), arguments...).ptr);
  const size_t mark = text.find('e');
  std::string digits(text.substr(0, mark));
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  const int power =
      mark == std::string_view::npos ? 0 : std::stoi(std::string(text.substr(mark + 1)));
  return normalized(digits, power + static_cast<int>(point) - 1);
}

bool reads_back(const Decimal& decimal, double magnitude, DType dtype) {
  const std::string text = text_of("0.", decimal.digits, 'e', decimal.exponent + 1);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return rounded_to(dtype, value) == magnitude;
}

// The next larger number of `count` digits.
Decimal successor(const Decimal& decimal, int count) {
  std::string digits = decimal.digits;
  digits.resize(count, '0');
  digits.insert(digits.begin(), '0');  // takes a carry
  digits.resize(digits.find_last_not_of('9') + 1);
  ++digits.back();
  return normalized(digits, decimal.exponent + 1);
}

}  // namespace

std::string Decimal::whole() const {
  if (exponent < 0) {
    return "0";
  }
  std::string result = digits;
  result.resize(exponent + 1, '0');
  return result;
}

std::string Decimal::fraction() const {
  if (exponent < 0) {
    return std::string(-exponent - 1, '0') + digits;
  }
  return digits.substr(std::min<size_t>(exponent + 1, digits.size()));
}

double rounded_to(DType dtype, double value) {
  return ScalarValue::of(value).cast(dtype).to_double();
}

Decimal shortest_decimal(double value, DType dtype) {
  const double magnitude = std::abs(value);
  if (dtype == DType::float64) {
    return printed(magnitude, std::chars_format::scientific);
  }
  if (dtype == DType::float32) {
    return printed(static_cast<float>(magnitude), std::chars_format::scientific);
  }
  constexpr int k_enough_for_16_bits = 5;
  for (int count = 1; count < k_enough_for_16_bits; ++count) {
    Decimal decimal = decimal_with_digits(magnitude, dtype, count);
    if (reads_back(decimal, magnitude, dtype)) {
      return decimal;
    }
  }
  return decimal_with_digits(magnitude, dtype, k_enough_for_16_bits);
}

Decimal decimal_with_digits(double value, DType dtype, int count) {
  const double magnitude = std::abs(value);
  Decimal nearest = printed(magnitude, std::chars_format::scientific, count - 1);
  // Floats lie twice as densely below a power of two as above it. The nearest decimal may then
  // belong to the float below, while the one above reads back.
  int binary_exponent = 0;
  if (std::frexp(magnitude, &binary_exponent) == 0.5 && !reads_back(nearest, magnitude, dtype)) {
    Decimal above = successor(nearest, count);
    if (reads_back(above, magnitude, dtype)) {
      return above;
    }
  }
  return nearest;
}

Decimal decimal_within_places(double value, DType dtype, int places) {
  Decimal shortest = shortest_decimal(value, dtype);
  if (std::cmp_less_equal(shortest.fraction().size(), places)) {
    return shortest;
  }
  return printed(std::abs(value), std::chars_format::fixed, places);
}

}  // namespace weft::impl
