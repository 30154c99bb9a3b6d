// Writes the results of scans.

#include "kernels/cpu/scan/sweep.hpp"

namespace weft::impl::cpu {
namespace {

class Scanner : public Sweeper {
 public:
  explicit Scanner(const SweepPlan& plan)
      : Sweeper(plan),
        value_size_(item_size(plan.task.folded_dtype())),
        is_exclusive_(plan.task.kind == ScanKind::exclusive) {}

  void write(int64_t begin, int64_t end) override {
    next_cut_ = plan().cuts.first_after(begin);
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
      const int64_t cut = plan().cuts[next_cut_];
      const int64_t stop = std::min(cut - place, rows);
      if (stop > row) {
        scan_piece(values + (row * row_bytes()), stop - row, target + (row * row_bytes()));
      }
      if (place + stop == cut) {
        carry().clear();
        ++next_cut_;
      } else {
        carry().push(states());
      }
      row = stop;
    }
  }

 private:
  // The output's own memory for a tile, if results can go straight there.
  std::byte* direct_target(int64_t place, int64_t rows) {
    const Operand& output = plan().task.operands.back();
    const Placement placement = locate(place).back();
    const bool suits = !is_exclusive_ && output.dtype == plan().task.folded_dtype() &&
                       placement.is_dense({rows, width()});
    return suits ? output.data + (placement.offset * value_size_) : nullptr;
  }

  // Scans rows of one segment. An exclusive scan is the inclusive one, a row further on.
  void scan_piece(const std::byte* values, int64_t rows, std::byte* target) {
    const void* carried = carry().total();
    plan().scanning.scan({.tile = {rows, width()},
                          .values = values,
                          .factors = nullptr,
                          .carried = carried,
                          .results = target + (is_exclusive_ ? row_bytes() : 0),
                          .totals = states()});
    if (is_exclusive_ && carried != nullptr) {
      carry().copy_total(target);
    } else if (is_exclusive_) {
      fill_with_nothing(target);
    }
  }

  int value_size_;
  bool is_exclusive_;
  int64_t next_cut_ = 0;
};

// Computes another node of a task's program.
class NodeRunner {
 public:
  NodeRunner(const SweepPlan& plan, int node)
      : steps_({plan.task.program.nodes, node}, plan.task.operands),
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
  explicit LinearScanner(const SweepPlan& plan)
      : Scanner(plan), factors_(plan, plan.task.factor_node), first_row_(2 * plan.width) {
    if (plan.task.initial_node) {
      initial_.emplace(plan, *plan.task.initial_node);
    }
  }

  void fold(int64_t begin, int64_t end) override {
    for (int64_t place = begin; place < end; place += plan().rows) {
      scan_tile(place, std::min(plan().rows, end - place), results());
    }
  }

 private:
  void scan_tile(int64_t place, int64_t rows, std::byte* target) override {
    const std::byte* terms = load(place, rows);
    const std::byte* factors = factors_.run({rows, width()}, locate(place));
    int64_t skipped = 0;
    if (place == 0) {
      scan_first_row(terms, factors, target);
      skipped = row_bytes();
      --rows;
    }
    if (rows > 0) {
      scan_rows(terms + skipped, factors + skipped, rows, target + skipped);
    }
  }

  // The first step of a line depends on nothing before it: its factor is 0.
  void scan_first_row(const std::byte* terms, const std::byte* factors, std::byte* target) {
    auto* first_terms = reinterpret_cast<std::byte*>(first_row_.data());
    const auto* zeros = reinterpret_cast<const std::byte*>(first_row_.data() + plan().width);
    std::memcpy(first_terms, terms, row_bytes());
    if (initial_) {
      plan().scanning.start(first_terms, factors, initial_->run({1, width()}, locate(0)), width());
    }
    scan_rows(first_terms, zeros, 1, target);
  }

  void scan_rows(const std::byte* terms, const std::byte* factors, int64_t rows,
                 std::byte* target) {
    plan().scanning.scan({{rows, width()}, terms, factors, carry().total(), target, states()});
    carry().push(states());
  }

  NodeRunner factors_;
  std::optional<NodeRunner> initial_;
  std::vector<uint64_t> first_row_;
};

}  // namespace

std::unique_ptr<Sweeper> make_scanner(const SweepPlan& plan) {
  if (plan.task.kind == ScanKind::linear) {
    return std::make_unique<LinearScanner>(plan);
  }
  return std::make_unique<Scanner>(plan);
}

}  // namespace weft::impl::cpu
