#include "capi/entry/names.hpp"

using namespace weft::impl;

namespace {

constexpr auto k_side_names = std::to_array<std::string_view>({"left", "right"});
constexpr Enumeration k_sides{.noun = "side", .names = k_side_names, .first = WEFT_SIDE_LEFT};

}  // namespace

int32_t WeftSide_GetCount() {
  return k_sides.count();
}

WeftError* WeftSide_FromName(const char* name, WeftSide* out) {
  return returning(__func__, out, [&] { return k_sides.value_named(name); });
}

const char* WeftSide_GetName(WeftSide side) {
  return k_sides.name_of(side);
}
