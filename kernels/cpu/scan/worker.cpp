#include "kernels/cpu/scan/worker.hpp"

#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/team.hpp"
#include "kernels/cpu/scan/execute.hpp"
#include "kernels/cpu/scan/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace scan_tuning;

int carries_of_part(const ScanFunctions& scanning) {
  return scanning.keeps_levels ? k_part_levels : 1;
}

int64_t choose_buffer_bytes(const ScanTask& task) {
  const bool is_wide = task.first_inner_axis() < task.lines.rank() &&
                       task.lines.shape.back() > k_most_narrow_columns;
  const bool has_dear_states = task.kind != ScanKind::totals && task.rounds();
  return BlockProgram::k_usual_buffer_bytes *
         (is_wide && has_dear_states ? k_wide_buffer_factor : 1);
}

int64_t tile_capacity(const ScanTask& task, const BlockProgram& program) {
  if (task.kind != ScanKind::linear) {
    return program.capacity();
  }
  // The factors and initial values may be computed from wider ones than the terms are.
  int widest = 1;
  for (const Node& node : task.program.nodes) {
    widest = std::max(widest, item_size(node.dtype));
  }
  return program.capacity() * item_size(task.program.result_dtype()) / widest;
}

int64_t group_width(const ScanTask& task, int64_t capacity) {
  const int64_t lines = std::min(task.lines.shape.back(), k_most_columns);
  if (task.first_inner_axis() < task.lines.rank()) {
    return std::min(lines, capacity / k_least_rows);
  }
  return task.length < k_short_line ? std::min(lines, capacity / std::max<int64_t>(task.length, 1))
                                    : 1;
}

int64_t choose_part_length(const ScanTask& task, int64_t width, int64_t groups, int state_bytes) {
  // Integers come out the same however they are split, so they need no more parts than threads.
  const bool is_exact = is_integral(task.program.result_dtype());
  if (groups >= (is_exact ? std::min<int64_t>(thread_count(), k_least_groups) : k_least_groups)) {
    return std::max<int64_t>(task.length, 1);
  }
  const int input_size = task.operands.input_count() > 0 ? item_size(task.operands[0].dtype) : 1;
  return std::max({k_parallel_grain / width, k_least_part_length,
                   k_input_per_state_byte * state_bytes / input_size,
                   ceil_divide(task.length, k_most_parts)});
}

std::unique_ptr<ScanWorker> make_worker(const ScanPlan& plan) {
  return plan.task.kind == ScanKind::totals ? make_segment_folder(plan) : make_scanner(plan);
}

void scan_whole_lines(const ScanPlan& plan) {
  const int64_t grain = k_parallel_grain / (plan.width * plan.part_length);
  const Team<ScanWorker> team(plan.groups.count(), grain, [&] { return make_worker(plan); });
  team.for_each(0, plan.groups.count(), [&](ScanWorker& worker, int64_t group) {
    worker.select_group(group);
    worker.write(0, plan.task.length);
  });
}

// A job is one part of one group.
class ReduceThenScan {
 public:
  explicit ReduceThenScan(const ScanPlan& plan)
      : plan_(plan),
        jobs_(plan.groups.count() * plan.parts),
        job_words_(carries_of_part(plan.scanning) * plan.state_words()),
        states_(jobs_ * job_words_),
        carried_(jobs_ + 1),
        team_(jobs_, 1, [&] { return make_worker(plan); }) {}

  // Jobs go in waves, each of which is folded and then written.
  void run() {
    const int64_t full_wave = team_.size() == 1 ? 1 : team_.size() * k_jobs_each;
    Carry carry(plan_.merge, plan_.state_size, plan_.scanning.keeps_levels, plan_.width,
                plan_.parts);
    for (int64_t first = 0; first < jobs_; first += full_wave) {
      const int64_t wave = std::min(full_wave, jobs_ - first);
      for_each_job(first, wave, [&](ScanWorker& worker, int64_t job) {
        if (leaves_segment_open(job)) {
          worker.fold(std::max(begin(job), plan_.boundaries.start_of(end(job))), end(job));
          worker.carry().copy_total(states_of(job));
        }
      });
      for (int64_t job = first; job < first + wave; ++job) {
        accumulate(job, carry);
      }
      for_each_job(first, wave, [&](ScanWorker& worker, int64_t job) {
        worker.carry().resume(carried_[job]);
        worker.write(begin(job), end(job));
      });
    }
  }

 private:
  [[nodiscard]] int64_t begin(int64_t job) const { return job % plan_.parts * plan_.part_length; }
  [[nodiscard]] int64_t end(int64_t job) const {
    return std::min(begin(job) + plan_.part_length, plan_.task.length);
  }
  [[nodiscard]] bool leaves_segment_open(int64_t job) const {
    return end(job) < plan_.task.length && plan_.boundaries.start_of(end(job)) < end(job);
  }
  uint64_t* states_of(int64_t job) { return states_.data() + (job * job_words_); }

