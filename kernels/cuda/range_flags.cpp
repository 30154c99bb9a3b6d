#include "kernels/cuda/range_flags.hpp"

namespace weft::impl::cuda {
namespace {

void report_word(const char*& word) {
  const std::atomic_ref<const char*> shared(word);
  const char* message = shared.load() != nullptr ? shared.exchange(nullptr) : nullptr;
  if (message != nullptr) {
    fail(ErrorCode::out_of_range, "earlier on the stream, ", message);
  }
}

}  // namespace

const char** RangeFlag::address() {
  std::call_once(taken_, [&] { word_ = flags_.take_word(); });
  return word_;
}

void RangeFlag::report() const {
  if (const char** word = word_) {
    report_word(*word);
  }
}

const char** RangeFlags::take_word() {
  const std::scoped_lock lock(mutex_);
  if (taken_ == pages_.size() * k_page_words) {
    const Context::Scope scope(context_);
    pages_.reserve(pages_.size() + 1);
    void* page = nullptr;
    context_.call(driver().cuMemHostAlloc, &page, k_page_words * sizeof(const char*),
                  CU_MEMHOSTALLOC_DEVICEMAP);
    pages_.push_back(static_cast<const char**>(page));
    std::fill_n(pages_.back(), k_page_words, nullptr);
  }
  return pages_.back() + (taken_++ % k_page_words);
}

void RangeFlags::report() {
  const std::scoped_lock lock(mutex_);
  for (size_t word = 0; word < taken_; ++word) {
    report_word(pages_[word / k_page_words][word % k_page_words]);
  }
}

}  // namespace weft::impl::cuda
