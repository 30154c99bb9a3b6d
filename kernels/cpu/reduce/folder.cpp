#include "kernels/cpu/reduce/folder.hpp"

#include <cstring>

#include "kernels/cpu/engine/widest_element.hpp"
#include "kernels/cpu/reduce/tuning.hpp"

namespace weft::impl::cpu {
namespace {

int64_t in_whole_lines(int64_t nbytes) {
  return ceil_divide(nbytes, k_cache_line_bytes) * k_cache_line_bytes;
}

int largest_state(std::span<const FoldPlan> folds) {
  int largest = 0;
  for (const FoldPlan& fold : folds) {
    largest = std::max(largest, fold.full.state_size);
  }
  return largest;
}

template <class Visit>
void each_fold(uint32_t folds, const Visit& visit) {
  for (; folds != 0; folds &= folds - 1) {
    visit(std::countr_zero(folds));
  }
}

}  // namespace

Folder::Folder(std::span<const FoldPlan> folds, const FoldOrder& order, bool takes_all_steps)
    : folds_(folds),
      order_(order),
      takes_all_steps_(takes_all_steps),
      chain_steps_(order.chain_steps()),
      set_bytes_(in_whole_lines(order.width() * largest_state(folds))),
      set_count_(1 + std::max(order.tree_depth(), 1)),
      results_bytes_(in_whole_lines(order.width() * int64_t{sizeof(WidestElement)})),
      memory_((set_count_ * part_bytes()) + (2 * results_bytes_)) {}

const FoldLoops& Folder::form(int fold) const {
  return is_plain(fold) ? static_cast<const FoldLoops&>(*folds_[fold].plain) : folds_[fold].full;
}

void Folder::fold(int64_t count, int64_t first, int64_t last) {
  count_ = count;
  plain_ = 0;
  const FoldSet all = (1U << folds_.size()) - 1;
  each_fold(all, [&](int fold) { plain_ |= folds_[fold].plain != nullptr ? 1U << fold : 0U; });
  const FoldSet strays = all & ~fold_steps(all, first, last, 0, 0);
  if (strays == 0) {
    return;
  }
  if (order_.sharing == Sharing::by_rows) {
    std::memcpy(states(0, 1), states(0, 0), part_bytes());
  }
  plain_ &= ~strays;
  fold_steps(strays, first, last, 0, 0);
}

// Returns the folds whose states are right: a plain one drops out once it is seen to have left the
// range.
Folder::FoldSet Folder::fold_steps(FoldSet live, int64_t first, int64_t last, int set, int depth) {
  if (last - first <= chain_steps_) {
    fold_chain(live, first, last, set);
  } else {
    const int64_t middle = first + ((last - first) / 2);
    live = fold_steps(live, first, middle, set, depth + 1);
    if (takes_all_steps_ || (live != 0 && !is_decided(set))) {
      live = fold_steps(live, middle, last, depth + 1, depth + 1);
      each_fold(live, [&](int fold) {
        form(fold).merge(states(fold, set), states(fold, depth + 1), count_);
      });
    }
  }
  if (depth <= reduce_tuning::k_deepest_check) {
    each_fold(live & plain_, [&](int fold) {
      live &= folds_[fold].plain->stayed_in_range(states(fold, set), count_) ? ~0U : ~(1U << fold);
    });
  }
  return live;
}

void Folder::fold_chain(FoldSet live, int64_t first, int64_t last, int set) {
  SmallVector<Sink, ReduceTask::k_most_folds> sinks;
  each_fold(live, [&](int fold) {
    sinks.push_back({fold, &form(fold), states(fold, set)});
    form(fold).clear(states(fold, set), count_);
  });
  for (int64_t step = first; step < last && !is_decided(set); ++step) {
    add_step(order_.steps[step], sinks);
  }
}

// Whether no later step can change the only state, which starts with its value.
bool Folder::is_decided(int set) const {
  const std::optional<bool>& decisive = folds_[0].decisive;
  return decisive && folds_.size() == 1 && count_ == 1 && !takes_all_steps_ &&
         (*states(0, set) != std::byte{0}) == *decisive;
}

void Folder::store_part(std::byte* part) const {
  for (int fold = 0; fold < std::ssize(folds_); ++fold, part += set_bytes_) {
    if (is_plain(fold)) {
      folds_[fold].plain->widen(part, states(fold, 0), count_);
    } else {
      std::memcpy(part, states(fold, 0), count_ * folds_[fold].full.state_size);
    }
  }
}

void Folder::merge_parts(int64_t count, std::byte* parts) {
  count_ = count;
  plain_ = 0;
  for (int fold = 0; fold < std::ssize(folds_); ++fold) {
    const FoldLoops& loops = folds_[fold].full;
    const auto in_part = [&](int64_t part) {
      return parts + (part * part_bytes()) + (fold * set_bytes_);
    };
    for (int64_t gap = 1; gap < order_.parts; gap *= 2) {
      for (int64_t part = 0; part + gap < order_.parts; part += 2 * gap) {
        loops.merge(in_part(part), in_part(part + gap), count);
      }
    }
    std::memcpy(states(fold, 0), in_part(0), count * loops.state_size);
  }
}

// A row that stayed in range keeps its plain result, and so it does not matter which rows share a
// group.
void Folder::restore_plain_rows(int fold, std::byte* results) const {
  const FoldPlan& plan = folds_[fold];
  for (int64_t row = 0; row < count_; ++row) {
    const std::byte* state = states(fold, 1) + (row * plan.plain->state_size);
    if (plan.plain->stayed_in_range(state, 1)) {
      plan.plain->finish(results + (row * item_size(plan.folded_dtype)), state, 1, plan.totals);
    }
  }
}

const std::byte* Folder::finish(int fold) {
  const FoldPlan& plan = folds_[fold];
  std::byte* results = states(0, set_count_);
  form(fold).finish(results, states(fold, 0), count_, plan.totals);
  if (order_.sharing == Sharing::by_rows && plan.plain != nullptr && !is_plain(fold)) {
    restore_plain_rows(fold, results);
  }
  if (plan.folded_dtype == plan.result_dtype) {
    return results;
  }
  std::byte* cast = results + results_bytes_;
  find_cast_function(plan.folded_dtype, plan.result_dtype)(cast, results, nullptr, count_);
  return cast;
}

}  // namespace weft::impl::cpu
