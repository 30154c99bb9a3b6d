// Elementwise tasks with several outputs, against plain loops. Every value is a small whole number,
// which each dtype holds exactly.

#include <algorithm>
#include <map>
#include <random>
#include <vector>

#include "capi/ops/core/computation.hpp"
#include "capi/ops/core/transfer.hpp"
#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/common/tasks/elementwise.hpp"
#include "kernels/scalar/cast.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl {
namespace {

enum class Layout : uint8_t {
  contiguous,
  misaligned,
  padded,  // rows with gaps between them
  strided,
  reversed,
  transposed,
  one_row,  // the last two are broadcast, and only for inputs
  one_column,
};

// What an output gets from the inputs a and b.
enum class Result : uint8_t { a, b, sum, product, less, constant, uniform };

constexpr int64_t k_constant = 42;
constexpr int64_t k_uniform = 43;
constexpr int k_input_values = 11;
constexpr int64_t k_margin = 64;  // elements on each side of a matrix, which must not change

template <class Body>
void as_one_call(const Body& body) {
  Call call;
  body();
  call.commit();
}

// A matrix in a block of memory on the device, and what each element of the block should hold.
class Matrix {
 public:
  Matrix(DType dtype, const Dims& shape, Layout layout) : layout_(layout) {
    const int64_t rows = shape[0];
    const int64_t columns = shape[1];
    Dims strides{columns, 1};
    switch (layout) {
      case Layout::contiguous:
        break;
      case Layout::misaligned:
        first_ += 1;
        break;
      case Layout::padded:
        strides = {columns + 5, 1};
        break;
      case Layout::strided:
        strides = {2 * columns, 2};
        break;
      case Layout::reversed:
        first_ += (rows * columns) - 1;
        strides = {-columns, -1};
        break;
      case Layout::transposed:
        strides = {1, rows};
        break;
      case Layout::one_row:
        strides = {0, 1};
        break;
      case Layout::one_column:
        strides = {1, 0};
        break;
    }
    const int64_t last = first_ + ((rows - 1) * strides[0]) + ((columns - 1) * strides[1]);
    const int64_t length = std::max(first_, last) + 1 + k_margin;
    block_ = Array::empty(Device::open(nullptr).default_stream(), dtype, {length});
    view_ = block_;
    view_.offset += first_ * item_size(dtype);
    view_.shape = shape;
    view_.strides = strides;
    fill_at_random();
  }

  [[nodiscard]] const Array& view() const { return view_; }

  uint8_t& expected(int64_t row, int64_t column) {
    return expected_[first_ + (row * view_.strides[0]) + (column * view_.strides[1])];
  }

  void check() const {
    const std::vector<std::byte> wanted = encoded();
    std::vector<std::byte> found(wanted.size());
    as_one_call([&] { to_host(block_, found.data()); });
    const int64_t right_bytes = std::ranges::mismatch(found, wanted).in1 - found.begin();
    const int64_t right_elements = right_bytes / item_size(block_.dtype);
    CAPTURE(info(block_.dtype).name, static_cast<int>(layout_), first_);
    CHECK(right_elements == block_.size());
  }

 private:
  void fill_at_random() {
    static std::minstd_rand generator;
    expected_.resize(block_.size());
    std::ranges::generate(expected_, [] { return generator() % k_input_values; });
    as_one_call([&] { from_host(encoded().data(), block_); });
  }

  [[nodiscard]] std::vector<std::byte> encoded() const {
    std::vector<std::byte> bytes(block_.nbytes());
    visit_dtype(block_.dtype, [&]<class Tag>(Tag) {
      using T = typename Tag::Type;
      std::ranges::transform(expected_, reinterpret_cast<T*>(bytes.data()),
                             [](uint8_t value) { return scalar::cast<T>(value); });
    });
    return bytes;
  }

