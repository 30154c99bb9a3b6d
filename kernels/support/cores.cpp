#include "kernels/support/cores.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "kernels/support/system_files.hpp"

namespace weft::impl {
namespace {

// As the library is loaded.
const CoreSet k_first_cores = CoreSet::of_thread(getpid());

int read_quotas() {
  int cores = std::numeric_limits<int>::max();
  const auto cap = [&](std::optional<uint64_t> quota, std::optional<uint64_t> period) {
    // No quota is "max" in version 2, and -1 in version 1, which reads as a huge one.
    if (quota > 0U && period > 0U) {
      cores = static_cast<int>(std::min<uint64_t>(cores, ((*quota - 1) / *period) + 1));
    }
  };
  for (const std::string& folder : control_group_folders("cpu")) {
    cap(number_after(folder + "cpu.max"), number_after(folder + "cpu.max", " "));
    cap(number_after(folder + "cpu.cfs_quota_us"), number_after(folder + "cpu.cfs_period_us"));
  }
  return cores;
}

}  // namespace

CoreSet CoreSet::of_thread(pid_t thread) {
  CoreSet cores;
  sched_getaffinity(thread, sizeof(bits_), cores.bits_.data());
  return cores;
}

CoreSet CoreSet::of_process() {
  CoreSet all = k_first_cores;
  std::error_code error;
  for (std::filesystem::directory_iterator next("/proc/self/task", error); next != end(next);
       next.increment(error)) {
    const CoreSet more = of_thread(std::stoi(next->path().filename()));
    CPU_OR_S(sizeof(bits_), all.bits_.data(), all.bits_.data(), more.bits_.data());
  }
  return all;
}

int CoreSet::count() const {
  return CPU_COUNT_S(sizeof(bits_), bits_.data());
}

void CoreSet::bind_this_thread() const {
  sched_setaffinity(0, sizeof(bits_), bits_.data());
}

int cores_in_quota() {
  static const int cores = read_quotas();
  return cores;
}

int usable_cores() {
  const int allowed = CoreSet::of_thread(getpid()).count();
  return std::min(allowed > 0 ? allowed : online_cores(), cores_in_quota());
}

int online_cores() {
  return std::max(static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)), 1);
}

}  // namespace weft::impl
