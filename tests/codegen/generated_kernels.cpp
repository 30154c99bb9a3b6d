#include <regex>
#include <string>
#include <vector>

#include "capi/ops/core/computation.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/random/random.hpp"
#include "kernels/cuda/elementwise/plans.hpp"
#include "kernels/cuda/jit/kernel_source.hpp"
#include "kernels/cuda/reduce/plans.hpp"
#include "kernels/cuda/scan/plans.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl::cuda {
namespace {

constexpr int k_multiprocessors = 132;

// Planning looks at addresses but never through them, so a small block stands behind any shape.
Array array_of(DType dtype, const Dims& shape, int64_t offset = 0) {
  Array array = Array::empty(Device::host().default_stream(), dtype, {64});
  array.offset += offset * item_size(dtype);
  array.shape = shape;
  array.strides = row_major_strides(shape);
  return array;
}

std::string ptx_of(const KernelPlan& plan, int architecture = 90) {
  const CompiledModule module = compile(compile_request(plan, architecture));
  CHECK(module.log.empty());
  CHECK_FALSE(module.image.empty());
  return module.ptx;
}

bool has(const std::string& ptx, const char* instruction) {
  return ptx.find(instruction) != std::string::npos;
}

bool has_wide(const std::string& ptx, const std::string& access) {
  return std::regex_search(ptx, std::regex(access + R"((\.nc)?\.(v4\.[a-z]32|v2\.[a-z]64))"));
}

int64_t count_of(const std::string& ptx, const char* pattern) {
  const std::regex expression(pattern);
  return std::distance(std::sregex_iterator(ptx.begin(), ptx.end(), expression), {});
}

bool divides_integers(const std::string& ptx) {
  return has(ptx, "div.s") || has(ptx, "div.u") || has(ptx, "rem.s") || has(ptx, "rem.u");
}

ElementwiseTask task_of(Computation& computation, const Value& value, const Array& output) {
  ElementwiseTask task{
      computation.program(computation.cast(value, output.dtype)), {}, {output.shape, {}}};
  for (const auto& [array, name] : computation.inputs()) {
    task.operands.add_input(array != nullptr ? array->operand() : Operand{nullptr, DType::int64});
    task.space.strides.push_back(array != nullptr ? broadcast_strides(*array, output.shape, name)
                                                  : Dims{1});
  }
  task.operands.add_output(output.operand());
  task.space.strides.push_back(output.strides);
  task.normalize();
  return task;
}

// Stores a + b in the first output, and a * b in the second.
ElementwiseTask task_of_two(const Array& a, const Array& b, const Array& first,
                            const Array& second) {
  Computation computation;
  const Value x = computation.input(a, "a");
  const Value y = computation.input(b, "b");
  const std::array results{computation.cast(computation.apply(Op::add, x, y), first.dtype),
                           computation.cast(computation.apply(Op::multiply, x, y), second.dtype)};
  ElementwiseTask task{computation.program(results),
                       {{a.operand(), b.operand()}, {first.operand(), second.operand()}},
                       {a.shape, {a.strides, b.strides, first.strides, second.strides}}};
  task.normalize();
  return task;
}

std::string ptx_of_sum(const Array& a, const Array& b, const Array& output) {
  Computation computation;
  const Value first = computation.input(a, "a");
  const Value sum = computation.apply(Op::add, first, computation.input(b, "b"));
  return ptx_of(plan_elementwise(task_of(computation, sum, output)));
}

// Reduces axis 1 of a 2-d array.
std::string ptx_of_fold(Fold fold, bool skip_nan, const Array& x) {
  Computation computation;
  const DType dtype = result_dtype_of(fold, x.dtype);
  const Value folded = computation.fold(fold, computation.input(x, "x"), dtype, skip_nan, 0);
  ReduceTask task{.program = computation.program(folded),
                  .operands = {},
                  .kept = {{x.shape[0]}, {{x.strides[0]}, {x.strides[0]}, {0}, {1}}},
                  .reduced = {{x.shape[1]}, {{x.strides[1]}, {x.strides[1]}, {1}, {0}}}};
  task.operands.add_input(x.operand());
  task.operands.add_auxiliary(x.operand());
  task.operands.add_auxiliary({nullptr, DType::int64});
  task.operands.add_output({x.data() + 1024, dtype});
  task.normalize();
  return ptx_of(plan_reduction(task, k_multiprocessors));
}

TEST_CASE("every op compiles for every dtype that it computes in", "[nvrtc]") {
  const auto dtype = static_cast<DType>(GENERATE(range(1, k_dtype_count + 1)));
  const int architecture = dtype == DType::bfloat16 ? GENERATE(75, 90) : 90;
  CAPTURE(info(dtype).name);
  // Strided, so that each op is compiled for one element and not for a whole packet.
  const Array x = slice(array_of(dtype, {100}), 0, 0, 100, 2);
  Computation computation;
  const Value input = computation.input(x, "x");
  Value total = input;
  for (int number = 1; number <= k_op_count; ++number) {
    const auto op = static_cast<Op>(number);
    const bool is_refused = (dtype == DType::boolean && info(op).rule == DTypeRule::numeric) ||
                            (is_float(dtype) && (info(op).rule == DTypeRule::bitwise ||
                                                 info(op).rule == DTypeRule::shift));
    if (!is_refused && (is_half(dtype) || computes_in(op, dtype))) {
      total = computation.cast(computation.apply(op, info(op).arity == 2 ? input : total, total),
                               dtype);
    }
  }
  for (int target = 1; target <= k_dtype_count; ++target) {
    const Value cast = computation.cast(total, static_cast<DType>(target));
    total = computation.where(input, computation.cast(cast, dtype), total);
  }
  const ElementwiseTask task = task_of(computation, total, x);
  CHECK(has(ptx_of(plan_elementwise(task), architecture), "st.global"));
}

TEST_CASE("neighbouring elements move 16 bytes at a time, aligned or not", "[nvrtc]") {
  const DType dtype = GENERATE(DType::uint8, DType::float16, DType::float32, DType::int64,
                               DType::complex64, DType::complex128);
  const int64_t offset = GENERATE(0, 1);
  const Dims shape{int64_t{1} << 20U};
  const std::string ptx =
      ptx_of_sum(array_of(dtype, shape), array_of(dtype, shape, offset), array_of(dtype, shape));
  CHECK(has_wide(ptx, "ld.global"));
  CHECK(has_wide(ptx, "st.global"));
  CHECK_FALSE(has(ptx, ".local"));
}

TEST_CASE("no layout divides, even past 2^32 elements", "[nvrtc]") {
  const int64_t rows = GENERATE(int64_t{1000}, int64_t{1} << 32U);
  const int64_t columns = GENERATE(3, 1001, 1024);
  const Array matrix = array_of(DType::float32, {rows, columns});
  const Dims other = GENERATE_COPY(Dims{columns}, Dims{rows, 1});
  const std::string ptx = ptx_of_sum(matrix, array_of(DType::float32, other), matrix);
  CHECK(has_wide(ptx, "ld.global"));
  CHECK_FALSE(divides_integers(ptx));
}

TEST_CASE("a transposed operand goes through shared memory", "[nvrtc]") {
  const DType dtype = GENERATE(DType::uint8, DType::float32, DType::float64, DType::complex128);
  const Array square = array_of(dtype, {500, 500});
  const std::string ptx = ptx_of_sum(square, transpose(square), square);
  CHECK(has(ptx, "st.shared"));
  CHECK_FALSE(has(ptx, ".local"));
}

TEST_CASE("the channels of pixels are turned in shared memory too", "[nvrtc]") {
  const Array planes = array_of(DType::uint8, {3, 5000});
  CHECK(has(ptx_of_sum(planes, transpose(array_of(DType::uint8, {5000, 3})), planes), "st.shared"));
}

TEST_CASE("views a few elements apart share loads, and stay in registers", "[nvrtc]") {
  const auto wide_loads = [](int64_t gap) {
    const Array x = array_of(DType::float32, {1000});
    Array later = x;
    later.offset += gap * sizeof(float);
    const std::string ptx = ptx_of_sum(x, later, x);
    CHECK_FALSE(has(ptx, ".local"));
    return count_of(ptx, R"(ld\.global(\.nc)?\.v[24])");
  };
  CHECK(wide_loads(3) < wide_loads(19));
}

TEST_CASE("each elementwise kernel stores a second result in whole packets too", "[nvrtc]") {
  const std::string kernel = GENERATE("Contiguous", "Elementwise", "Transposing");
  CAPTURE(kernel);
  const Array square = array_of(DType::uint8, {512, 512});
  const Array shifted = array_of(DType::uint8, square.shape, 1);
  Array other = kernel == "Elementwise" ? shifted : square;
  if (kernel == "Transposing") {
    other = transpose(square);
  }
  // The transposing kernel's packets are single words.
  const char* store = kernel == "Transposing" ? R"(st\.global\.(v4\.[a-z]8|[a-z]32))"
                                              : R"(st\.global\.(v4\.[a-z]32|v2\.[a-z]64))";
  const int64_t for_one = count_of(ptx_of_sum(square, other, square), store);
  CHECK(for_one > 0);

  const ElementwiseTask task =
      task_of_two(square, other, square, array_of(DType::uint8, square.shape));
  const KernelPlan plan = plan_elementwise(task);
  CHECK(plan.spec.kernel->class_name == kernel);
  const std::string ptx = ptx_of(plan);
  CHECK(count_of(ptx, store) == 2 * for_one);
  CHECK_FALSE(has(ptx, ".local"));

  // A second output that is aligned differently must not get them.
  CHECK(count_of(ptx_of(plan_elementwise(task_of_two(square, other, square, shifted))), store) ==
        for_one);
}

TEST_CASE("each elementwise kernel compiles for outputs of different dtypes", "[nvrtc]") {
  const Array x = array_of(DType::float32, {512, 512});
  const Array halves = array_of(DType::float16, x.shape);
  const Array doubles = array_of(DType::float64, x.shape);
  for (const Array& other : {x, array_of(x.dtype, x.shape, 1), transpose(x)}) {
    CHECK_FALSE(has(ptx_of(plan_elementwise(task_of_two(x, other, doubles, halves))), ".local"));
  }
}

TEST_CASE("a complex product rounds each real one, and keeps its rare cases out of line",
          "[nvrtc]") {
  const Array z = array_of(GENERATE(DType::complex64, DType::complex128), {1 << 20});
  const std::string ptx = ptx_of(plan_elementwise(task_of_two(z, z, z, z)), 75);
  CHECK_FALSE(has(ptx, "fma."));
  CHECK(has(ptx, "careful_product"));
}

TEST_CASE("a fused draw computes one Philox block for four float32 elements", "[nvrtc]") {
  const Array start = array_of(DType::uint64, {});
  Computation computation;
  const Value drawn =
      computation.draw(uniform_draw(DType::float32, 0, 1), DType::float32, start, 1);
  const std::string ptx = ptx_of(plan_elementwise(task_of(
      computation, computation.apply(Op::sqrt, drawn), array_of(DType::float32, {1 << 20}))));
  // Each of a block's ten rounds multiplies by 0xD2511F53 once.
  const int64_t rounds = count_of(ptx, R"(mul\.wide\.u32.*-766435501|mul\.lo\.s64.*3528531795)");
  CHECK(rounds > 0);
  CHECK(4 * rounds <= 10 * count_of(ptx, R"(sqrt\.rn\.f32)"));
  CHECK_FALSE(has(ptx, ".local"));
}

TEST_CASE("each kind of draw compiles inside a kernel", "[nvrtc]") {
  const Array start = array_of(DType::uint64, {});
  Computation computation;
  Value total = computation.position();
  const auto add = [&](const Draw& draw, DType dtype) {
    total = computation.apply(Op::add, total, computation.draw(draw, dtype, start, 1));
  };
  add(normal_draw(DType::bfloat16, 0, 1), DType::bfloat16);
  add(normal_draw(DType::float64, 0, 1), DType::float64);
  add(integer_draw(DType::boolean, 0, 2, false), DType::boolean);
  add(integer_draw(DType::int64, 0, int64_t{1} << 40U, false), DType::int64);
  const ElementwiseTask task = task_of(computation, total, array_of(DType::float64, {1001}));
  CHECK_FALSE(has(ptx_of(plan_elementwise(task), 75), ".local"));
}

TEST_CASE("a product and a sum round separately", "[nvrtc]") {
  const Array x = array_of(DType::float32, {1000});
  Computation computation;
  const Value input = computation.input(x, "x");
  const Value value =
      computation.apply(Op::add, computation.apply(Op::multiply, input, input), input);
  const std::string ptx = ptx_of(plan_elementwise(task_of(computation, value, x)));
  CHECK(has(ptx, "mul.rn.f32"));
  CHECK_FALSE(has(ptx, "fma."));
  CHECK_FALSE(has(ptx, ".ftz"));
}

TEST_CASE("a kernel starts early only if it waits before any read", "[nvrtc]") {
  const Array x = array_of(DType::float32, {1000});
  Computation computation;
  const ElementwiseTask task = task_of(computation, computation.input(x, "x"), x);
  const std::string ptx = ptx_of(plan_elementwise(task), 90);
  CHECK(can_start_early(ptx));
  CHECK(ptx.find("griddepcontrol.wait") < ptx.find("ld.global"));
  CHECK_FALSE(can_start_early(ptx + "ld.global.nc.f32"));
  CHECK_FALSE(can_start_early(ptx_of(plan_elementwise(task), 80)));
}

TEST_CASE("fills and ranges read no memory", "[nvrtc]") {
  const bool is_range = GENERATE(false, true);
  Computation computation;
  const Value value =
      is_range ? computation.position() : Computation::argument(ScalarValue::of(true));
  const ElementwiseTask task = task_of(computation, value, array_of(DType::uint8, {1000}));
  CHECK_FALSE(has(ptx_of(plan_elementwise(task)), "ld.global"));
}

TEST_CASE("every fold compiles along rows and along columns, with no atomics", "[nvrtc]") {
  const Fold fold = GENERATE(Fold::sum, Fold::prod, Fold::min, Fold::max, Fold::mean, Fold::var,
                             Fold::std, Fold::argmin, Fold::argmax);
  const bool skip_nan = GENERATE(false, true);
  const Array x = array_of(skip_nan ? DType::float64 : DType::float32, {4096, 4096});
  for (const Array& view : {x, transpose(x)}) {
    const std::string ptx = ptx_of_fold(fold, skip_nan, view);
    CHECK(has_wide(ptx, "ld.global"));
    CHECK_FALSE(has(ptx, "atom."));
    CHECK_FALSE(has(ptx, ".local"));
  }
}

TEST_CASE("complex folds compile, and their wide states fit a block", "[nvrtc]") {
  const Fold fold = GENERATE(Fold::prod, Fold::mean, Fold::std, Fold::argmax);
  const Array z = array_of(fold == Fold::mean ? DType::complex64 : DType::complex128, {4096, 4096});
  for (const Array& view : {z, transpose(z)}) {
    CHECK(has_wide(ptx_of_fold(fold, fold == Fold::std, view), "ld.global"));
  }
}

TEST_CASE("short rows and columns, which try a fold's plain form first, compile", "[nvrtc]") {
  const Fold fold = GENERATE(Fold::sum, Fold::prod, Fold::mean, Fold::std);
  const bool skip_nan = fold == Fold::mean;
  const Array x = array_of(skip_nan ? DType::float64 : DType::float32, {4096, 19});
  const Array turned = transpose(array_of(x.dtype, {19, 4096}));
  for (const Array& view : {x, turned}) {
    CHECK_FALSE(has(ptx_of_fold(fold, skip_nan, view), ".local"));
  }
}

TEST_CASE("folds of narrow, ragged and huge shapes compile", "[nvrtc]") {
  const Dims shape =
      GENERATE(Dims{100000, 3}, Dims{100000, 4}, Dims{1001, 1001}, Dims{3, int64_t{1} << 33U});
  const Array x = array_of(GENERATE(DType::uint8, DType::float32), shape);
  for (const Array& view : {x, transpose(x)}) {
    CHECK_FALSE(divides_integers(ptx_of_fold(Fold::max, false, view)));
  }
}

TEST_CASE("adjacent difference in place compiles on each axis", "[nvrtc]") {
  const Array x = array_of(
      GENERATE(DType::uint8, DType::float16, DType::float64, DType::complex128), {300, 40, 500});
  Computation computation;
  const Value element = computation.input(x, "x");
  const Value value = computation.apply(Op::subtract, element, computation.input(x, "x"));
  const AdjacentTask task{
      computation.program(value),        Op::subtract,      x.operand(), x.operand(),
      {x.shape, {x.strides, x.strides}}, GENERATE(0, 1, 2), true};
  const KernelPlan plan = plan_adjacent_in_place(task);
  CHECK(plan.scratch_bytes * 100 < x.nbytes());
  CHECK(has(ptx_of(plan), "bar.sync"));
  CHECK(DenseAdjacent::suits(task) == (task.axis == 2));
  if (DenseAdjacent::suits(task)) {
    const DenseAdjacent dense(task);
    CHECK(dense.plan_pairs().scratch_bytes * 100 < x.nbytes());
    CHECK(has_wide(ptx_of(dense.plan_pairs(), 75), "st.global"));
  }
}

}  // namespace
}  // namespace weft::impl::cuda
