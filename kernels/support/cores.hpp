// Which cores this process may use, and how much of them.
#pragma once

#include <sched.h>

#include <array>

namespace weft::impl {

// An affinity mask, with room for as many cores as Linux supports.
class CoreSet {
 public:
  // Those that a thread may run on, by its id or 0 for this one. Empty if it has ended.
  static CoreSet of_thread(pid_t thread);
  // Those that the process started with, or that any of its threads may run on now.
  static CoreSet of_process();

  [[nodiscard]] int count() const;
  void bind_this_thread() const;

 private:
  std::array<cpu_set_t, 8> bits_{};
};

// How many cores the quotas of the control groups can keep busy, rounded up; INT_MAX with no quota.
int cores_in_quota();

// Those that the main thread may run on, within the quota.
int usable_cores();

// All that the machine has.
int online_cores();

}  // namespace weft::impl
