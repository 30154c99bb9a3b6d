// How many threads the CPU device uses, and where they run.

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "tests/support/expect.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"

namespace weft::test {
namespace {

using Files = std::map<std::string, std::string>;

const ChildProgram k_count_threads("count-threads", [](const Arguments& arguments) {
  if (arguments.empty()) {
    std::cout << device().compute_units();
    return 0;
  }
  describe(Library::openblas);
  void* blas = dlopen("libopenblas.so.0", RTLD_LAZY);
  std::cout << reinterpret_cast<int (*)()>(dlsym(blas, "openblas_get_num_threads"))();
  return 0;
});

/** On a machine of 16 cores that has these files. */
std::string threads_with(const Files& files, Variables variables = {},
                         const Arguments& arguments = {}) {
  const TempFolder folder;
  const std::string root = folder.file("root");
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root + name).parent_path());
    std::ofstream(root + name) << text << '\n';
  }
  variables.insert({{"LD_PRELOAD", program_beside("libweft_other_machine.so")},
                    {"MACHINE_CORES", "16"},
                    {"MACHINE_ROOT", root},
                    {"WEFT_NUM_THREADS", ""}});
  return run_child("count-threads", variables, arguments).output;
}

Files version_2(const char* outer, const char* inner) {
  return {{"/proc/self/cgroup", "0::/pod/job"},
          {"/sys/fs/cgroup/pod/cpu.max", outer},
          {"/sys/fs/cgroup/pod/job/cpu.max", inner}};
}

// A container sees its own group at the mount point.
Files version_1(const char* outer, const char* inner) {
  const std::string mount = "/host/cgroup/cpu,cpuacct";
  return {{"/proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/1f/job\n0::/"},
          {"/proc/self/mountinfo",
           "37 36 0:33 /docker/1f " + mount + " rw shared:9 - cgroup cgroup rw,cpu,cpuacct"},
          {mount + "/cpu.cfs_quota_us", outer},
          {mount + "/cpu.cfs_period_us", "100000"},
          {mount + "/job/cpu.cfs_quota_us", inner},
          {mount + "/job/cpu.cfs_period_us", "50000"}};
}

int cores_of(pid_t thread) {
  cpu_set_t cores;
  return sched_getaffinity(thread, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

const ChildProgram k_pinned("pinned-main-thread", [](const Arguments&) {
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof(one), &one);
  expect(that(device().compute_units() == 2));
  const Array x = ones<float>(device(), 1 << 22);
  // A worker has the other cores only while it works for Weft.
  bool is_spread = false;
  for (int round = 0; round < 2000 && !is_spread; ++round) {
    x += 1;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      is_spread = is_spread || cores_of(std::stoi(task.path().filename())) > 1;
    }
  }
  expect(that(is_spread && cores_of(0) == 1));
  return expectation_status();
});

}  // namespace

TEST_CASE("the least quota of the control groups sets the threads", "[process][cpu]") {
  CHECK(threads_with({}) == "16");
  CHECK(threads_with(version_2("max 100000", "max 100000")) == "16");
  CHECK(threads_with(version_2("250000 100000", "max 100000")) == "3");
  CHECK(threads_with(version_2("800000 100000", "10000 50000")) == "1");
  CHECK(threads_with(version_2("6400000 100000", "max 100000")) == "16");
  CHECK(threads_with(version_1("-1", "-1")) == "16");
  CHECK(threads_with(version_1("400000", "-1")) == "4");
  CHECK(threads_with(version_1("400000", "100000")) == "2");
}

TEST_CASE("the setting overrides a quota, up to the machine's cores", "[process][cpu]") {
  CHECK(threads_with(version_1("400000", "-1"), {{"WEFT_NUM_THREADS", "7"}}) == "7");
  CHECK(threads_with({}, {{"WEFT_NUM_THREADS", "1000"}}) == "16");
}

TEST_CASE("OpenBLAS keeps to the quota too", "[process][cpu][blas]") {
  CHECK(std::stoi(threads_with(version_1("200000", "-1"), {}, {"OpenBLAS"})) <= 2);
}

TEST_CASE("the setting holds when the main thread is pinned", "[process][cpu]") {
  if (cores_of(0) < 2) {
    WARN("needs two cores");
    return;
  }
  const Finished child = run_child("pinned-main-thread", {{"WEFT_NUM_THREADS", "2"}});
  CAPTURE(child.output);
  CHECK(child.status == 0);
}

}  // namespace weft::test
