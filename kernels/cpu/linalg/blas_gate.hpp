// What a thread passes on its way into OpenBLAS, which survives neither a fork in the middle of a
// call nor more callers at once than it has buffers for.
#pragma once

namespace weft::impl::cpu {

// While one exists, fork() waits. Its holder must take no ForkSafeMutex, and so no pool memory.
class BlasPass {
 public:
  // Waits until fewer than `most_callers` others exist.
  explicit BlasPass(int most_callers);
  // For opening the library, which needs locks that a forking thread may hold. So fork() waits for
  // this kind only for some seconds.
  BlasPass();
  BlasPass(const BlasPass&) = delete;
  BlasPass& operator=(const BlasPass&) = delete;
  ~BlasPass();

 private:
  int* count_;
};

// Call it once OpenBLAS is open, whose own fork handler must not run before the passes are back.
// `stop_threads`, if not null, is called before each fork, for one that began too early to run that
// handler.
void guard_forks_from_blas(int (*stop_threads)());

// Rises at each fork, in the parent and the child.
int blas_fork_count();

}  // namespace weft::impl::cpu
