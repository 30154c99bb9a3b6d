#include "kernels/cpu/engine/block_program.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/cpu/engine/simplify.hpp"
#include "kernels/cpu/engine/uniform_operand.hpp"

namespace weft::impl::cpu {
namespace {

constexpr int k_unused = -1;

// For each node, the last that a result depends on and that reads it.
SmallVector<int, 32> last_readers(const Program& program) {
  auto last = SmallVector<int, 32>::filled(program.nodes.size(), k_unused);
  for (const int result : program.results) {
    last[result] = program.nodes.size();
  }
  for (int reader = program.nodes.size() - 1; reader >= 0; --reader) {
    const Node& node = program.nodes[reader];
    for (int i = 0; last[reader] != k_unused && i < node.argument_count(); ++i) {
      last[node.arguments[i]] = std::max(last[node.arguments[i]], reader);
    }
  }
  return last;
}

const std::byte* load(const Operand& input, const Placement& placement, Tile tile,
                      std::byte* buffer) {
  if (input.is_position()) {
    auto* next = reinterpret_cast<int64_t*>(buffer);
    for (int64_t row = 0; row < tile.rows; ++row) {
      for (int64_t column = 0; column < tile.columns; ++column) {
        *next++ = placement.offset_of(row, column);
      }
    }
    return buffer;
  }
  const int size = item_size(input.dtype);
  if (placement.is_dense(tile)) {
    return input.data + (placement.offset * size);
  }
  copy_tile(buffer, Placement::dense(tile), input.data, placement, tile, size);
  return buffer;
}

}  // namespace

BlockProgram::BlockProgram(const Program& program, const Operands& operands, int64_t buffer_bytes)
    : program_(simplified(program)), operands_(operands), buffer_bytes_(buffer_bytes) {
  const SmallVector<int, 32> last_reader = last_readers(program_);
  auto buffer_of = SmallVector<int, 32>::filled(program.nodes.size(), k_unused);
  SmallVector<int, 32> spare;
  for (int index = 0; index < program.nodes.size(); ++index) {
    if (last_reader[index] == k_unused) {
      continue;
    }
    const Node& node = program_.nodes[index];
    widest_ = std::max(widest_, item_size(node.dtype));
    if (is_fixed(node)) {
      fixed_.push_back({index, buffer_count_++});
      continue;
    }
    if (spare.empty()) {
      spare.push_back(buffer_count_++);
    }
    buffer_of[index] = spare.back();
    spare.truncate(spare.size() - 1);
    steps_.push_back(plan_step(index, buffer_of[index]));

    for (int i = 0; i < node.argument_count(); ++i) {
      const int argument = node.arguments[i];
      if (last_reader[argument] == index && buffer_of[argument] != k_unused) {
        spare.push_back(std::exchange(buffer_of[argument], k_unused));
      }
    }
  }
}

bool BlockProgram::is_one_step_on_inputs() const {
  return program_.results.size() == 1 && fixed_.empty() &&
         std::ranges::all_of(steps_, [&](const Step& step) {
           const Node& node = program_.nodes[step.node];
           return node.kind == NodeKind::input ? !operands_[node.input].is_position()
                                               : step.node == program_.results[0];
         });
}

BlockProgram::Step BlockProgram::plan_step(int node, int buffer) const {
  const Node& planned = program_.nodes[node];
  const DType argument_dtype = program_.nodes[planned.arguments[0]].dtype;
  Step step{node, buffer};
  if (planned.kind == NodeKind::cast) {
    step.function = find_cast_function(argument_dtype, planned.dtype);
  } else if (planned.kind == NodeKind::apply) {
    step.function = find_op_function(planned.op, argument_dtype);
    step.if_uniform = find_uniform_function(planned.op, argument_dtype);
  } else if (planned.kind == NodeKind::select) {
    step.select = find_select_function(planned.dtype);
  } else {
    step.is_copied =
        std::ranges::count(program_.results.begin() + 1, program_.results.end(), node) > 0;
  }
  return step;
}

// NOLINTNEXTLINE(*-member-init): buffers are written before they are read
BlockRunner::BlockRunner(const BlockProgram& plan, Tile largest)
    : plan_(plan),
      buffer_lines_(plan.buffer_bytes_ / sizeof(CacheLine)),
      on_heap_(plan.needs_heap() ? new CacheLine[plan.buffer_count_ * buffer_lines_] : nullptr),
      lines_(on_heap_ ? on_heap_.get() : on_stack_.data()),
      values_(decltype(values_)::filled(plan.program_.nodes.size(), nullptr)) {
  const Tile line{1, largest.size()};
  for (const BlockProgram::Step& step : plan.fixed_) {
    const Node& node = plan.program_.nodes[step.node];
    std::byte* copies = buffer(step.buffer);
    copy_tile(copies, Placement::dense(line), reinterpret_cast<const std::byte*>(&node.bits), {},
              line, item_size(node.dtype));
    values_[step.node] = copies;
  }
}

bool BlockRunner::is_uniform(int node, int64_t count) const {
  const Node& planned = plan_.program_.nodes[node];
  const int size = item_size(planned.dtype);
  return is_fixed(planned) ||
         std::memcmp(values_[node], values_[node] + size, (count - 1) * size) == 0;
}

const std::byte* BlockRunner::run(Tile tile, const Placements& placements, std::byte* target) {
  const Program& program = plan_.program_;
  for (const BlockProgram::Step& step : plan_.steps_) {
    const Node& node = program.nodes[step.node];
    const auto argument = [&](int i) { return values_[node.arguments[i]]; };
    std::byte* out =
        step.node == program.results[0] && target != nullptr ? target : buffer(step.buffer);
    if (node.kind == NodeKind::input) {
      const int input = node.input;
      values_[step.node] = load(plan_.operands_[input], placements[input], tile, out);
      if (step.is_copied && values_[step.node] != out) {
        std::memcpy(out, values_[step.node], tile.size() * item_size(node.dtype));
        values_[step.node] = out;
      }
      continue;
    }
    if (node.kind == NodeKind::select) {
      step.select(out, argument(0), argument(1), argument(2), tile.size());
    } else if (step.if_uniform != nullptr && is_uniform(node.arguments[1], tile.size())) {
      step.if_uniform(out, argument(0), argument(1), tile.size());
    } else {
      step.function(out, argument(0), argument(node.argument_count() - 1), tile.size());
    }
    values_[step.node] = out;
  }
  return result(0);
}

}  // namespace weft::impl::cpu
