#include "kernels/support/spare_stack.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <new>
#include <utility>

namespace weft::impl {
namespace {

constexpr size_t k_stack_bytes = size_t{16} << 20U;
// Wide, since other libraries' large frames would step over one page.
constexpr size_t k_guard_bytes = size_t{1} << 20U;

thread_local SpareStack* starting = nullptr;  // makecontext() cannot pass a pointer

void unmap_stack(void* memory) {
  munmap(memory, k_guard_bytes + k_stack_bytes);
}

void* map_stack() {
  void* memory = mmap(nullptr, k_guard_bytes + k_stack_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::bad_alloc();
  }
  mprotect(memory, k_guard_bytes, PROT_NONE);
  return memory;
}

// Unlike a thread_local with a destructor, it still works while the thread is ending.
pthread_key_t idle_stack() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    if (pthread_key_create(&made, unmap_stack) != 0) {
      throw std::bad_alloc();
    }
    return made;
  }();
  return key;
}

}  // namespace

SpareStack::SpareStack() : memory_(pthread_getspecific(idle_stack())) {
  if (memory_ == nullptr) {
    memory_ = map_stack();
  }
  pthread_setspecific(idle_stack(), nullptr);
}

SpareStack::~SpareStack() {
  if (pthread_getspecific(idle_stack()) != nullptr ||
      pthread_setspecific(idle_stack(), memory_) != 0) {
    unmap_stack(memory_);
  }
}

void SpareStack::start() {
  SpareStack& self = *starting;
  try {
    (*std::exchange(self.errand_, std::nullopt))();
  } catch (...) {
    self.error_ = std::current_exception();
  }
}

void SpareStack::run(ActionRef action) {
  getcontext(&inside_);
  inside_.uc_stack.ss_sp = static_cast<std::byte*>(memory_) + k_guard_bytes;
  inside_.uc_stack.ss_size = k_stack_bytes;
  inside_.uc_link = &outside_;
  makecontext(&inside_, start, 0);
  starting = this;
  errand_ = action;
  swapcontext(&outside_, &inside_);
  while (errand_) {
    (*std::exchange(errand_, std::nullopt))();
    swapcontext(&outside_, &inside_);
  }
  if (error_) {
    std::rethrow_exception(std::exchange(error_, nullptr));
  }
}

void SpareStack::step_out(ActionRef action) {
  errand_ = action;
  swapcontext(&inside_, &outside_);
}

}  // namespace weft::impl
