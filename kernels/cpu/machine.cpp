#include "kernels/cpu/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string_view>

#include "kernels/common/text.hpp"

namespace weft::impl::cpu {
namespace {

constexpr size_t k_longest_line = 8192;

// What follows `key` on the first line that holds it.
std::optional<std::string> text_after(const std::string& file, std::string_view key) {
  std::ifstream lines(file);
  // With room enough, getline() cannot take a lack of memory for the end of the file.
  std::string line;
  line.reserve(k_longest_line);
  while (std::getline(lines, line)) {
    if (const size_t at = line.find(key); at != std::string::npos) {
      return line.substr(at + key.size());
    }
  }
  return std::nullopt;
}

std::optional<uint64_t> number_after(const std::string& file, std::string_view key = "") {
  const std::string text = text_after(file, key).value_or("");
  char* end = nullptr;
  const uint64_t number = std::strtoull(text.c_str(), &end, 10);
  return end != text.c_str() ? std::optional(number) : std::nullopt;
}

struct Hierarchy {
  const char* membership;  // what precedes the group's path in /proc/self/cgroup
  const char* root;
  const char* limit;
  const char* usage;
  const char* reclaimable;  // a key of memory.stat
};

constexpr Hierarchy k_hierarchies[] = {
    {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "total_inactive_file "},
};

// The least of `bytes` and what this process's group and its ancestors allow, or have left.
uint64_t capped_by_groups(uint64_t bytes, bool less_usage) {
  for (const Hierarchy& hierarchy : k_hierarchies) {
    std::string group = text_after("/proc/self/cgroup", hierarchy.membership).value_or("") + '/';
    for (size_t end = group.size() - 1; end != std::string::npos; end = group.rfind('/')) {
      group.resize(end);
      const std::string folder = hierarchy.root + group + '/';
      if (const std::optional<uint64_t> limit = number_after(folder + hierarchy.limit)) {
        uint64_t used = 0;
        if (less_usage) {
          used = number_after(folder + hierarchy.usage).value_or(0);
          used -= std::min(used,
                           number_after(folder + "memory.stat", hierarchy.reclaimable).value_or(0));
        }
        bytes = std::min(bytes, *limit - std::min(used, *limit));
      }
    }
  }
  return bytes;
}

uint64_t system_value(int name) {
  return std::max(sysconf(name), 0L);
}

// The size of the data cache of a level, or 0.
uint64_t cache_size(uint64_t level, int sysconf_name) {
  for (int index = 0;; ++index) {
    const std::string folder = text_of("/sys/devices/system/cpu/cpu0/cache/index", index, '/');
    const std::optional<uint64_t> found = number_after(folder + "level");
    if (!found) {
      return system_value(sysconf_name);
    }
    if (found == level && !text_after(folder + "type", "Instruction")) {
      return number_after(folder + "size").value_or(0) * 1024;
    }
  }
}

}  // namespace

std::string processor_name() {
  return text_after("/proc/cpuinfo", "model name\t: ").value_or("CPU");
}

int usable_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(getpid(), sizeof(allowed), &allowed) == 0) {
    return CPU_COUNT(&allowed);
  }
  return std::max(static_cast<int>(system_value(_SC_NPROCESSORS_ONLN)), 1);
}

uint64_t total_memory() {
  return capped_by_groups(system_value(_SC_PHYS_PAGES) * system_value(_SC_PAGESIZE), false);
}

uint64_t available_memory() {
  const std::optional<uint64_t> kilobytes = number_after("/proc/meminfo", "MemAvailable:");
  return capped_by_groups(
      kilobytes ? *kilobytes * 1024 : system_value(_SC_AVPHYS_PAGES) * system_value(_SC_PAGESIZE),
      true);
}

uint64_t first_level_cache_size() {
  return cache_size(1, _SC_LEVEL1_DCACHE_SIZE);
}

uint64_t last_level_cache_size() {
  return std::max({first_level_cache_size(), cache_size(2, _SC_LEVEL2_CACHE_SIZE),
                   cache_size(3, _SC_LEVEL3_CACHE_SIZE)});
}

}  // namespace weft::impl::cpu
