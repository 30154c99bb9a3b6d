#include "kernels/support/insulation.hpp"

#include <pthread.h>

#include <cstdint>
#include <utility>

#include "kernels/support/float_mode.hpp"
#include "kernels/support/spare_stack.hpp"
#include "kernels/support/thread_locals.hpp"

namespace weft::impl {
namespace {

// Several times the largest frame that the build allows, with room for the driver and OpenBLAS, and
// yet less than a Java thread has.
constexpr uintptr_t k_room_needed = uintptr_t{768} << 10U;

// The outermost run_insulated().
struct Call {
  StandardFloatMode mode;
  SpareStack* stack = nullptr;
};

struct ThreadState {
  Call* call = nullptr;
  // The part of the thread's stack that has room enough below it. A fiber's stack lies elsewhere.
  uintptr_t roomy_from = 0;
  uintptr_t roomy_to = 0;
  bool is_measured = false;
};

ThreadState& this_thread() {
  static thread_local ThreadState state;
  return found_once(state);
}

[[gnu::noinline]] void measure_stack(ThreadState& thread) {
  thread.is_measured = true;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* lowest = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    thread.roomy_from = reinterpret_cast<uintptr_t>(lowest) + k_room_needed;
    thread.roomy_to = reinterpret_cast<uintptr_t>(lowest) + size;
  }
}

bool has_room(ThreadState& thread) {
  if (!thread.is_measured) [[unlikely]] {
    measure_stack(thread);
  }
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return here >= thread.roomy_from && here < thread.roomy_to;
}

[[gnu::noinline]] void run_on_spare_stack(Call& call, ActionRef action) {
  SpareStack stack;
  call.stack = &stack;
  stack.run(action);
  call.stack = nullptr;
}

}  // namespace

void run_insulated(ActionRef action) {
  ThreadState& thread = this_thread();
  if (thread.call != nullptr) {
    action();
    return;
  }
  Call call;
  thread.call = &call;
  try {
    has_room(thread) ? action() : run_on_spare_stack(call, action);
  } catch (...) {
    thread.call = nullptr;
    throw;
  }
  thread.call = nullptr;
}

void run_as_caller(ActionRef callback) {
  Call* const call = std::exchange(this_thread().call, nullptr);
  if (call == nullptr) {
    callback();
    return;
  }
  const auto in_callers_mode = [&] { call->mode.suspend_for(callback); };
  call->stack == nullptr ? in_callers_mode() : call->stack->step_out(in_callers_mode);
  this_thread().call = call;
}

}  // namespace weft::impl
