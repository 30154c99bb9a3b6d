#include "kernels/cuda/jit/kernel_source.hpp"
#include "kernels/cuda/sort/plans.hpp"
#include "kernels/cuda/sort/tuning.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl::cuda {
namespace {

constexpr int k_multiprocessors = 132;
constexpr int k_oldest_architecture = 75;
constexpr unsigned k_oldest_shared_bytes = 64 * 1024;

// Planning looks at addresses but never through them.
int64_t placeholder = 0;

std::byte* somewhere() {
  return reinterpret_cast<std::byte*>(&placeholder);
}

DeviceProperties some_gpu(unsigned shared_bytes = k_oldest_shared_bytes) {
  DeviceProperties gpu;
  gpu.compute_units = k_multiprocessors;
  gpu.local_mem_size = shared_bytes;
  return gpu;
}

void check_compiles(const KernelPlan& plan) {
  const CompiledModule module = compile(compile_request(plan, k_oldest_architecture));
  CHECK(module.log.empty());
  CHECK_FALSE(module.image.empty());
  CHECK(module.ptx.find(".local") == std::string::npos);
  CHECK(std::ranges::max(plan.shared_bytes) < k_oldest_shared_bytes - 1024);
}

SortTask sort_of(DType dtype, int64_t length) {
  return {.input = {somewhere(), dtype},
          .rows = 1,
          .length = length,
          .kept = length,
          .values = somewhere()};
}

// With all that a sort can be given.
SortTask ordered_sort_of(DType dtype, int64_t length) {
  SortTask task = sort_of(dtype, length);
  task.descending = true;
  task.order = &placeholder;
  task.indices = &placeholder;
  return task;
}

QuantileTask quantiles_of(DType dtype, int64_t length, int count) {
  QuantileTask task{.input = {somewhere(), dtype},
                    .rows = 1,
                    .output = {somewhere(), is_float(dtype) ? dtype : DType::float64}};
  task.quantiles.count = count;
  task.quantiles.length = length;
  return task;
}

TEST_CASE("sorting kernels compile for each width of element") {
  const DType dtype = GENERATE(DType::int8, DType::float16, DType::float32, DType::float64);
  ScratchLayout scratch;
  check_compiles(plan_short_row_sort(sort_of(dtype, 33)));
  check_compiles(plan_short_row_sort(ordered_sort_of(dtype, sort_tuning::k_longest_short_row)));
  check_compiles(plan_radix_sort(sort_of(dtype, 100'000), some_gpu(), scratch)[0]);
  check_compiles(
      plan_radix_sort(ordered_sort_of(dtype, int64_t{1} << 33U), some_gpu(), scratch)[0]);
}

TEST_CASE("long sorts of wide items take large tiles where shared memory holds them") {
  const unsigned available =
      GENERATE(as<unsigned>(), k_oldest_shared_bytes, 99U << 10U, 163U << 10U, 227U << 10U);
  const int64_t length = GENERATE(1'000'000, 100'000'000);
  ScratchLayout scratch;
  const KernelPlan plan =
      plan_radix_sort(ordered_sort_of(DType::int64, length), some_gpu(available), scratch)[0];
  const unsigned taken = std::ranges::max(plan.shared_bytes);
  CHECK(taken <= available - 1024);
  CHECK((taken > k_oldest_shared_bytes) == (length > 1'000'000 && available >= 163U << 10U));
}

TEST_CASE("a sort with a spare needs scratch only for its counts") {
  SortTask task = sort_of(DType::float32, 1'000'000);
  task.spare = somewhere();
  task.spare_stride = 3;
  ScratchLayout scratch;
  check_compiles(plan_radix_sort(task, some_gpu(), scratch)[0]);
  CHECK(scratch.nbytes() == scratch.zeroed_nbytes());
}

TEST_CASE("selection kernels compile for each width of element") {
  const DType dtype = GENERATE(DType::uint8, DType::bfloat16, DType::float32, DType::int64);
  ScratchLayout scratch;
  check_compiles(
      plan_top_selection(sort_of(dtype, 1'000'000), &placeholder, k_multiprocessors, scratch)[0]);
  check_compiles(plan_quantile_selection(quantiles_of(dtype, 1'000'000, scalar::k_most_quantiles),
                                         k_multiprocessors, scratch)[0]);
  check_compiles(plan_sorted_quantiles(quantiles_of(dtype, 10, 1)));
  check_compiles(
      plan_quantile_selection(quantiles_of(dtype, 100'000'000, 1), k_multiprocessors, scratch)[0]);
}

TEST_CASE("a long sort's scratch is little more than one copy of its keys and indices") {
  constexpr int64_t k_length = int64_t{1} << 28U;
  SortTask task = sort_of(DType::float32, k_length);
  ScratchLayout for_values;
  plan_radix_sort(task, some_gpu(), for_values);
  CHECK(for_values.nbytes() < k_length * 4 * 101 / 100);

  task.values = nullptr;
  task.indices = &placeholder;
  ScratchLayout for_indices;
  plan_radix_sort(task, some_gpu(), for_indices);
  CHECK(for_indices.nbytes() < k_length * (4 + 8) * 101 / 100);
}

}  // namespace
}  // namespace weft::impl::cuda
