#pragma once

#include "kernels/common/op_dispatch.hpp"

namespace weft::impl::cpu {

// An op whose result does not depend on how it is compiled. Of two NaNs a processor passes on the
// first, and a compiler may swap the operands of a sum or a product, in each loop as it likes.
template <class Tag>
struct FirstNanWins {
  template <class T>
  static WEFT_HOST_DEVICE auto apply(T a, T b) {
    if constexpr (scalar::Float<T> && (Tag::k_op == Op::add || Tag::k_op == Op::multiply)) {
      return Tag::apply(a, scalar::isnan(a) ? T(0) : b);
    } else {
      return Tag::apply(a, b);
    }
  }
};

}  // namespace weft::impl::cpu
