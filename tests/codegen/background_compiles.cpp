// KernelCache::prepare(), and how its threads live in someone else's process.

#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <thread>
#include <weft/weft.hpp>

#include "kernels/cuda/jit/compile_jobs.hpp"
#include "kernels/cuda/jit/compile_threads.hpp"
#include "tests/codegen/cache_fixture.hpp"
#include "tests/support/allocations.hpp"

namespace weft::impl::cuda {
namespace {

using std::chrono::milliseconds;
using test::Arguments;
using test::ChildProgram;

// A child that never gets there is ended by its alarm.
template <class Condition>
void await(const Condition& holds) {
  while (!holds()) {
    std::this_thread::sleep_for(milliseconds(1));
  }
}

// Their folders in /proc.
std::vector<std::filesystem::path> compile_threads() {
  std::vector<std::filesystem::path> threads;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    if (name == "weft-compile") {
      threads.push_back(thread.path());
    }
  }
  return threads;
}

// Until the other threads have worked for so long, or there is nothing left to compile.
void let_compile_for(milliseconds work) {
  const auto read = [](clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  const auto others = [&] {
    return read(CLOCK_PROCESS_CPUTIME_ID) - read(CLOCK_THREAD_CPUTIME_ID);
  };
  const auto goal = others() + work;
  await([&] {
    return others() >= goal || (compiler_stats().compiled > 0 && compile_threads().empty());
  });
}

void prepare_new(CacheFixture& cache, int count) {
  for (int variant = 0; variant < count; ++variant) {
    expect(!cache.prepare(variant));
  }
}

template <class Action>
bool fails_with(ErrorCode code, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.code() == code;
  }
  return false;
}

const ChildProgram k_prepare("prepare", [](const Arguments&) {
  CacheFixture cache;
  prepare_new(cache, 2);
  await([&] { return cache.prepare(0) && cache.prepare(1); });
  await([] { return compile_threads().empty(); });
  cache.find(0);
  cache.find(1);
  expect(cache.prepare(0));
  expect(compiler_stats().compiled == 2 && compiler_stats().read_from_disk == 0);

  CacheFixture other;
  expect(other.prepare(0) && other.prepare(0));
  other.find(0);
  expect(compiler_stats().compiled == 2 && compiler_stats().read_from_disk == 1);
  return 0;
});

const ChildProgram k_join("join", [](const Arguments&) {
  setenv("WEFT_CACHE_SIZE", "0", 1);
  CacheFixture cache;
  prepare_new(cache, 4);
  let_compile_for(milliseconds(5));
  for (const int variant : {0, 3, 1, 2}) {
    cache.find(variant);
  }
  await([] { return compile_threads().empty(); });
  expect(compiler_stats().compiled == 4);
  return 0;
});

const ChildProgram k_errors("errors", [](const Arguments&) {
  CacheFixture cache;
  const KernelPlan broken = cache.plan(0, "not a name");
  expect(!cache.prepare(broken));
  await([&] { return cache.prepare(broken); });
  for (int round = 0; round < 2; ++round) {
    expect(fails_with(ErrorCode::compile, [&] { cache.find(broken); }));
    expect(cache.prepare(broken));
  }
  KernelPlan too_long = cache.plan(1);
  too_long.parameters.words().extend(5000);
  expect(cache.prepare(too_long));
  expect(fails_with(ErrorCode::unsupported, [&] { cache.find(too_long); }));
  return 0;
});

const ChildProgram k_bounds("bounds", [](const Arguments&) {
  int requests = 0;
  const auto makes_request = [&](uint64_t key, bool can_be_made) {
    const int before = requests;
    prepare_compiled({key, key}, [&] {
      ++requests;
      if (!can_be_made) {
        refuse("it cannot be made");
      }
      CompileRequest request;
      request.source = {"empty.cu", text_of("// ", key)};
      request.architecture = 90;
      return request;
    });
    return requests > before;
  };
  // With no thread, jobs stay queued, and those that cannot be made are finished at once.
  expect(makes_request(0, true));
  pthread_attr_t impossible;
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, size_t{1} << 60U);
  pthread_setattr_default_np(&impossible);
  await([&] { return prepare_compiled({}, {}) && compile_threads().empty(); });

  for (const bool is_queued : {true, false}) {
    const int most = is_queued ? jit_tuning::k_most_queued_jobs : jit_tuning::k_most_finished_jobs;
    const uint64_t first = is_queued ? 1000 : 2000;
    for (int job = 0; job <= most; ++job) {
      expect(makes_request(first + job, is_queued));
      expect(!makes_request(first, is_queued));
    }
    expect(!makes_request(first + 2, is_queued));
    expect(makes_request(first + 1, is_queued));
  }

  // Asking again starts a thread once that is possible.
  pthread_attr_setstacksize(&impossible, size_t{256} << 10U);
  pthread_setattr_default_np(&impossible);
  await([] { return prepare_compiled({1000, 1000}, {}); });
  return 0;
});

