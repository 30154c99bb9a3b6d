// The threads that compile in the background. They exist only while there is work. fork() waits for
// the jobs that are running, exit() stops them, and neither lets another begin.
#pragma once

namespace weft::impl::cuda {

// Has `run_job` called once more on one of the threads. It is the same function every time.
void add_background_job(void (*run_job)() noexcept) noexcept;

// Tries again to start the threads that the system has refused.
void start_compile_threads() noexcept;

// A job calls this as often as it can, and ends if it is true.
bool background_job_must_stop() noexcept;

// While a caller waits for a job, another thread may have its core.
class LentCore {
 public:
  LentCore();
  LentCore(const LentCore&) = delete;
  LentCore& operator=(const LentCore&) = delete;
  ~LentCore();
};

}  // namespace weft::impl::cuda
