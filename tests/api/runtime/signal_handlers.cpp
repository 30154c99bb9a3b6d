// The host's signal handlers, which NVRTC would replace during its first compile.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>

#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/process.hpp"

namespace weft::test {
namespace {

constexpr std::array k_signals{SIGINT, SIGTERM, SIGXFSZ};

void handle(int /*number*/, siginfo_t* /*details*/, void* /*context*/) {}

void install_handlers() {
  struct sigaction action{};
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaddset(&action.sa_mask, SIGUSR1);
  for (const int number : k_signals) {
    sigaction(number, &action, nullptr);
  }
}

bool are_as_installed() {
  return std::ranges::all_of(k_signals, [](int number) {
    struct sigaction now{};
    sigaction(number, nullptr, &now);
    return now.sa_sigaction == handle && sigismember(&now.sa_mask, SIGUSR1) == 1 &&
           (now.sa_flags & (SA_SIGINFO | SA_ONSTACK | SA_RESTART)) == (SA_SIGINFO | SA_ONSTACK);
  });
}

/** Makes this process like one in a sandbox that has no seccomp filters to offer. */
bool deny_prctl() {
  std::array<sock_filter, 4> filter{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
  }};
  const sock_fprog program{filter.size(), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
         prctl(PR_SET_SECCOMP, long{SECCOMP_MODE_FILTER}, &program) == 0;
}

bool system_has_filters() {
  bool has = false;
  std::thread([&] { has = deny_prctl(); }).join();
  return has;
}

const ChildProgram k_compile("compile-with-handlers", [](const Arguments& arguments) {
  install_handlers();
  if (arguments.at(0) == "no filters") {
    deny_prctl();
  }
  const bool has_filters = system_has_filters();
  std::atomic<bool> were_replaced = false;
  std::jthread watcher([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      were_replaced = were_replaced || !are_as_installed();
    }
  });
  compile(k_saxpy);
  watcher = {};
  expect(that(are_as_installed()));
  expect(that(!(has_filters && were_replaced)));
  // The compiling thread can still set handlers.
  expect(that(signal(SIGUSR2, SIG_IGN) != SIG_ERR));
  return expectation_status();
});

}  // namespace

TEST_CASE("compiling leaves the host's signal handlers alone", "[process][nvrtc][heap]") {
  const char* system = GENERATE("filters", "no filters");
  const Finished child = run_child("compile-with-handlers", {{"WEFT_CACHE_SIZE", "0"}}, {system});
  CAPTURE(system, child.output);
  CHECK(child.status == 0);
}

}  // namespace weft::test
