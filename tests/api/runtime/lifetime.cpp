// Weft in a process that exits or forks.

#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <cstdlib>
#include <functional>
#include <future>
#include <iostream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/support/mock_driver.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sanitizer.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

// Faults of exit and fork depend on timing.
constexpr int k_repeats = WEFT_TEST_SANITIZED ? 8 : 200;
constexpr std::array k_ways_to_exit{"early-static", "late-static", "early-atexit", "late-atexit"};

/** A handle of each kind, with work still queued. */
struct Handles {
  Stream stream;
  Array array;
  Array pinned;
  Array wrapped;
  Event event;
  Graph graph;
  Expr expr;

  void fill() {
    static int buffer = 0;
    stream = Stream::create(device());
    expr = Expr("x + 1", {"x"});
    array = zeros<float>(stream, 1 << 20);
    pinned = empty_pinned<float>(device(), 1 << 20);
    wrapped = wrap(Device::cpu(), &buffer, 1, {}, [] { std::cout << "a deleter ran"; });
    graph = capture(stream, [this] { expr.eval_into({array}, array); });
    graph.launch();
    pinned.assign(array);
    event = stream.record();
  }
};

// Made before Weft's first call, and so destroyed after anything that Weft sets up.
Handles oldest_handles;

const ChildProgram k_exit_with_handles("exit-with-handles", [](const Arguments& arguments) {
  const std::string& how = arguments.at(0);
  if (how == "early-atexit" && std::atexit([] { oldest_handles = {}; }) != 0) {
    return 1;
  }
  oldest_handles.fill();
  if (arguments.size() > 1) {
    tell_mock("mock_print_calls");
  }
  if (how == "in-main") {
    oldest_handles = {};
  }
  if (how == "late-atexit") {
    return std::atexit([] { oldest_handles = {}; });
  }
  if (how == "late-static") {
    static const Handles newest_handles = std::move(oldest_handles);
  }
  return 0;
});

/** Large enough for the CPU to use its threads. */
bool can_compute(const Device& on) {
  constexpr std::int64_t k_size = 1 << 20;
  return sum(ones<int>(on, k_size) + 1).item<std::int64_t>() == 2 * k_size;
}

int use_both_devices_after_fork(Array inherited) {
  alarm(60);
  if (!can_compute(Device::cpu())) {
    return 2;
  }
  if (!on_gpu()) {
    return holds<int>(inherited + 1, {2, 3}) ? 0 : 3;
  }
  for (const auto& call : std::vector<std::function<void()>>{
           [&] { inherited += 1; }, [&] { return inherited.to_vector<int>(); },
           [] { can_compute(device()); }, [] { device().synchronize(); }}) {
    try {
      call();
      return 4;
    } catch (const Error& error) {
      if (std::string(error.what()).find("fork") == std::string::npos) {
        std::cout << error.what();
        return 5;
      }
    }
  }
  inherited.reset();
  return 0;
}

const ChildProgram k_fork("fork", [](const Arguments&) {
  Array x = upload<int>({1, 2});
  if (!can_compute(Device::cpu()) || !can_compute(device())) {
    return 10;
  }
  for (int round = 0; round < k_repeats; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      return use_both_devices_after_fork(std::move(x));
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) {
      return WIFEXITED(status) ? WEXITSTATUS(status) : 11;
    }
    if (!can_compute(Device::cpu()) || !can_compute(device()) || !holds<int>(x, {1, 2})) {
      return 12;
    }
  }
  return 0;
});

const ChildProgram k_fork_while_busy("fork-while-busy", [](const Arguments&) {
  const Array x = ones<int>(device(), 2);
  const std::jthread reader([shared = x.on(Stream::create(device()))](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      static_cast<void>(shared + 1);
    }
  });
  for (int round = 0; round < k_repeats; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      const Outcome outcome = on_gpu() ? fails([&] { x += 1; }, {"fork"}, ErrorCode::no_device)
                                       : holds<int>(x + 1, {2, 2});
      _exit(outcome ? 0 : 1);
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) {
      return 1;
    }
  }
  return 0;
});

const ChildProgram k_fork_with_deleter("fork-with-deleter", [](const Arguments&) {
  const Array memory = zeros<int>(device(), 1);
  int runs = 0;
  Array x = wrap(device(), static_cast<int*>(memory.data()), 1, {}, [&] { ++runs; });
  const pid_t child = fork();
  x.reset();
  if (child == 0) {
    Device::cpu().synchronize();
    _exit(runs);
  }
  int status = 0;
  device().synchronize();
  return waitpid(child, &status, 0) == child && status == 0 && runs == 1 ? 0 : 1;
});

}  // namespace

TEST_CASE("a fork while another thread works leaves the CPU usable", "[process][cpu]") {
  CHECK(run_child("fork-while-busy").status == 0);
}

TEST_CASE("a fork while another thread works leaves a GPU's calls refused, not hanging",
          "[process][cpu][nvrtc]") {
  CHECK(run_child("fork-while-busy", on_mock_gpu()).status == 0);
}

TEST_CASE("a forked child leaves the deleters of GPU memory to its parent", "[process][gpu]") {
  CHECK(run_child("fork-with-deleter").status == 0);
}

TEST_CASE("handles released during exit are quiet", "[process]") {
  for (std::size_t done = 0; done < k_repeats; done += k_ways_to_exit.size()) {
    std::vector<std::future<Finished>> children;
    children.reserve(k_ways_to_exit.size());
    for (const char* how : k_ways_to_exit) {
      // A deleter that does not run keeps what it holds.
      children.push_back(std::async(std::launch::async, [how] {
        return run_child("exit-with-handles", {k_no_leak_check}, {how});
      }));
    }
    for (auto& pending : children) {
      const Finished child = pending.get();
      CAPTURE(child.output);
      REQUIRE(child.status == 0);
      REQUIRE(child.output.empty());
    }
  }
}

TEST_CASE("handles released during exit make no CUDA call", "[process][cpu][nvrtc]") {
  const auto calls_of = [&](const char* how) {
    const Finished child = run_child("exit-with-handles", on_mock_gpu(), {how, "print calls"});
    CHECK(child.status == 0);
    return child.output;
  };
  CHECK_FALSE(calls_of("in-main").empty());
  for (const char* how : k_ways_to_exit) {
    const std::string calls = calls_of(how);
    CAPTURE(how, calls);
    CHECK(calls.empty());
  }
}

TEST_CASE("after a fork the CPU works and a GPU says why it cannot", "[process]") {
  const Finished child = run_child("fork", {{"WEFT_NUM_THREADS", "2"}, k_no_leak_check});
  CAPTURE(child.output);
  CHECK(child.status == 0);
  CHECK(child.output.empty());
}

}  // namespace weft::test
