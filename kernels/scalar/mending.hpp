// What a library lacks to keep large systems in range. The work is slow, and is done only where a
// flag asks for it, so that no call waits to learn whether it is needed.
#pragma once

#include "kernels/scalar/wide_substitution.hpp"

namespace weft::impl::scalar {

// Each operand is dense and column-major, and every field is a 64-bit word.
struct Mending {
  int64_t count;
  int64_t side;
  int64_t columns;        // of each solution
  void* matrices;         // or their factors, once there are solutions
  const int32_t* pivots;  // of the factors
  void* scales;           // for each member, those of its rows and then of its columns
  const uint8_t* flags;   // one for each item
  void* solutions;        // null if it is the matrices that are to be balanced

  // The members, or the columns of all their solutions.
  [[nodiscard]] WEFT_HOST_DEVICE int64_t items() const {
    return solutions == nullptr ? count : count * columns;
  }

  // `room` has `side` elements.
  template <class Team, class T>
  WEFT_HOST_DEVICE void mend_if_flagged(const Team& team, int64_t item, T* room) const {
    if (flags[item] == 0) {
      return;
    }
    const int64_t member = solutions == nullptr ? item : item / columns;
    const auto rows = static_cast<int>(side);
    const MatrixView<T> a{static_cast<T*>(matrices) + (member * side * side), rows, rows, 1, rows};
    T* const first_scale = static_cast<T*>(scales) + (member * 2 * side);
    const Balance<T> own_scales{first_scale, first_scale + side};
    if (solutions == nullptr) {
      balance(team, a, own_scales);
      return;
    }

    // A flagged column holds its right-hand side.
    const MatrixView<T> column{static_cast<T*>(solutions) + (item * side), rows, 1, 1, rows};
    const WideColumn<Team, T> x(team, column, 0, room);
    x.scale(own_scales.rows);
    x.swap_rows(pivots + (member * side));
    x.solve_unit_lower(a);
    x.solve_upper(a, false);
    x.scale(own_scales.columns);
    x.finish();
  }
};

}  // namespace weft::impl::scalar
