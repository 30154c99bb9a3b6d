#include "kernels/cuda/range_flags.hpp"

namespace weft::impl::cuda {
namespace {

const char* take_message(const char*& word) {
  const std::atomic_ref<const char*> shared(word);
  return shared.load() != nullptr ? shared.exchange(nullptr) : nullptr;
}

void report_message(const char* message) {
  if (message != nullptr) {
    fail(ErrorCode::out_of_range, "earlier on the stream, ", message);
  }
}

std::span<const char*> allocate_page(const Context& context) {
  constexpr size_t k_words = 512;
  const Context::Scope scope(context);
  void* page = nullptr;
  context.call(driver().cuMemHostAlloc, &page, k_words * sizeof(const char*),
               CU_MEMHOSTALLOC_DEVICEMAP);
  return {static_cast<const char**>(page), k_words};
}

}  // namespace

RangeFlag::~RangeFlag() {
  if (const char** word = word_) {
    flags_.give_back(word);
  }
}

const char** RangeFlag::address() {
  std::call_once(taken_, [&] { word_ = flags_.take_word(); });
  return word_;
}

void RangeFlag::report() const {
  if (const char** word = word_) {
    report_message(take_message(*word));
  }
}

void StreamFlags::watch(const std::shared_ptr<RangeFlag>& of_graph, const MarkEnd& mark_end) {
  const std::scoped_lock lock(mutex_);
  if (graphs_.contains(of_graph)) {
    return;
  }
  for (auto& [flag, end] : graphs_) {
    if (end == nullptr && flag->is_closed()) {
      end = mark_end();
    }
  }
  std::erase_if(graphs_, [](const auto& graph) {
    const auto& [flag, end] = graph;
    return end != nullptr && end->reached() && !flag->is_raised();
  });
  graphs_.emplace(of_graph, nullptr);
}

bool StreamFlags::is_in_use() {
  const std::scoped_lock lock(mutex_);
  return own_->is_in_use() || !graphs_.empty();
}

void StreamFlags::report() {
  own_->report();
  const std::scoped_lock lock(mutex_);
  for (const auto& graph : graphs_) {
    graph.first->report();
  }
}

RangeFlags::RangeFlags(const Context& context)
    : RangeFlags([&context] { return allocate_page(context); }) {}

void RangeFlags::keep_until(std::shared_ptr<StreamFlags> flags, std::unique_ptr<Marker> end) {
  std::list<Kept> one;
  one.push_back({std::move(flags), std::move(end)});
  const std::scoped_lock lock(mutex_);
  kept_.splice(kept_.end(), one);
}

void RangeFlags::report() {
  drop_finished();
  const std::scoped_lock lock(mutex_);
  if (!unreported_.empty()) {
    report_message(unreported_.extract(unreported_.begin()).value());
  }
  for (const auto& page : pages_) {
    for (const char*& word : page) {
      report_message(take_message(word));
    }
  }
}

const char** RangeFlags::take_word() {
  drop_finished();
  const std::scoped_lock lock(mutex_);
  if (free_words_.empty()) {
    pages_.reserve(pages_.size() + 1);
    const std::span<const char*> page = pages_.emplace_back(add_page_());
    std::ranges::fill(page, nullptr);
    for (const char*& word : page) {
      free_words_.push_back(&word);
    }
  }
  const char** word = free_words_.back();
  free_words_.pop_back();
  return word;
}

void RangeFlags::give_back(const char** word) noexcept {
  // After a fork the lock's holder may be gone.
  if (generation_ != fork_generation()) {
    return;
  }
  // If memory runs out the word is lost, but keeps its message.
  ignoring_errors([&] {
    const std::scoped_lock lock(mutex_);
    if (*word != nullptr) {
      unreported_.insert(*word);
      take_message(*word);
    }
    free_words_.push_back(word);
  });
}

void RangeFlags::drop_finished() {
  std::list<Kept> finished;  // they give their words back after the lock is released
  const std::scoped_lock lock(mutex_);
  for (auto next = kept_.begin(); next != kept_.end();) {
    if (const auto kept = next++; kept->end->reached()) {
      finished.splice(finished.end(), kept_, kept);
    }
  }
}

}  // namespace weft::impl::cuda
