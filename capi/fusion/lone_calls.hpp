#pragma once

#include <algorithm>

#include "capi/fusion/tuning.hpp"
#include "kernels/support/thread_locals.hpp"

namespace weft::impl::fusion {

// Whether a thread has lately been starting its work after each call. It then has nothing to fuse,
// and a small call is quicker if it runs at once. A wrong guess costs one kernel, and ends the run.
class LoneCalls {
 public:
  static LoneCalls& of_this_thread() {
    static constinit thread_local LoneCalls calls;
    return found_once(calls);
  }

  void note_run(int steps) {
    streak_ = steps == 1 ? std::min(streak_ + 1, tuning::k_least_lone_runs) : 0;
  }
  void note_start() { has_run_one_ = false; }

  // Asked for each call that could run at once.
  bool expects_lone_call() {
    streak_ = has_run_one_ ? 0 : streak_;
    has_run_one_ = streak_ == tuning::k_least_lone_runs;
    return has_run_one_;
  }

 private:
  int streak_ = 0;            // of tapes that ran with one step
  bool has_run_one_ = false;  // at once, since work was last started
};

}  // namespace weft::impl::fusion
