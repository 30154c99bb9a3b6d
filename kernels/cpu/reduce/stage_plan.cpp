#include "kernels/cpu/reduce/stage_plan.hpp"

namespace weft::impl::cpu {
namespace {

constexpr int k_none = -1;

// It goes from the last sweep to the first, and so knows what each must hold for those after it.
class Cutter {
 public:
  explicit Cutter(StagePlan& plan) : plan_(plan), task_(plan.task), program_(task_.program) {
    for (const Node& node : program_.nodes) {
      facts_.push_back(facts_of(node));
    }
  }

  void cut() {
    const int last = std::ranges::max(facts_, {}, &Facts::stage).stage;
    plan_.stages.resize(last + 1);
    for (int stage = last; stage >= 0; --stage) {
      add_foldings(stage);
      for (const bool is_per_row : {false, true}) {
        StagePlan::Sweep sweep{is_per_row, {program_.nodes, {}, program_.lists}, {}};
        if (stage == last) {
          add_outputs(sweep);
        }
        add_sweep(stage, sweep);
      }
    }
  }

 private:
  struct Facts {
    int stage = 0;
    bool is_per_row = true;
    int held = k_none;
  };

  // Values that a fold takes, but that no sweep holds as they are: inputs, and repeated values.
  struct Spread {
    int node;
    int stage;
    int held;
  };

  [[nodiscard]] Facts facts_of(const Node& node) const {
    Facts facts;
    for (const int argument : program_.arguments_of(node)) {
      facts.stage = std::max(facts.stage, facts_[argument].stage);
      facts.is_per_row &= facts_[argument].is_per_row;
    }
    if (node.kind == NodeKind::input) {
      facts.is_per_row = std::ranges::all_of(task_.reduced.strides[node.input],
                                             [](int64_t stride) { return stride == 0; });
    } else if (node.kind == NodeKind::fold) {
      facts = {facts.stage + 1, true};
    }
    return facts;
  }

  // Any sweep has these at hand.
  [[nodiscard]] bool is_leaf(int node) const { return program_.nodes[node].argument_count() == 0; }

  [[nodiscard]] bool is_computed_in(int node, int stage, bool is_per_row) const {
    return !is_leaf(node) && program_.nodes[node].kind != NodeKind::fold &&
           facts_[node].stage == stage && facts_[node].is_per_row == is_per_row;
  }

  int add_held(int node, bool is_per_row) {
    plan_.held.push_back({program_.nodes[node].dtype, is_per_row});
    return static_cast<int>(plan_.held.size()) - 1;
  }

  int hold(int node) {
    Facts& facts = facts_[node];
    facts.held = facts.held != k_none ? facts.held : add_held(node, facts.is_per_row);
    return facts.held;
  }

  int hold_for_fold(int node, int stage) {
    if (is_computed_in(node, stage, false)) {
      return hold(node);
    }
    for (const Spread& spread : spreads_) {
      if (spread.node == node && spread.stage == stage) {
        return spread.held;
      }
    }
    spreads_.push_back({node, stage, add_held(node, false)});
    return spreads_.back().held;
  }

  void add_foldings(int stage) {
    for (const int node : task_.folds()) {
      if (facts_[node].stage == stage + 1 && facts_[node].held != k_none) {
        const FoldPlan fold(task_, node);
        plan_.stages[stage].foldings.push_back({fold, FoldOrder::of_model(task_, fold),
                                                hold_for_fold(fold.values, stage),
                                                facts_[node].held});
      }
    }
  }

  void add_outputs(StagePlan::Sweep& sweep) const {
    for (int output = 0; output < task_.operands.output_count(); ++output) {
      if (task_.is_per_result(output) == sweep.is_per_row) {
        sweep.program.results.push_back(program_.results[output]);
        sweep.outputs.push_back(task_.operands.output_number(output));
      }
    }
  }

  void add_sweep(int stage, StagePlan::Sweep& sweep) {
    const auto add_result = [&](int node, int held) {
      sweep.program.results.push_back(node);
      sweep.held.push_back(held);
    };
    for (int node = 0; node < program_.nodes.size(); ++node) {
      if (facts_[node].held != k_none && is_computed_in(node, stage, sweep.is_per_row)) {
        add_result(node, facts_[node].held);
      }
    }
    for (const Spread& spread : spreads_) {
      if (spread.stage == stage && !sweep.is_per_row) {
        add_result(spread.node, spread.held);
      }
    }
    if (!sweep.program.results.empty()) {
      read_held_values(stage, sweep);
      auto& sweeps = plan_.stages[stage].sweeps;
      sweeps.insert(sweeps.begin(), sweep);
    }
  }

  // Makes inputs of the nodes that the sweep needs and does not compute.
  void read_held_values(int stage, StagePlan::Sweep& sweep) {
    std::vector<bool> is_needed(program_.nodes.size());
    for (const int result : sweep.program.results) {
      is_needed[result] = true;
    }
    for (int index = program_.nodes.size() - 1; index >= 0; --index) {
      if (!is_needed[index] || is_leaf(index)) {
        continue;
      }
      const Node& node = program_.nodes[index];
      if (is_computed_in(index, stage, sweep.is_per_row)) {
        for (const int argument : program_.arguments_of(node)) {
          is_needed[argument] = true;
        }
      } else {
        sweep.program.nodes[index] = {
            .kind = NodeKind::input,
            .dtype = node.dtype,
            .input = static_cast<uint16_t>(plan_.operand_of(hold(index)))};
      }
    }
  }

  StagePlan& plan_;
  const ReduceTask& task_;
  const Program& program_;
  std::vector<Facts> facts_;
  std::vector<Spread> spreads_;
};

}  // namespace

StagePlan::StagePlan(const ReduceTask& reduction) : task(reduction) {
  Cutter(*this).cut();
}

}  // namespace weft::impl::cpu
