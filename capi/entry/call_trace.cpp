#include "capi/entry/call_trace.hpp"

#include "kernels/cuda/driver/nvtx.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl {
namespace {

thread_local int open_ranges = 0;

void open_range(const char* name) {
  if (cuda::is_profiled()) {
    cuda::push_range(name);
    ++open_ranges;
  }
}

}  // namespace

void CallTrace::begin(const char* function) noexcept {
  if (logged_topics == 0 && !cuda::is_profiled()) {
    may_be_watched.store(false, std::memory_order_relaxed);
    return;
  }
  // Callers' callbacks run after the trace ends. One that cannot wait so long counts as part of it.
  has_begun_ = logged_function() == nullptr;
  if (has_begun_) {
    logged_function() = function;
    open_range(function);
  }
}

void CallTrace::end() noexcept {
  for (; open_ranges > 0; --open_ranges) {
    cuda::pop_range();
  }
  logged_function() = nullptr;
}

void CallTrace::begin_operation(const char* name) noexcept {
  if (open_ranges == 1) {
    open_range(name);
  }
}

}  // namespace weft::impl
