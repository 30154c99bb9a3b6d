#pragma once

#include <ucontext.h>

#include <cstddef>
#include <exception>
#include <optional>

#include "kernels/support/action_ref.hpp"

namespace weft::impl {

// A stack of 16 MiB for this thread to move to. The code on it keeps the thread's CUDA context,
// locks and thread-locals, as it would not on another thread. Each thread keeps one mapped for
// reuse.
class SpareStack {
 public:
  SpareStack();
  SpareStack(const SpareStack&) = delete;
  SpareStack& operator=(const SpareStack&) = delete;
  ~SpareStack();

  // Runs `action` on this stack, and throws what it throws.
  void run(ActionRef action);

  // From within run(): runs `action`, which must not throw, on the stack that run() was called on.
  void step_out(ActionRef action);

 private:
  static void start();

  void* memory_;
  ucontext_t inside_;
  ucontext_t outside_;
  std::optional<ActionRef> errand_;  // for the side that is being switched to
  std::exception_ptr error_;
};

}  // namespace weft::impl
