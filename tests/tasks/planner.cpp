// The fusion planner by itself, with no device and no memory.

#include <vector>

#include "capi/fusion/planner/plan.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl::fusion {
namespace {

constexpr int64_t k_length = 1 << 20;
constexpr Costs k_costs{.launch = 1e6, .instruction = 0.1, .planning = 1e6, .compiling = 1e9};

using Numbers = std::vector<int>;

// Calls on float32 vectors, each of which is a buffer.
class Calls {
 public:
  int input() { return add_buffer(true); }

  int apply(Op op, const Numbers& operands) {
    const int result = add_buffer(false);
    apply_into(op, operands, result);
    return result;
  }

  // `shift` moves each operand along by so many elements.
  void apply_into(Op op, const Numbers& operands, int result, int64_t shift = 0) {
    Step& step = *steps_.emplace_back(std::make_unique<Step>());
    step.shape = {k_length - shift};
    Node node{.kind = NodeKind::apply, .dtype = DType::float32, .op = op};
    for (const int operand : operands) {
      const auto number = static_cast<uint16_t>(step.inputs.size());
      step.program.nodes.push_back(
          {.kind = NodeKind::input, .dtype = DType::float32, .input = number});
      step.inputs.push_back({operand, DType::float32, shift * k_item_size, {1}});
      node.arguments.at(number) = number;
    }
    step.program.results[0] = step.program.nodes.size();
    step.program.nodes.push_back(node);
    step.outputs.push_back({result, DType::float32, 0, {1}});
  }

  void wish(int buffer, Wish wish) { buffers_[buffer].wish = wish; }

  [[nodiscard]] Plan plan() const { return make_plan(steps_, buffers_, k_costs, 1ULL << 36U); }

 private:
  static constexpr int64_t k_item_size = sizeof(float);

  int add_buffer(bool is_allocated) {
    buffers_.push_back({.nbytes = k_length * k_item_size, .is_allocated = is_allocated});
    return static_cast<int>(buffers_.size()) - 1;
  }

  std::vector<std::unique_ptr<Step>> steps_;
  std::vector<Buffer> buffers_;
};

Numbers stored_by(const Kernel& kernel) {
  Numbers buffers;
  for (const View& output : kernel.work.outputs) {
    buffers.push_back(output.buffer);
  }
  std::ranges::sort(buffers);
  return buffers;
}

TEST_CASE("a chain is one kernel, which stores only what is wished") {
  Calls calls;
  const int x = calls.input();
  const int square = calls.apply(Op::multiply, {x, x});
  const int sum = calls.apply(Op::add, {square, x});
  const int result = calls.apply(Op::multiply, {sum, square});
  calls.wish(square, Wish::stored);
  calls.wish(result, Wish::stored);

  const Plan plan = calls.plan();
  REQUIRE(plan.kernels.size() == 1);
  CHECK(plan.kernels[0].steps == Numbers{0, 1, 2});
  CHECK(plan.kernels[0].work.inputs.size() == 1);
  CHECK(stored_by(plan.kernels[0]) == Numbers{square, result});
  CHECK(plan.kept.empty());
  CHECK(plan.saving > 0);
}

TEST_CASE("a step is dropped if nothing uses it, and kept if it may stay pending") {
  Calls calls;
  const int x = calls.input();
  calls.apply(Op::add, {x, x});
  calls.wish(calls.apply(Op::subtract, {x, x}), Wish::pending);
  calls.wish(calls.apply(Op::multiply, {x, x}), Wish::stored);

  const Plan plan = calls.plan();
  REQUIRE(plan.kernels.size() == 1);
  CHECK(plan.kernels[0].steps == Numbers{2});
  CHECK(plan.kept == Numbers{1});
}

TEST_CASE("neighbours are read by an earlier kernel than the one that overwrites them") {
  Calls calls;
  const int x = calls.input();
  const int shifted = calls.input();
  calls.apply_into(Op::multiply, {x, x}, shifted, 1);
  calls.apply_into(Op::add, {x, x}, x);
  calls.wish(shifted, Wish::stored);
  calls.wish(x, Wish::stored);

  const Plan plan = calls.plan();
  REQUIRE(plan.kernels.size() == 2);
  CHECK(stored_by(plan.kernels[0]) == Numbers{shifted});
  CHECK(stored_by(plan.kernels[1]) == Numbers{x});
}

TEST_CASE("a long chain of costly steps is cut, and each step is computed once") {
  constexpr int k_steps = 300;
  Calls calls;
  const int x = calls.input();
  int y = x;
  for (int step = 0; step < k_steps; ++step) {
    y = calls.apply(Op::pow, {x, y});
  }
  calls.wish(y, Wish::stored);

  const Plan plan = calls.plan();
  CHECK(plan.kernels.size() > 1);
  CHECK(plan.kernels.size() < k_steps / 4);
  int next = 0;
  for (const Kernel& kernel : plan.kernels) {
    for (const int step : kernel.steps) {
      CHECK(step == next++);
    }
  }
  CHECK(next == k_steps);
}

}  // namespace
}  // namespace weft::impl::fusion
