// array.h: text.

#include "capi/entry/arguments.hpp"
#include "capi/formats/text/print.hpp"
#include "capi/runtime/text.hpp"

using namespace weft::impl;

namespace {

void set_option(int64_t& option, int64_t given, std::string_view name) {
  if (given < 0) {
    refuse("options->", name, " is ", given, "; it must be positive, or 0 for the default of ",
           option);
  }
  if (given > 0) {
    option = given;
  }
}

PrintOptions print_options_argument(const WeftFormatOptions* options) {
  const WeftFormatOptions given = options_argument(options);
  PrintOptions result;
  if (given.precision == WEFT_FORMAT_NO_DECIMALS) {
    result.precision = 0;
  } else {
    set_option(result.precision, given.precision, "precision");
  }
  set_option(result.threshold, given.threshold, "threshold");
  set_option(result.edge_items, given.edge_items, "edge_items");
  set_option(result.line_width, given.line_width, "line_width");
  return result;
}

}  // namespace

WeftError* WeftArray_Format(const WeftArray* array, const WeftFormatOptions* options,
                            WeftText** out) {
  return returning(__func__, out, [&] {
    Call::current().allow_beside_capture();
    const Array& source = operand_argument(array, "array");
    return RefPtr<Text>::make(print_array(source, print_options_argument(options)));
  });
}
