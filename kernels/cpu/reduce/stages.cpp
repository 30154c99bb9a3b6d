// Threads share the rows of a staged task. A few rows at a time go through all its stages, while
// they are in the cache.

#include "kernels/cpu/reduce/stages.hpp"

#include <cstring>

#include "kernels/cpu/engine/output_writer.hpp"
#include "kernels/cpu/engine/team.hpp"
#include "kernels/cpu/reduce/folder.hpp"
#include "kernels/cpu/reduce/stage_plan.hpp"
#include "kernels/cpu/reduce/tuning.hpp"

namespace weft::impl::cpu {
namespace {

// Folds rows that lie one after another.
class RowFolder final : public Folder {
 public:
  explicit RowFolder(const StagePlan::Folding& folding)
      : Folder({&folding.fold, 1}, folding.order, false), folding_(folding) {}

  void fold_rows(std::byte* results, const std::byte* values, int64_t rows) {
    const FoldPlan& plan = folding_.fold;
    const int result_size = item_size(plan.result_dtype);
    for (int64_t row = 0; row < rows; row += count_) {
      count_ = std::min(folding_.order.width(), rows - row);
      values_ = values + (row * plan.totals.count * item_size(plan.values_dtype));
      fold(count_, 0, folding_.order.steps.count());
      std::memcpy(results + (row * result_size), finish(0), count_ * result_size);
    }
  }

 private:
  // Rows share a step only if it is all of them.
  void add_step(Range step, std::span<const Sink> sinks) override {
    const std::byte* values = values_ + (step.first * item_size(folding_.fold.values_dtype));
    sinks[0].loops->add_rows(sinks[0].states, values, {count_, step.count}, {step.first, 0, 1});
  }

  const StagePlan::Folding& folding_;
  const std::byte* values_ = nullptr;
  int64_t count_ = 0;
};

struct Sweeper {
  Sweeper(const StagePlan::Sweep& planned, const Operands& operands, const IterationSpace& space,
          int64_t most_values, Writing writing)
      : sweep(planned),
        program(sweep.program, operands, BlockProgram::k_usual_buffer_bytes, &space),
        runner(program, {1, std::min(program.capacity(), most_values)}),
        outputs(program, sweep.outputs, writing) {}

  const StagePlan::Sweep& sweep;
  BlockProgram program;
  BlockRunner runner;
  OutputWriter outputs;
};

// One thread's buffers, and its programs, which read them.
class StageWorker {
 public:
  StageWorker(const StagePlan& plan, int64_t most_rows, Writing writing)
      : plan_(plan),
        task_(plan.task),
        length_(task_.reduced.size()),
        writing_(writing),
        operands_(task_.operands),
        placements_(Placements::filled(plan.operand_of(static_cast<int>(plan.held.size())), {})) {
    for (const auto& [dtype, is_per_row] : plan.held) {
      buffers_.emplace_back(most_rows * (is_per_row ? 1 : length_) * item_size(dtype));
      operands_.add_output({buffers_.back().data(), dtype});
    }
    for (const StagePlan::Stage& planned : plan.stages) {
      Stage& stage = stages_.emplace_back();
      for (const StagePlan::Sweep& sweep : planned.sweeps) {
        stage.sweepers.push_back(std::make_unique<Sweeper>(
            sweep, operands_, sweep.is_per_row ? task_.kept : task_.reduced,
            most_rows * (sweep.is_per_row ? 1 : length_), writing));
      }
      for (const StagePlan::Folding& folding : planned.foldings) {
        stage.folders.push_back(std::make_unique<RowFolder>(folding));
      }
    }
  }

  void run(Range rows) {
    const NonTemporalWriter writer(writing_ == Writing::non_temporal);
    for (size_t number = 0; number < stages_.size(); ++number) {
      for (const auto& sweeper : stages_[number].sweepers) {
        sweep(*sweeper, rows, writer);
      }
      for (size_t i = 0; i < stages_[number].folders.size(); ++i) {
        const StagePlan::Folding& folding = plan_.stages[number].foldings[i];
        stages_[number].folders[i]->fold_rows(buffers_[folding.results].data(),
                                              buffers_[folding.values].data(), rows.count);
      }
    }
  }

 private:
  struct Stage {
    std::vector<std::unique_ptr<Sweeper>> sweepers;
    std::vector<std::unique_ptr<RowFolder>> folders;
  };

  void sweep(Sweeper& sweeper, Range rows, const NonTemporalWriter& writer) {
    const StagePlan::Sweep& sweep = sweeper.sweep;
    const Rectangle whole = sweep.is_per_row
                                ? Rectangle{task_.reduced, {}, task_.kept, rows}
                                : Rectangle{task_.kept, rows, task_.reduced, {0, length_}};
    each_piece(whole, sweeper.program.capacity(), placements_, [&](const Piece& piece) {
      const Placement dense{piece.offset_in(whole), piece.tile.columns, 1};
      const Placement repeated{piece.outer, piece.has_outer_rows ? 1 : 0, 0};
      for (int held = 0; held < std::ssize(plan_.held); ++held) {
        placements_[plan_.operand_of(held)] =
            plan_.held[held].is_per_row == sweep.is_per_row ? dense : repeated;
      }
      for (int i = 0; i < sweep.held.size(); ++i) {
        Operand target = operands_[plan_.operand_of(sweep.held[i])];
        target.advance(dense.offset);
        sweeper.runner.aim(sweep.outputs.size() + i, target.data);
      }
      sweeper.outputs.write(sweeper.runner, piece.tile, placements_, writer);
      for (int i = 0; i < sweep.held.size(); ++i) {
        sweeper.runner.deliver(sweep.outputs.size() + i, piece.tile);
      }
    });
  }

  const StagePlan& plan_;
  const ReduceTask& task_;
  int64_t length_;
  Writing writing_;
  Operands operands_;  // the task's, and then the buffers
  Placements placements_;
  std::vector<AlignedBytes> buffers_;
  std::vector<Stage> stages_;
};

// The lines of an output that is also an input are in the cache already.
Writing choose_writing(const ReduceTask& task) {
  const Operands& operands = task.operands;
  int64_t value_bytes = 0;
  for (int output = 0; output < operands.output_count(); ++output) {
    if (std::ranges::count(operands.inputs(), operands.output(output).data, &Operand::data) > 0) {
      return Writing::direct;
    }
    value_bytes += task.is_per_result(output) ? 0 : item_size(operands.output(output).dtype);
  }
  // About as much is read as is written.
  const int64_t traffic = 2 * value_bytes * task.kept.size() * task.reduced.size();
  return k_has_non_temporal_stores && outgrows_caches(traffic) ? Writing::non_temporal
                                                               : Writing::direct;
}

}  // namespace

void execute_in_stages(const ReduceTask& task) {
  const StagePlan plan(task);
  const int64_t length = task.reduced.size();
  const Cuts groups(task.kept.size(), task.kept.size(),
                    std::max<int64_t>(reduce_tuning::k_staged_values / length, 1));
  const Writing writing = choose_writing(task);
  const Team<StageWorker> team(groups.count(), k_parallel_grain / (groups.longest() * length), [&] {
    return std::make_unique<StageWorker>(plan, groups.longest(), writing);
  });
  team.for_each(0, groups.count(),
                [&](StageWorker& worker, int64_t number) { worker.run(groups[number]); });
}

}  // namespace weft::impl::cpu
