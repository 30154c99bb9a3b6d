// Writes the results of scans.

#include "kernels/cpu/scan/worker.hpp"

namespace weft::impl::cpu {
namespace {

class Scanner : public ScanWorker {
 public:
  explicit Scanner(const ScanPlan& plan)
      : ScanWorker(plan),
        value_size_(item_size(plan.task.folded_dtype())),
        is_exclusive_(plan.task.kind == ScanKind::exclusive) {}

  // A total that rounds must be the very last result of write(), so it takes the same tiles.
  void fold(int64_t begin, int64_t end) override {
    if (!plan().scanning.keeps_levels) {
      ScanWorker::fold(begin, end);
      return;
    }
    int64_t skipped = begin % plan().part_length % plan().rows;
    for (int64_t place = begin, rows = 0; place < end; place += rows, skipped = 0) {
      rows = std::min(plan().rows - skipped, end - place);
      plan().scanning.scan({{rows, width()}, load(place, rows), nullptr, {}, nullptr, states()});
      carry().push(states());
    }
  }

  void write(int64_t begin, int64_t end) override {
    next_boundary_ = plan().boundaries.first_after(begin);
    for (int64_t place = begin; place < end; place += plan().rows) {
      const int64_t rows = std::min(plan().rows, end - place);
      std::byte* target = direct_target(place, rows);
      scan_tile(place, rows, target != nullptr ? target : results());
      if (target == nullptr) {
        store(results(), place, rows);
      }
    }
  }

 protected:
  [[nodiscard]] int64_t row_bytes() const { return width() * value_size_; }

  virtual void scan_tile(int64_t place, int64_t rows, std::byte* target) {
    const std::byte* values = load(place, rows);
    for (int64_t row = 0; row < rows;) {
      const int64_t boundary = plan().boundaries[next_boundary_];
      const int64_t stop = std::min(boundary - place, rows);
      if (stop > row) {
        scan_piece(values + (row * row_bytes()), stop - row, target + (row * row_bytes()));
      }
      if (place + stop == boundary) {
        carry().clear();
        ++next_boundary_;
      } else if (place + stop < plan().task.length) {
        carry().push(states());
      }
      row = stop;
    }
  }

 private:
  // The output's own memory for a tile, if results can go straight there.
  std::byte* direct_target(int64_t place, int64_t rows) {
    const Operand& output = plan().task.operands.output();
    const Placement placement = locate(place)[plan().task.operands.output_number()];
    const bool suits = !is_exclusive_ && output.dtype == plan().task.folded_dtype() &&
                       placement.is_dense({rows, width()});
    return suits ? output.data + (placement.offset * value_size_) : nullptr;
  }

  // Scans rows of one segment. An exclusive scan is the inclusive one, a row further on.
  void scan_piece(const std::byte* values, int64_t rows, std::byte* target) {
    if (is_exclusive_) {
      write_carried(target);
    }
    plan().scanning.scan({.tile = {rows, width()},
                          .values = values,
                          .factors = nullptr,
                          .carries = carry().carries(),
                          .results = target + (is_exclusive_ ? row_bytes() : 0),
                          .totals = states()});
  }

  void write_carried(std::byte* target) {
    if (carry().is_empty()) {
      fill_with_nothing(target);
    } else if (plan().scanning.finish == nullptr) {
      carry().copy_total(target);
    } else {
      carry().copy_total(states());
      plan().scanning.finish(target, states(), width());
    }
  }

  int value_size_;
  bool is_exclusive_;
  int64_t next_boundary_ = 0;
};

// Computes another result of a task's program.
class ResultRunner {
 public:
  ResultRunner(const ScanPlan& plan, ScanRole role)
      : steps_(plan.task.program.giving(plan.task.program.results[role]), plan.task.operands,
               plan.buffer_bytes),
        runner_(steps_, {plan.rows, plan.width}) {}

  const std::byte* run(Tile tile, const Placements& placements) {
    return runner_.run(tile, placements);
  }

 private:
  BlockProgram steps_;
  BlockRunner runner_;
};

class LinearScanner final : public Scanner {
 public:
  explicit LinearScanner(const ScanPlan& plan) : Scanner(plan), factors_(plan, k_scan_factor) {
    if (plan.task.has_initial()) {
      initial_.emplace(plan, k_scan_initial);
    }
  }

  void fold(int64_t begin, int64_t end) override {
    for (int64_t place = begin; place < end; place += plan().rows) {
      scan_tile(place, std::min(plan().rows, end - place),
                plan().task.rounds() ? nullptr : results());
    }
  }

 private:
  void scan_tile(int64_t place, int64_t rows, std::byte* target) override {
    const std::byte* terms = load(place, rows);
    const std::byte* factors = factors_.run({rows, width()}, locate(place));
    if (place == 0) {
      plan().scanning.start(states(), initial_ ? initial_->run({1, width()}, locate(0)) : terms,
                            width());
      carry().push(states());
    }
    if (place == 0 && !initial_) {
      // The first terms are their own results.
      if (target != nullptr) {
        std::memmove(target, terms, row_bytes());
        target += row_bytes();
      }
      terms += row_bytes();
      factors += row_bytes();
      --rows;
    }
    if (rows > 0) {
      plan().scanning.scan({{rows, width()}, terms, factors, carry().carries(), target, states()});
      carry().push(states());
    }
  }

  ResultRunner factors_;
  std::optional<ResultRunner> initial_;
};

}  // namespace

std::unique_ptr<ScanWorker> make_scanner(const ScanPlan& plan) {
  if (plan.task.kind == ScanKind::linear) {
    return std::make_unique<LinearScanner>(plan);
  }
  return std::make_unique<Scanner>(plan);
}

}  // namespace weft::impl::cpu
