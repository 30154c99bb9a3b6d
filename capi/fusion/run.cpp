#include "capi/fusion/run.hpp"

#include <bit>

#include "capi/fusion/fusion_log.hpp"
#include "capi/fusion/tasks.hpp"
#include "capi/runtime/submission.hpp"

namespace weft::impl::fusion {
namespace {

// For each input, whether a result depends on it.
SmallVector<bool, 64> inputs_behind(const Step& work, int result) {
  const Program& program = work.program;
  auto is_needed = SmallVector<bool, 64>::filled(program.nodes.size(), false);
  auto inputs = SmallVector<bool, 64>::filled(work.inputs.size(), work.outputs.size() == 1);
  is_needed[program.results[result]] = true;
  for (int index = program.nodes.size() - 1; index >= 0; --index) {
    const Node& node = program.nodes[index];
    for (const int argument : program.arguments_of(node)) {
      is_needed[argument] |= is_needed[index];
    }
    if (node.kind == NodeKind::input) {
      inputs[node.input] |= is_needed[index];
    }
  }
  return inputs;
}

}  // namespace

void Run::look_at(std::span<const Buffer> buffers) {
  buffers_ = buffers;
  const std::span<const Tape::Entry> entries = tape_.entries;
  is_left_.append_each(tape_.step_count(), [](int /*step*/) { return true; });
  is_private_.append_each(tape_.entries.size(), [&](int buffer) {
    return buffers[buffer].wish == Wish::none &&
           entries[buffer].storage->pending().links.size() == 1;
  });
  addresses_.append_each(tape_.entries.size(),
                         [&](int buffer) { return entries[buffer].storage->address(); });
}

void Run::run(const KnownPlan* plan) {
  Call call;
  call.catch_up(tape_.is_captured);
  const Tape::Entry* entry = tape_.entries.begin();
  for (const Buffer& buffer : buffers_) {
    if (buffer.wish != Wish::none && buffer.is_allocated) {
      call.claim(*entry->storage, entry->is_written ? Access::write : Access::read);
    }
    ++entry;
  }
  plan != nullptr ? run_planned(*plan) : run_one_by_one();
  call.commit();
}

void Run::run_planned(const KnownPlan& plan) {
  std::ranges::copy(plan.is_needed, is_left_.begin());
  for (int number = 0; number < std::ssize(plan.kernels); ++number) {
    log_kernel(plan, number);
    launch(plan.kernels[number].work, [&](Executor& executor, bool do_buffers_suit) {
      run_kernel(plan, number, executor, do_buffers_suit);
    });
    for (const int step : plan.finished[number].steps) {
      is_left_[step] = false;
    }
    for (const int buffer : plan.finished[number].buffers) {
      finish_buffer(buffer);
    }
  }
}

void Run::run_kernel(const KnownPlan& plan, int number, Executor& executor, bool do_buffers_suit) {
  const Kernel& kernel = plan.kernels[number];
  if (do_buffers_suit && !plan.launches.empty() &&
      plan.launches[number].try_to_run(executor, kernel.work, tape_.steps, addresses_)) {
    return;
  }
  Step work = kernel.work;
  for (const auto& [node, step, step_node] : kernel.parameters) {
    work.program.nodes[node].bits = tape_.steps[step]->program.nodes[step_node].bits;
  }
  executor.run(StepTask(work, addresses_).task());
}

void Run::run_one_by_one() {
  auto last_steps = SmallVector<int, 64>::filled(tape_.entries.size(), -1);  // that use each buffer
  for (int step = tape_.step_count() - 1; step >= 0; --step) {
    const int output = tape_.steps[step]->output().buffer;
    is_left_[step] = buffers_[output].wish != Wish::none || last_steps[output] >= 0;
    if (is_left_[step]) {
      Step::each_buffer(*tape_.steps[step], [&](int buffer) {
        last_steps[buffer] = std::max(last_steps[buffer], step);
      });
    }
  }
  for (int number = 0; number < tape_.step_count(); ++number) {
    if (!is_left_[number]) {
      continue;
    }
    const std::unique_ptr<Step>& step = tape_.steps[number];
    launch(*step, [&](Executor& executor, bool do_buffers_suit) {
      run_alone(executor, tape_.stream->device(), *step, addresses_, do_buffers_suit);
    });
    is_left_[number] = false;
    Step::each_buffer(*step, [&](int buffer) {
      if (last_steps[buffer] == number) {
        finish_buffer(buffer);
      }
    });
  }
}

// No other thread can reach a private buffer, so its link needs no lock.
inline void Run::finish_buffer(int buffer) {
  RefPtr<Storage>& storage = tape_.entries[buffer].storage;
  if (is_private_[buffer] && storage) {
    storage->pending().clear();
    storage = {};
  }
}

template <class Start>
void Run::launch(const Step& work, const Start& start) {
  SmallVector<Storage*, 4> fresh;
  fresh.reserve(work.outputs.size());
  try {
    for (const View& output : work.outputs) {
      if (!storage(output).is_allocated()) {
        storage(output).allocate_on(*tape_.stream);
        fresh.push_back(&storage(output));
        addresses_[output.buffer] = storage(output).address();
      }
    }
    queue(work, start);
  } catch (...) {
    // A capture may have noted the addresses.
    if (!tape_.is_captured) {
      std::ranges::for_each(fresh, &Storage::deallocate);
    }
    throw;
  }
}

template <class Start>
void Run::queue(const Step& work, const Start& start) {
  Submission submission(*tape_.stream, Submission::Start::at_once);
  bool is_in_doubt = false;
  int last = View::k_positions;
  for (const View& input : work.inputs) {
    if (!input.is_position() && std::exchange(last, input.buffer) != input.buffer) {
      submission.touches(storage(input), Access::read);
      is_in_doubt |= storage(input).doubts().may_be_open();
    }
  }
  for (const View& output : work.outputs) {
    submission.touches(storage(output), Access::write);
  }
  if (is_in_doubt && !submission.is_captured()) {
    pass_doubts_on(work);
  }
  bool do_buffers_suit = true;
  Step::each_buffer(work, [&](int buffer) {
    do_buffers_suit &= suits_known_launch(*tape_.entries[buffer].storage);
  });
  start(submission.executor(), do_buffers_suit);
}

// As a Submission does, but each output is in doubt only for what it is computed from.
void Run::pass_doubts_on(const Step& work) const {
  SmallVector<CheckList, 1> doubts;
  for (int output = 0; output < work.outputs.size(); ++output) {
    const SmallVector<bool, 64> is_behind = inputs_behind(work, output);
    doubts.push_back({});
    for (int number = 0; number < work.inputs.size(); ++number) {
      const View& input = work.inputs[number];
      if (!is_behind[number] || input.is_position()) {
        continue;
      }
      const Block part = footprint(input, work.shape);
      tape_.stream->device().is_host()
          ? Checks::report(storage(input).doubts(), part)
          : Checks::collect(storage(input).doubts(), part, doubts.back());
    }
  }
  for (int output = 0; output < work.outputs.size(); ++output) {
    if (const View& view = work.outputs[output]; !doubts[output].empty()) {
      Checks::spread(doubts[output], storage(view).doubts(), footprint(view, work.shape));
    }
  }
}

Block Run::footprint(const View& view, const Dims& shape) const {
  return impl::footprint(std::bit_cast<std::byte*>(addresses_[view.buffer] + view.offset),
                         view.dtype, shape, view.strides);
}

}  // namespace weft::impl::fusion
