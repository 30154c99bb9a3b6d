#include "capi/fusion/known_launch.hpp"

#include <algorithm>
#include <unordered_map>

#include "capi/fusion/step_keys.hpp"
#include "capi/fusion/tasks.hpp"
#include "capi/fusion/tuning.hpp"
#include "capi/runtime/stream.hpp"

namespace weft::impl::fusion {
namespace {

// Views are numbered through the inputs and then the outputs.
const View& view_at(const Step& step, int number) {
  const int inputs = step.inputs.size();
  return number < inputs ? step.inputs[number] : step.outputs[number - inputs];
}

// The number of inputs if none has it.
int first_input_of(const Step& step, int buffer) {
  return static_cast<int>(std::ranges::find(step.inputs, buffer, &View::buffer) -
                          step.inputs.begin());
}

// Those of single steps.
struct Launches {
  ForkSafeMutex mutex;
  std::unordered_map<Digest, std::shared_ptr<const KnownLaunch>, Digest::Hash> by_key;
};

Launches& launches() {
  static auto* const instance = new Launches;
  return *instance;
}

Digest key_of(const Step& step, const Device& device) {
  Hasher hasher;
  step.program.add_to(hasher);
  uint64_t* word = hasher.extend(step.inputs.size() + 1);
  for (const View& input : step.inputs) {
    *word++ = packed(input.is_position() ? input.buffer : first_input_of(step, input.buffer),
                     static_cast<int>(input.dtype));
  }
  *word = packed(first_input_of(step, step.output().buffer), device.properties().ordinal);
  add_layout(hasher, step);
  return hasher.digest();
}

[[gnu::noinline]] std::shared_ptr<const KnownLaunch> add_launch(const Digest& key, const Step& step,
                                                                const Device& device) {
  SmallVector<Kernel::Parameter, 16> parameters;
  for (int node = 0; node < step.program.nodes.size(); ++node) {
    if (step.program.nodes[node].has_parameter()) {
      parameters.push_back({node, 0, node});
    }
  }
  auto launch = std::make_shared<const KnownLaunch>(step, parameters, device);
  decltype(Launches::by_key) forgotten;
  Launches& all = launches();
  const std::scoped_lock lock(all.mutex);
  if (all.by_key.size() >= tuning::k_most_launches) {
    forgotten.swap(all.by_key);
  }
  all.by_key.emplace(key, launch);
  return launch;
}

std::shared_ptr<const KnownLaunch> find_launch(const Step& step, const Device& device) {
  const Digest key = key_of(step, device);
  {
    Launches& all = launches();
    const std::scoped_lock lock(all.mutex);
    if (const auto found = all.by_key.find(key); found != all.by_key.end()) {
      return found->second;
    }
  }
  return add_launch(key, step, device);
}

}  // namespace

KnownLaunch::KnownLaunch(const Step& work, std::span<const Kernel::Parameter> parameters,
                         const Device& device) {
  int buffers = 0;
  Step::each_buffer(work, [&](int buffer) { buffers = std::max(buffers, buffer + 1); });
  auto addresses = SmallVector<uintptr_t, 64>::filled(buffers, 0);
  for (int view = 0; view < work.inputs.size() + work.outputs.size(); ++view) {
    if (!view_at(work, view).is_position()) {
      addresses[view_at(work, view).buffer] = stand_in_address(view);
    }
  }
  const StepTask task(work, addresses);
  task_ = device.default_stream().queue().executor().plan(task.task());

  operands_.reserve(task.operands().size());
  for (const Operand& operand : task.operands()) {
    const auto address = reinterpret_cast<uintptr_t>(operand.data);
    operands_.push_back(
        {static_cast<int>(address >> k_stand_in_bits) - 1, address % stand_in_address(0)});
  }
  for (int number = 0; number < task.program().nodes.size(); ++number) {
    if (const Node& node = task.program().nodes[number]; node.has_parameter()) {
      const auto source =
          std::ranges::find(parameters, task.origin_of(number), &Kernel::Parameter::node);
      parameters_.push_back(source != parameters.end()
                                ? Parameter{source->step, source->step_node, 0}
                                : Parameter{k_none, k_none, node.bits});
    }
  }
}

bool KnownLaunch::try_to_run(Executor& executor, const Step& work, Steps steps,
                             std::span<const uintptr_t> addresses) const {
  SmallVector<uintptr_t, 64> operands;
  operands.append_each(static_cast<int>(operands_.size()), [&](int number) {
    const auto& [view, offset] = operands_[number];
    return (view != k_none ? addresses[view_at(work, view).buffer] : 0) + offset;
  });
  SmallVector<ElementBits, 64> parameters;
  parameters.append_each(static_cast<int>(parameters_.size()), [&](int number) {
    const auto& [step, node, bits] = parameters_[number];
    if (step == k_none) {
      return bits;
    }
    return (steps.empty() ? work : *steps[step]).program.nodes[node].bits;
  });
  return task_ != nullptr && executor.try_to_run(*task_, {operands, parameters});
}

void run_alone(Executor& executor, const Device& device, const Step& step,
               std::span<const uintptr_t> addresses, bool do_buffers_suit) {
  if (device.is_host() || !do_buffers_suit ||
      !find_launch(step, device)->try_to_run(executor, step, {}, addresses)) {
    executor.run(StepTask(step, addresses).task());
  }
}

}  // namespace weft::impl::fusion
