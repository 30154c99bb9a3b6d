#pragma once

#include "capi/entry/boundary.hpp"
#include "capi/ops/scan/difference.hpp"

namespace weft::impl {

inline Side side_argument(WeftSide side) {
  if (side != WEFT_SIDE_LEFT && side != WEFT_SIDE_RIGHT) {
    refuse("side is ", side, "; it must be WEFT_SIDE_LEFT or WEFT_SIDE_RIGHT");
  }
  return side == WEFT_SIDE_LEFT ? Side::left : Side::right;
}

}  // namespace weft::impl
