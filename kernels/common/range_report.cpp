#include "kernels/common/range_report.hpp"

#include "kernels/support/error.hpp"

namespace weft::impl {

void append_text(std::string& text, const Finding& finding) {
  const auto& [complaint, value_bits, is_negative, extent] = finding;
  std::string message = complaint;
  const auto fill_in = [&](std::string_view field, const std::string& value) {
    if (const size_t place = message.find(field); place != std::string::npos) {
      message.replace(place, field.size(), value);
    }
  };
  fill_in("{value}",
          is_negative != 0 ? text_of(static_cast<int64_t>(value_bits)) : text_of(value_bits));
  fill_in("{extent}", text_of(extent));
  text += message;
}

void fail_with(const Finding& finding) {
  fail(ErrorCode::out_of_range, finding);
}

}  // namespace weft::impl
