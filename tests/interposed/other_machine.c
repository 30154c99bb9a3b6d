/* For LD_PRELOAD: shows a process another machine. With MACHINE_CORES set it has that many cores.
 * With MACHINE_ROOT set, the files about control groups are those under that folder. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(function)*)(uintptr_t)dlsym(RTLD_NEXT, #function))

static int cores(void) {
  const char* setting = getenv("MACHINE_CORES");
  return setting != NULL ? (int)strtol(setting, NULL, 10) : 0;
}

long sysconf(int name) {
  const int is_about_cores = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
  return is_about_cores && cores() > 0 ? cores() : NEXT(sysconf)(name);
}

int sched_getaffinity(pid_t pid, size_t cpusetsize, cpu_set_t* cpuset) {
  const int result = NEXT(sched_getaffinity)(pid, cpusetsize, cpuset);
  for (int core = 0; core < cores(); ++core) {
    CPU_SET_S(core, cpusetsize, cpuset);
  }
  return result;
}

FILE* fopen64(const char* filename, const char* modes) {
  const char* root = getenv("MACHINE_ROOT");
  char moved[PATH_MAX];
  if (root != NULL &&
      (strstr(filename, "cgroup") != NULL || strstr(filename, "mountinfo") != NULL)) {
    snprintf(moved, sizeof(moved), "%s%s", root, filename);
    filename = moved;
  }
  return NEXT(fopen64)(filename, modes);
}