  Layout layout_;
  int64_t first_ = k_margin;
  Array block_;
  Array view_;
  std::vector<uint8_t> expected_;
};

struct Output {
  Result result;
  Matrix* matrix;
};

uint8_t expected_value(Result result, uint8_t a, uint8_t b) {
  switch (result) {
    case Result::a:
      return a;
    case Result::b:
      return b;
    case Result::sum:
      return a + b;
    case Result::product:
      return a * b;
    case Result::less:
      return a < b ? 1 : 0;
    case Result::constant:
      return k_constant;
    case Result::uniform:
      break;
  }
  return k_uniform;
}

ElementwiseTask task_of(const Array& a, const Array& b, const std::vector<Output>& outputs) {
  Computation computation;
  const Value first = computation.input(a, "a");
  const Value second = computation.input(b, "b");
  const std::map<Result, Value> values{
      {Result::a, first},
      {Result::b, second},
      {Result::sum, computation.apply(Op::add, first, second)},
      {Result::product, computation.apply(Op::multiply, first, second)},
      {Result::less, computation.apply(Op::less, first, second)},
      {Result::constant, Computation::literal(ScalarValue::of(k_constant))},
      {Result::uniform, Computation::argument(ScalarValue::of(k_uniform))}};

  ElementwiseTask task{{}, {{a.operand(), b.operand()}, {}}, {a.shape, {a.strides, b.strides}}};
  std::vector<Value> results;
  for (const auto& [result, matrix] : outputs) {
    results.push_back(computation.cast(values.at(result), matrix->view().dtype));
    task.operands.add_output(matrix->view().operand());
    task.space.strides.push_back(matrix->view().strides);
  }
  task.program = computation.program(results);
  task.normalize();
  return task;
}

// Runs one task, and checks all the memory of its inputs and outputs.
void check_task(Matrix& a, Matrix& b, const std::vector<Output>& outputs) {
  const ElementwiseTask task = task_of(a.view(), b.view(), outputs);
  as_one_call([&] {
    Submission submission(*a.view().stream, Submission::Start::with_call);
    submission.touches(*a.view().storage, Access::read);
    submission.touches(*b.view().storage, Access::read);
    for (const Output& output : outputs) {
      submission.touches(*output.matrix->view().storage, Access::write);
    }
    submission.executor().run(&task);
  });

  const int64_t rows = a.view().shape[0];
  const int64_t columns = a.view().shape[1];
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      const uint8_t old_a = a.expected(row, column);
      const uint8_t old_b = b.expected(row, column);
      for (const auto& [result, matrix] : outputs) {
        matrix->expected(row, column) = expected_value(result, old_a, old_b);
      }
    }
  }
  CAPTURE(rows, columns);
  a.check();
  b.check();
  for (const auto& [result, matrix] : outputs) {
    CAPTURE(static_cast<int>(result));
    matrix->check();
  }
}

// Of a, b and two outputs.
using Layouts = std::array<Layout, 4>;

void check_sum_and_product(DType dtype, const Dims& shape, const Layouts& layouts) {
  CAPTURE(layouts);
  Matrix a(dtype, shape, layouts[0]);
  Matrix b(dtype, shape, layouts[1]);
  Matrix sum(dtype, shape, layouts[2]);
  Matrix product(dtype, shape, layouts[3]);
  check_task(a, b, {{Result::sum, &sum}, {Result::product, &product}});
}

void check_in_place(DType dtype, const Dims& shape, Layout of_a, Layout of_b) {
  CAPTURE(of_a, of_b);
  Matrix a(dtype, shape, of_a);
  Matrix b(dtype, shape, of_b);
  {
    INFO("a, b = b, a");
    check_task(a, b, {{Result::b, &a}, {Result::a, &b}});
  }
  INFO("a, b = a + b, a");
  check_task(a, b, {{Result::sum, &a}, {Result::a, &b}});
}

using enum Layout;

// A GPU compiles a kernel for nearly every task, so these cases choose theirs: each of its three
// kernels, with a second output that lies like the first and one that does not.

TEST_CASE("two results reach outputs of any layout") {
  const Layouts layouts = GENERATE(Layouts{contiguous, contiguous, contiguous, contiguous},
                                   Layouts{misaligned, misaligned, misaligned, misaligned},
                                   Layouts{contiguous, misaligned, misaligned, contiguous},
                                   Layouts{one_row, one_column, padded, padded},
                                   Layouts{strided, reversed, contiguous, transposed},
                                   Layouts{padded, contiguous, strided, reversed},
                                   Layouts{transposed, contiguous, contiguous, strided});
  check_sum_and_product(DType::float32, {67, 301}, layouts);
}

TEST_CASE("transposed bytes reach a second output, aligned like the first or not") {
  const Dims shape = GENERATE(Dims{64, 128}, Dims{67, 301});
  const Layout second = GENERATE(contiguous, misaligned);
  check_sum_and_product(DType::uint8, shape, {transposed, transposed, contiguous, second});
}