  // Extends a part's states back to the start of its open segment. The jobs come in order.
  void accumulate(int64_t job, Carry& carry) {
    if (plan_.boundaries.start_of(end(job)) >= begin(job)) {
      Placements unused;
      carry.reset(plan_.groups.locate(job / plan_.parts, unused).columns);
    }
    if (leaves_segment_open(job)) {
      carry.push(states_of(job));
      carried_[job + 1] = carry.save(states_of(job), plan_.state_words());
    }
  }

  template <class Work>
  void for_each_job(int64_t first_job, int64_t count, const Work& work) const {
    team_.for_each(first_job, first_job + count, [&](ScanWorker& worker, int64_t job) {
      worker.select_group(job / plan_.parts);
      work(worker, job);
    });
  }

  const ScanPlan& plan_;
  int64_t jobs_;
  int64_t job_words_;
  std::vector<uint64_t> states_;
  std::vector<Carries> carried_;  // into each job
  Team<ScanWorker> team_;
};

}  // namespace

ScanPlan::ScanPlan(const ScanTask& scan)
    : task(scan),
      boundaries(task),
      buffer_bytes(choose_buffer_bytes(task)),
      program(task.program.giving(task.program.results[k_scan_value]), task.operands, buffer_bytes),
      scanning(find_scan_functions(task)),
      folding(find_fold_functions(task.fold, task.program.result_dtype(), task.skip_nan)),
      state_size(task.kind == ScanKind::totals ? folding.state_size : scanning.state_size),
      merge(task.kind == ScanKind::totals ? folding.merge : scanning.merge),
      capacity(tile_capacity(task, program)),
      width(group_width(task, capacity)),
      rows(std::clamp<int64_t>(task.length, 1, capacity / width)),
      groups(task.lines, width, width),
      part_length(
          choose_part_length(task, width, groups.count(), state_size * carries_of_part(scanning))),
      parts(ceil_divide(task.length, part_length)) {}

ScanWorker::ScanWorker(const ScanPlan& plan)
    : plan_(plan),
      runner_(plan.program, {plan.rows, plan.width}),
      // Besides whole tiles: what comes before a part, and a piece of a tile at each end.
      carry_(plan.merge, plan.state_size, plan.scanning.keeps_levels, plan.width,
             ceil_divide(plan.task.length, plan.rows) + 3),
      states_(plan.state_words()),
      results_((plan.rows + 1) * plan.width),
      cast_(plan.task.folded_dtype() != plan.task.operands.output().dtype ? results_.size() : 0) {}

void ScanWorker::select_group(int64_t group) {
  width_ = plan_.groups.locate(group, group_).columns;
  tile_ = group_;
  carry_.reset(width_);
}

const Placements& ScanWorker::locate(int64_t place) {
  for (int operand = 0; operand < tile_.size(); ++operand) {
    const int64_t step = plan_.task.steps[operand];
    tile_[operand].offset = group_[operand].offset + (place * step);
    tile_[operand].row_stride = step;
  }
  return tile_;
}

const std::byte* ScanWorker::load(int64_t place, int64_t rows) {
  return runner_.run({rows, width_}, locate(place));
}

void ScanWorker::fold_rows(const std::byte* values, int64_t place, int64_t rows) {
  plan_.folding.clear(states(), width_);
  if (width_ == 1) {
    plan_.folding.add_rows(states(), values, {1, rows}, {place, 0, 1});
  } else {
    plan_.folding.add_columns(states(), values, width_, {rows, width_}, {place, 1, 0});
  }
}

void ScanWorker::fold(int64_t begin, int64_t end) {
  for (int64_t place = begin; place < end; place += plan_.rows) {
    const int64_t rows = std::min(plan_.rows, end - place);
    fold_rows(load(place, rows), place, rows);
    carry_.push(states());
  }
}

void ScanWorker::fill_with_nothing(std::byte* results) const {
  const Tile row{1, width_};
  copy_tile(results, Placement::dense(row),
            reinterpret_cast<const std::byte*>(&plan_.task.of_nothing), {}, row,
            item_size(plan_.task.folded_dtype()));
}

void ScanWorker::store(const std::byte* results, int64_t place, int64_t rows) {
  const Operand& output = plan_.task.operands.output();
  const Tile tile{rows, width_};
  if (!cast_.empty()) {
    find_cast_function(plan_.task.folded_dtype(), output.dtype)(cast_.data(), results, nullptr,
                                                                tile.size());
    results = reinterpret_cast<const std::byte*>(cast_.data());
  }
  copy_tile(output.data, locate(place)[plan_.task.operands.output_number()], results,
            Placement::dense(tile), tile, item_size(output.dtype));
}

void execute(const ScanTask& task) {
  const ScanPlan plan(task);
  if (plan.parts <= 1) {
    scan_whole_lines(plan);
  } else {
    ReduceThenScan(plan).run();
  }
}

}  // namespace weft::impl::cpu
