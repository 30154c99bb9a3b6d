#include "kernels/cuda/linalg/plans.hpp"
#include "tests/codegen/compiling.hpp"

namespace weft::impl::cuda {
namespace {

using scalar::MatrixOp;

// Every slot is read and written.
KernelPlan plan_of(MatrixOp op, DType dtype, std::initializer_list<std::pair<int, int>> slots) {
  static std::byte somewhere;
  SmallMatrixTask task{op, dtype, {}};
  task.batch.count = 1000;
  task.batch.pieces = 1;
  scalar::MatrixSlot* slot = task.batch.slots;
  for (const auto& [rows, columns] : slots) {
    const scalar::StridedMatrices dense{&somewhere, rows * columns, columns, 1};
    *slot++ = {rows, columns, dense, dense};
  }
  return plan_small_matrices(task);
}

TEST_CASE("the smallest matrices stay in registers", "[nvrtc]") {
  for (const KernelPlan& plan :
       {plan_of(MatrixOp::product, DType::float32, {{3, 3}, {3, 3}, {3, 3}}),
        plan_of(MatrixOp::solve, DType::float32, {{4, 4}, {4, 1}, {3, 4}}),
        plan_of(MatrixOp::inverse, DType::float64, {{3, 3}, {3, 3}, {3, 3}}),
        plan_of(MatrixOp::cholesky, DType::float32, {{8, 8}, {3, 8}}),
        plan_of(MatrixOp::eigh, DType::float32, {{3, 3}, {1, 3}, {3, 3}}),
        plan_of(MatrixOp::svd, DType::float32, {{3, 3}, {1, 3}, {3, 3}, {3, 3}, {1, 3}})}) {
    CAPTURE(plan.spec.settings[0].value);
    CHECK(plan.shared_bytes[0] == 0);
    CHECK(ptx_of(plan).find(".local") == std::string::npos);
  }
}

TEST_CASE("the widest small matrices fit the shared memory of any GPU", "[nvrtc]") {
  const KernelPlan plan =
      plan_of(MatrixOp::svd, DType::complex128, {{16, 16}, {1, 16}, {16, 16}, {16, 16}, {1, 16}});
  CHECK(plan.shared_bytes[0] > 0);
  CHECK(plan.shared_bytes[0] <= 48 << 10);
  ptx_of(plan);
}

TEST_CASE("mending large systems needs no local memory", "[nvrtc]") {
  const scalar::Mending mending{1, 100, 3, nullptr, nullptr, nullptr, nullptr, nullptr};
  for (const DType dtype : {DType::float32, DType::complex128}) {
    CHECK(ptx_of(plan_mending(dtype, mending)).find(".local") == std::string::npos);
  }
}

}  // namespace
}  // namespace weft::impl::cuda