TEST_CASE("outputs may differ in dtype") {
  const Layouts layouts = GENERATE(Layouts{contiguous, contiguous, contiguous, contiguous},
                                   Layouts{contiguous, one_row, misaligned, padded},
                                   Layouts{transposed, contiguous, contiguous, misaligned});
  const bool is_narrow_first = GENERATE(false, true);
  CAPTURE(layouts, is_narrow_first);
  const Dims shape{67, 301};
  Matrix a(DType::int16, shape, layouts[0]);
  Matrix b(DType::float32, shape, layouts[1]);
  Matrix less(DType::boolean, shape, layouts[2]);
  Matrix sum(DType::float16, shape, layouts[3]);
  Matrix product(is_narrow_first ? DType::int32 : DType::float64, shape, contiguous);
  std::vector<Output> outputs{
      {Result::product, &product}, {Result::sum, &sum}, {Result::less, &less}};
  if (is_narrow_first) {
    std::ranges::reverse(outputs);
  }
  check_task(a, b, outputs);
}

TEST_CASE("a result may be an input, a scalar, or the same node as another") {
  const Layout of_a = GENERATE(contiguous, padded, transposed);
  const Dims shape{67, 301};
  Matrix a(DType::int32, shape, of_a);
  Matrix b(DType::int32, shape, contiguous);
  const std::array results{Result::a,   Result::constant, Result::sum, Result::uniform,
                           Result::sum, Result::a,        Result::b};
  std::vector<Matrix> matrices;
  matrices.reserve(results.size());
  std::vector<Output> outputs;
  outputs.reserve(results.size());
  for (const Result result : results) {
    outputs.push_back({result, &matrices.emplace_back(DType::int32, shape, contiguous)});
  }
  check_task(a, b, outputs);
}

TEST_CASE("outputs may be the inputs, whose old values every result sees") {
  const Layout of_b = GENERATE(contiguous, misaligned, transposed);
  check_in_place(DType::float32, {67, 301}, contiguous, of_b);
}

TEST_CASE("tasks of several results may be shorter than a packet") {
  const Dims shape = GENERATE(Dims{1, 1}, Dims{1, 3}, Dims{3, 5});
  check_sum_and_product(DType::float32, shape, {misaligned, misaligned, misaligned, misaligned});
  check_in_place(DType::float32, shape, contiguous, contiguous);
}

// Over 64 MiB in all, from which the CPU uses non-temporal stores whatever its caches.
TEST_CASE("tasks of several results may outgrow the caches", "[large]") {
  const Dims shape{1100, 2001};
  SECTION("to other arrays") {
    const Layouts layouts = GENERATE(Layouts{contiguous, contiguous, contiguous, misaligned},
                                     Layouts{contiguous, contiguous, padded, strided},
                                     Layouts{transposed, contiguous, contiguous, padded});
    check_sum_and_product(DType::float64, shape, layouts);
  }
  SECTION("in place") {
    check_in_place(DType::float64, shape, contiguous, contiguous);
  }
}

// The CPU compiles nothing, and so can try them all.

TEST_CASE("every pair of results reaches every pair of layouts", "[cpu]") {
  const Dims shape = GENERATE(Dims{3, 5}, Dims{37, 70});
  const auto first = static_cast<Result>(GENERATE(range(0, static_cast<int>(Result::uniform) + 1)));
  const auto second =
      static_cast<Result>(GENERATE(range(0, static_cast<int>(Result::uniform) + 1)));
  const Layout of_x = GENERATE(contiguous, misaligned, padded, strided, reversed, transposed);
  const Layout of_y = GENERATE(contiguous, misaligned, padded, strided, reversed, transposed);
  CAPTURE(first, second, of_x, of_y);
  Matrix a(DType::int16, shape, of_y);
  Matrix b(DType::int16, shape, of_x);
  Matrix x(DType::int16, shape, of_x);
  Matrix y(DType::float64, shape, of_y);
  check_task(a, b, {{first, &x}, {second, &y}});
  INFO("in place");
  check_task(a, b, {{first, &b}, {second, &a}});
}

TEST_CASE("threads share a task whose outputs are its inputs", "[cpu]") {
  const Layout of_a = GENERATE(contiguous, padded, strided, reversed, transposed);
  const Layout of_b = GENERATE(contiguous, misaligned, transposed);
  check_in_place(DType::uint8, {301, 701}, of_a, of_b);
}

}  // namespace
}  // namespace weft::impl
