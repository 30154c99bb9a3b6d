// The functions that weftbench/programs/in_cpp.py calls. Each gives NULL, or why it failed.
#include <chrono>
#include <cstdint>
#include <exception>

#include "tests/bench/programs/programs.hpp"

namespace weft::bench {

// As in in_cpp.py.
struct Run {
  const WeftArray* const* inputs;
  std::int64_t input_count;
  std::int64_t calls;
  const WeftArray* results[4];  // Those of the last call, which the caller then owns.
  double seconds;               // Of all the calls and one wait.
};

struct ChainStep {
  WeftOp op;
  std::int32_t input;  // The second operand, or -1 if there is none.
};

namespace {

const Program& program_named(const std::string& name) {
  static const Programs programs = [] {
    Programs all = programs_with_targets();
    all.merge(other_programs());
    return all;
  }();
  const auto found = programs.find(name);
  if (found == programs.end()) {
    throw std::runtime_error("no program is named " + name);
  }
  return found->second;
}

void time_calls(const Program& program, Run& run) {
  std::vector<Array> inputs;
  for (const WeftArray* input : std::span(run.inputs, run.input_count)) {
    inputs.push_back(Array::retain(input));
  }
  const Stream stream = inputs.at(0).stream();

  Results results;
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t call = 0; call < run.calls; ++call) {
    results.clear();
    results = program(inputs);
    stream.flush();
  }
  stream.synchronize();
  run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  if (results.size() > std::size(run.results)) {
    throw std::runtime_error("the program has too many results");
  }
  for (std::size_t index = 0; index < results.size(); ++index) {
    run.results[index] = results[index].release();
  }
}

Array apply_chain(std::span<const ChainStep> steps, std::span<const Array> inputs) {
  Array value = inputs[0];
  for (const ChainStep& step : steps) {
    const auto op = static_cast<Op>(step.op);
    value = step.input < 0 ? unary(op, value) : binary(op, value, inputs[step.input]);
  }
  return value;
}

template <class Body>
const char* failure_of(const Body& body) {
  static std::string message;
  try {
    body();
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

}  // namespace

extern "C" const char* run_program(Run* run, const char* name) {
  return failure_of([&] { time_calls(program_named(name), *run); });
}

// Each call applies the next `length` steps to the first input.
extern "C" const char* run_chains(Run* run, const ChainStep* steps, std::int64_t length) {
  const auto next_chain = [&](std::span<const Array> inputs) -> Results {
    return {apply_chain(std::span(std::exchange(steps, steps + length), length), inputs)};
  };
  return failure_of([&] { time_calls(next_chain, *run); });
}

}  // namespace weft::bench