const ChildProgram k_shortage("shortage", [](const Arguments&) {
  CacheFixture cache;
  cache.find(1);
  const KernelPlan plan = cache.plan(0);
  for (uint64_t successes = 0;; ++successes) {
    try {
      const test::HeapShortage shortage(successes);
      expect(!cache.prepare(plan));
      break;
    } catch (const std::bad_alloc&) {
      expect(compile_threads().empty());
    }
  }
  await([&] { return cache.prepare(plan); });
  expect(compiler_stats().compiled == 2);
  return 0;
});

const ChildProgram k_signals("signals", [](const Arguments&) {
  CacheFixture cache;
  prepare_new(cache, 2);
  struct sigaction own{};
  own.sa_sigaction = [](int, siginfo_t*, void*) {};
  own.sa_flags = SA_SIGINFO;
  sigaction(SIGINT, &own, nullptr);

  std::string blocked;
  int variant = 2;
  await([&] {
    cache.prepare(variant++);
    for (const auto& thread : compile_threads()) {
      std::ifstream status(thread / "status");
      for (std::string word; status >> word && word != "SigBlk:";) {
      }
      status >> blocked;
    }
    return !blocked.empty();
  });
  for (const unsigned number : {SIGINT, SIGTERM, SIGALRM, SIGCHLD, SIGPROF}) {
    expect(((std::stoull(blocked, nullptr, 16) >> (number - 1)) & 1U) != 0);
  }
  await([&] { return cache.prepare(0) && cache.prepare(1); });
  struct sigaction now{};
  sigaction(SIGINT, nullptr, &now);
  expect(now.sa_sigaction == own.sa_sigaction && (now.sa_flags & SA_SIGINFO) != 0);
  sigset_t mask;
  pthread_sigmask(SIG_SETMASK, nullptr, &mask);
  expect(sigismember(&mask, SIGINT) == 0);
  return 0;
});

const ChildProgram k_exit("exit", [](const Arguments& arguments) {
  CacheFixture cache;
  // Like the destructors that NVRTC has added so far, it must find the compiles stopped.
  expect(std::atexit([] {
           if (!background_job_must_stop()) {
             _exit(2);
           }
           await([] { return compile_threads().empty(); });
         }) == 0);
  prepare_new(cache, 40);
  let_compile_for(milliseconds(std::stoi(arguments[1])));
  if (arguments[0] == "other thread") {
    std::thread([] { std::exit(0); }).join();
  }
  std::exit(0);
  return 1;
});

const ChildProgram k_fork("fork", [](const Arguments& arguments) {
  CacheFixture cache;
  prepare_new(cache, 3);
  let_compile_for(milliseconds(std::stoi(arguments[0])));
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    expect(fails_with(ErrorCode::no_device, [&] { cache.find(2); }));
    const auto ones = weft::ones<int>(weft::Device::cpu(), 3);
    expect((ones + ones).to_vector<int>() == std::vector{2, 2, 2});
    CompileRequest request;
    request.source = {"child.cu", "__global__ void nothing() {}"};
    request.architecture = 90;
    compile(request);
    std::exit(0);
  }
  int status = 1;
  expect(waitpid(child, &status, 0) == child && status == 0);
  await([] { return compiler_stats().compiled == 3; });
  cache.find(2);
  return 0;
});

TEST_CASE("a prepared kernel is compiled once, by threads that then end", "[process][nvrtc]") {
  check_child("prepare");
}

TEST_CASE("find waits for a running compile, and takes over a queued one", "[process][nvrtc]") {
  check_child("join");
}

TEST_CASE("prepare leaves errors to find, and does not try again", "[process][nvrtc]") {
  check_child("errors");
}

TEST_CASE("the jobs asked about longest ago are dropped", "[process][nvrtc]") {
  check_child("bounds");
}

TEST_CASE("prepare survives the failure of each allocation", "[process][nvrtc][heap]") {
  check_child("shortage");
}

TEST_CASE("background compiles take no signal, and change no handler", "[process][nvrtc]") {
  check_child("signals");
}

TEST_CASE("any thread may exit during a compile", "[process][nvrtc]") {
  const char* thread = GENERATE("main thread", "other thread");
  const char* milliseconds_in = GENERATE("0", "40", "100", "250");
  CAPTURE(thread, milliseconds_in);
  check_child("exit", {thread, milliseconds_in});
}

TEST_CASE("after a fork during a compile, both processes work", "[process][nvrtc]") {
  const char* milliseconds_in = GENERATE("0", "60");
  CAPTURE(milliseconds_in);
  check_child("fork", {milliseconds_in});
}

}  // namespace
}  // namespace weft::impl::cuda
