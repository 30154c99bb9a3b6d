// Adjacent difference and diff.
#include "tests/bench/input.hpp"
#include "tests/bench/machine.hpp"
#include "tests/bench/peers.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {
namespace {

constexpr WeftDType k_uint8 = WEFT_DTYPE_UINT8;
constexpr WeftDType k_int64 = WEFT_DTYPE_INT64;

// The distance between neighbours along an axis, in row-major positions.
std::int64_t pitch_of(const Input& x, std::int32_t axis) {
  std::int64_t pitch = 1;
  for (std::size_t inner = axis + 1; inner < x.shape().size(); ++inner) {
    pitch *= x.shape()[inner];
  }
  return pitch;
}

Workload adjacent(const Input& x, std::int32_t axis = 0, WeftSide side = WEFT_SIDE_LEFT) {
  const std::int64_t pitch = pitch_of(x, axis);
  const std::int64_t extent = x.shape()[axis];
  const std::int64_t kept = side == WEFT_SIDE_LEFT ? 0 : extent - 1;
  const std::int64_t step = side == WEFT_SIDE_LEFT ? -pitch : pitch;
  return {
      .call =
          [=] {
            return make_array(WeftArray_AdjacentDifference, WEFT_OP_SUBTRACT, x.get(), axis, side);
          },
      .shape = x.shape(),
      .expected =
          [=](std::int64_t i) { return i / pitch % extent == kept ? x[i] : x[i] - x[i + step]; },
      .bytes_read = x.nbytes()};
}

Workload in_place(const Input& x, std::int32_t axis = 0) {
  Workload workload = adjacent(x, axis);
  workload.call = [=] {
    check(
        WeftArray_AdjacentDifferenceInto(WEFT_OP_SUBTRACT, x.get(), axis, WEFT_SIDE_LEFT, x.get()));
    return x.array();
  };
  workload.restore = [=] { x.refill(); };
  return workload;
}

double difference_at(const Input& x, std::int64_t position, std::int64_t pitch, int order) {
  if (order == 0) {
    return x[position];
  }
  return difference_at(x, position + pitch, pitch, order - 1) -
         difference_at(x, position, pitch, order - 1);
}

Workload diff(const Input& x, std::int32_t axis = 0, std::int32_t order = 1) {
  Extents shape = x.shape();
  shape[axis] -= order;
  const std::int64_t pitch = pitch_of(x, axis);
  const std::int64_t run = shape[axis] * pitch;
  return {.call = [=] { return make_array(WeftArray_Diff, x.get(), axis, order); },
          .shape = shape,
          .expected =
              [=](std::int64_t i) {
                return difference_at(x, i + (i / run * order * pitch), pitch, order);
              },
          .bytes_read = x.nbytes()};
}

Workload adjacent_with_peers(const Input& x) {
  Workload workload = adjacent(x);
  workload.peers = difference_peers(x, 1, 0);
  return workload;
}

Workload in_place_with_peers(const Input& x) {
  Workload workload = in_place(x);
  workload.peers = in_place_peers(x);
  return workload;
}

Workload diff_with_peers(const Input& x, std::int32_t order = 1) {
  Workload workload = diff(x, 0, order);
  workload.peers = difference_peers(x, order, 1);
  return workload;
}

const AddRows k_targets = {
    target_row("adjacent float32", 1.05, [] { return adjacent_with_peers(vector_input()); }),
    target_row("adjacent int64", 1.05, [] { return adjacent_with_peers(vector_input(k_int64)); }),
    target_row("adjacent square, axis 0", 1.05, [] { return adjacent_with_peers(square_input()); }),
    target_row("adjacent uint8", 0.3, [] { return adjacent_with_peers(vector_input(k_uint8)); }),
    target_row("adjacent in place", 1.07, [] { return in_place_with_peers(vector_input()); }),
    target_row("diff float32", 1.05, [] { return diff_with_peers(vector_input()); }),
    target_row("diff int64", 1.05, [] { return diff_with_peers(vector_input(k_int64)); }),
    target_row("diff square, axis 0", 1.05, [] { return diff_with_peers(square_input()); }),
    target_row("diff uint8", 0.3, [] { return diff_with_peers(vector_input(k_uint8)); }),
    target_row("diff order 3", 1.1, [] { return diff_with_peers(vector_input(), 3); }),
};

const AddRows k_neighbours = {
    neighbour_row("adjacent right", [] { return adjacent(vector_input(), 0, WEFT_SIDE_RIGHT); }),
    neighbour_row("adjacent misaligned", [] { return adjacent_with_peers(misaligned_input(1)); }),
    neighbour_row("adjacent float16", [] { return adjacent(vector_input(WEFT_DTYPE_FLOAT16)); }),
    neighbour_row("adjacent float64", [] { return adjacent(vector_input(WEFT_DTYPE_FLOAT64)); }),
    neighbour_row("adjacent reversed", [] { return adjacent(vector_input().reversed(0)); }),
    neighbour_row("adjacent square, axis 1", [] { return adjacent(square_input(), 1); }),
    neighbour_row("adjacent odd matrix, axis 0", [] { return adjacent(odd_matrix_input()); }),
    neighbour_row("adjacent transposed", [] { return adjacent(square_input().transposed()); }),
    neighbour_row("adjacent N x 3, axis 0", [] { return adjacent(tall_input(3)); }),
    neighbour_row("adjacent N x 3, axis 1", [] { return adjacent(tall_input(3), 1); }),
    neighbour_row("adjacent in place, uint8",
                  [] { return in_place_with_peers(vector_input(k_uint8)); }),
    neighbour_row("adjacent in place, misaligned", [] { return in_place(misaligned_input(1)); }),
    neighbour_row("adjacent in place, square, axis 0", [] { return in_place(square_input()); }),
    neighbour_row("adjacent in place, square, axis 1", [] { return in_place(square_input(), 1); }),
    neighbour_row("adjacent in place, N x 3, axis 0", [] { return in_place(tall_input(3)); }),
    neighbour_row("diff misaligned uint8", [] { return diff(misaligned_input(3, k_uint8)); }),
    neighbour_row("diff square, axis 1", [] { return diff(square_input(), 1); }),
    neighbour_row("diff square uint8, axis 1", [] { return diff(square_input(k_uint8), 1); }),
    neighbour_row("diff odd matrix uint8, axis 0", [] { return diff(odd_matrix_input(k_uint8)); }),
    neighbour_row("diff order 3, square, axis 0", [] { return diff(square_input(), 0, 3); }),
    neighbour_row("diff order 8, int64", [] { return diff(vector_input(k_int64), 0, 8); }),
};

}  // namespace
}  // namespace weft::bench
