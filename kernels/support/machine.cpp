#include "kernels/support/machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <optional>

#include "kernels/support/system_files.hpp"
#include "kernels/support/text.hpp"

namespace weft::impl {
namespace {

// The files of a control group, in each version of cgroups.
struct MemoryFiles {
  const char* limit;
  const char* usage;
  const char* reclaimable;  // a key of memory.stat
};

constexpr MemoryFiles k_versions[] = {
    {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "},
    {"memory.max", "memory.current", "inactive_file "},
};

// The least of `bytes` and what this process's group and its ancestors allow, or have left.
uint64_t capped_by_groups(uint64_t bytes, bool less_usage) {
  for (const std::string& folder : control_group_folders("memory")) {
    for (const MemoryFiles& files : k_versions) {
      if (const std::optional<uint64_t> limit = number_after(folder + files.limit)) {
        uint64_t used = 0;
        if (less_usage) {
          used = number_after(folder + files.usage).value_or(0);
          used -=
              std::min(used, number_after(folder + "memory.stat", files.reclaimable).value_or(0));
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

}  // namespace weft::impl
