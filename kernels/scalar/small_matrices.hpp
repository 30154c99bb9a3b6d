// What can be done to each member of a batch of small matrices, on every device and with the same
// bits.
#pragma once

#include "kernels/scalar/orthogonal.hpp"
#include "kernels/scalar/small_systems.hpp"

namespace weft::impl::scalar {

// Each works on a few matrices, its slots. Vectors are rows, and have the others' type.
enum class MatrixOp : uint8_t {
  product,           // a; b; a b
  solve,             // a; b, and then the solution; room to judge the factors
  solve_upper,       // likewise
  solve_unit_upper,  // likewise
  inverse,           // a; its inverse; room to judge the factors
  pivots,            // a; two rows of numbers whose product is its determinant
  lu,                // a, and then its factors; the rows of `a` that they are of; room for scales
  cholesky,          // a, and then its factor; room to judge it
  qr,                // a, and then R; Q; room for min(rows, columns); room for scales
  eigh,              // a; values; vectors
  svd,               // a; values; U; the transpose of Vh; room for its columns
};

constexpr int k_most_slots = 5;

// The members of a batch in a device's memory. The strides are in elements.
struct StridedMatrices {
  void* data;  // null if there are none
  int64_t step;
  int64_t down;
  int64_t across;
};

struct MatrixSlot {
  int64_t rows;
  int64_t columns;
  StridedMatrices source;
  StridedMatrices target;

  // Odd, so that a team that reads down a column of shared memory meets no bank twice.
  [[nodiscard]] WEFT_HOST_DEVICE int pitch() const { return static_cast<int>(columns) | 1; }
};

// Every field is a 64-bit word.
struct MatrixBatch {
  int64_t count;
  MatrixSlot slots[k_most_slots];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array
  // The second slot's matrices may be wider than it is. They are then taken in pieces, of which the
  // last may be narrower.
  int64_t whole_columns;
  int64_t pieces;
  uint8_t* faults;  // if not null, gets for each member whether it was singular or indefinite

  [[nodiscard]] WEFT_HOST_DEVICE int64_t room_needed() const {
    int64_t room = 0;
    for (const MatrixSlot& slot : slots) {
      room += slot.rows * slot.pitch();
    }
    return room;
  }
};

template <MatrixOp Op, class Team, class T>
WEFT_HOST_DEVICE Outcome run_matrix_op(const Team& team, const MatrixView<T>* slots) {
  const MatrixView<T> a = slots[0];
  const MatrixView<T> b = slots[1];
  if constexpr (Op == MatrixOp::product) {
    // A whole row at a time, which the CPU vectorises.
    team.each_own(0, a.rows, [&](int row) {
      T* __restrict const sums = &slots[2](row, 0);
      each(0, b.columns, [&](int column) { sums[column] = T{}; });
      each(0, a.columns, [&](int k) {
        const T factor = a(row, k);
        const T* __restrict const line = &b(k, 0);
        each(0, b.columns, [&](int column) {
          sums[column] = add(sums[column], plain_product(factor, line[column]));
        });
      });
    });
  } else if constexpr (Op == MatrixOp::pivots) {
    return find_pivots(team, a, b);
  } else if constexpr (Op == MatrixOp::lu) {
    fill(team, b, [](int, int row) { return cast<T>(static_cast<double>(row)); });
    make_headroom(team, a, slots[2]);
    factor_lu(team, a, b.transposed());
    unscale_upper(team, a, slots[2]);
  } else if constexpr (Op == MatrixOp::cholesky) {
    return find_cholesky(team, a, b);
  } else if constexpr (Op == MatrixOp::qr) {
    make_headroom(team, a, slots[3]);
    factor_qr(team, a, slots[2]);
    unscale_upper(team, a, slots[3]);
    if (b.columns > 0) {
      form_q(team, a, slots[2], b);
    }
    fill(team, a, [&](int row, int column) { return row > column ? T{} : a(row, column); });
  } else if constexpr (Op == MatrixOp::eigh) {
    find_eigenvalues(team, a, b, slots[2]);
  } else if constexpr (Op == MatrixOp::svd) {
    find_singular_values(team, a, b, slots[2], slots[3], slots[4]);
  } else if constexpr (Op == MatrixOp::solve || Op == MatrixOp::inverse) {
    return solve_general < Op == MatrixOp::inverse > (team, a, b, slots[2]);
  } else {
    return solve_triangle(team, a, b, slots[2], Op == MatrixOp::solve_unit_upper);
  }
  return Outcome::done;
}

// For a member whose outcome was `plain`, which needs care, once it has been loaded again.
template <MatrixOp Op, class Team, class T>
WEFT_HOST_DEVICE Outcome run_matrix_op_carefully(const Team& team, const MatrixView<T>* slots,
                                                 Outcome plain) {
  if constexpr (Op == MatrixOp::solve || Op == MatrixOp::inverse) {
    return solve_general_carefully < Op ==
           MatrixOp::inverse > (team, slots[0], slots[1], slots[2], plain);
  } else if constexpr (Op == MatrixOp::solve_upper || Op == MatrixOp::solve_unit_upper) {
    return solve_triangle_carefully(team, slots[0], slots[1], slots[2],
                                    Op == MatrixOp::solve_unit_upper);
  } else if constexpr (Op == MatrixOp::pivots) {
    return find_pivots_carefully(team, slots[0], slots[1]);
  } else {
    return plain;
  }
}

// One piece of one member, from its sources to its targets. `room` has room_needed() elements.
template <MatrixOp Op, class Team, class T>
WEFT_HOST_DEVICE void run_member(const Team& team, const MatrixBatch& batch, int64_t item,
                                 T* room) {
  const int64_t member = batch.pieces > 1 ? item / batch.pieces : item;
  const int64_t width = batch.slots[1].columns;
  const int64_t first_column = (item - (member * batch.pieces)) * width;
  MatrixView<T> views[k_most_slots];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array
  each(0, k_most_slots, [&](int number) {
    const MatrixSlot& slot = batch.slots[number];
    views[number] = {room, static_cast<int>(slot.rows), static_cast<int>(slot.columns),
                     slot.pitch(), 1};
    room += slot.rows * slot.pitch();
  });
  views[1].columns = static_cast<int>(smaller(width, batch.whole_columns - first_column));
  // Calls move(own, stored) for each element of the slots that have such a side.
  const auto transfer = [&](StridedMatrices MatrixSlot::* side, const auto& move) {
    each(0, k_most_slots, [&](int number) {
      const StridedMatrices& stored = batch.slots[number].*side;
      if (stored.data == nullptr) {
        return;
      }
      T* const first = static_cast<T*>(stored.data) + (member * stored.step) +
                       (number == 1 ? first_column * stored.across : 0);
      const MatrixView<T> view = views[number];
      team.each_element(view.rows, view.columns, [&](int row, int column) {
        move(view(row, column), first[(row * stored.down) + (column * stored.across)]);
      });
    });
  };

  const auto load = [&] {
    transfer(&MatrixSlot::source, [](T& own, const T& stored) { own = stored; });
    team.sync();
  };

  load();
  Outcome outcome = run_matrix_op<Op>(team, views);
  if (needs_care(outcome)) [[unlikely]] {
    team.sync();
    load();
    outcome = run_matrix_op_carefully<Op>(team, views, outcome);
  }
  team.sync();
  transfer(&MatrixSlot::target, [](const T& own, T& stored) { stored = own; });
  if (batch.faults != nullptr && first_column == 0) {
    team.each_own(0, 1, [&](int) { batch.faults[member] = outcome == Outcome::at_fault ? 1 : 0; });
  }
}

}  // namespace weft::impl::scalar
