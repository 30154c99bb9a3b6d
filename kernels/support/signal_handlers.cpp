#include "kernels/support/signal_handlers.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <future>

namespace weft::impl {
namespace {

// Makes sigaction() and signal() fail on this thread, and no other, for the rest of its life, if
// the system has seccomp filters.
void forbid_signal_handlers() {
  std::array<sock_filter, 4> filter{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigaction, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program{filter.size(), filter.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
  prctl(PR_SET_SECCOMP, long{SECCOMP_MODE_FILTER}, &program);
}

// At the end of the scope, puts back each handler that signal() has since installed again. That
// function replaces the flags and the mask.
class SavedHandlers {
 public:
  SavedHandlers() {
    for (int number = 1; number < NSIG; ++number) {
      sigaction(number, nullptr, &saved_[number]);
    }
  }
  SavedHandlers(const SavedHandlers&) = delete;
  SavedHandlers& operator=(const SavedHandlers&) = delete;
  ~SavedHandlers() {
    for (int number = 1; number < NSIG; ++number) {
      struct sigaction now{};
      if (sigaction(number, nullptr, &now) == 0 && is_altered(now, saved_[number])) {
        sigaction(number, &saved_[number], nullptr);
      }
    }
  }

 private:
  static bool is_altered(const struct sigaction& now, const struct sigaction& saved) {
    bool differs = now.sa_flags != saved.sa_flags;
    for (int number = 1; number < NSIG; ++number) {
      differs |= sigismember(&now.sa_mask, number) != sigismember(&saved.sa_mask, number);
    }
    // ThreadSanitizer keeps the handlers itself, and takes a failed signal()'s result for one.
    return (differs && now.sa_handler == saved.sa_handler) || now.sa_handler == SIG_ERR;
  }

  std::array<struct sigaction, NSIG> saved_{};
};

}  // namespace

void run_sparing_signal_handlers(ActionRef action) {
  const SavedHandlers handlers;
  std::async(std::launch::async, [action] {
    // The host's handlers must not run on a thread that has lost a right.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    forbid_signal_handlers();
    action();
  }).get();
}

}  // namespace weft::impl
