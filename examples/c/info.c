/* weft-info: the devices that Weft can use, the optional libraries it finds, and why not. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

/* Prints an error's message after `label` and releases it. Returns whether there was an error. */
static int report(const char* label, WeftError* error) {
  if (error == NULL) {
    return 0;
  }
  printf("%s%s\n", label, WeftError_GetMessage(error));
  WeftError_Release(error);
  return 1;
}

static void print_size(const char* label, uint64_t nbytes) {
  static const char* const k_units[] = {"KiB", "MiB", "GiB", "TiB"};
  double value = (double)nbytes / 1024;
  int unit = 0;
  for (; value >= 1024 && unit < 3; ++unit) {
    value /= 1024;
  }
  printf("  %-20s%.1f %s (%" PRIu64 " bytes)\n", label, value, k_units[unit], nbytes);
}

static void print_extents(const char* label, const int64_t* extents) {
  printf("  %-20s%" PRId64 " x %" PRId64 " x %" PRId64 "\n", label, extents[0], extents[1],
         extents[2]);
}

static void print_device(const WeftDevice* device) {
  uint64_t free_bytes;
  printf("%s: %s\n", WeftDevice_GetSelector(device), WeftDevice_GetName(device));
  print_size("global memory", WeftDevice_GetGlobalMemSize(device));
  if (!report("  free memory         unknown: ", WeftDevice_GetFreeMemSize(device, &free_bytes))) {
    print_size("free memory", free_bytes);
  }
  print_size("local memory", WeftDevice_GetLocalMemSize(device));
  print_size("cache", WeftDevice_GetCacheSize(device));
  if (WeftDevice_GetKind(device) == WEFT_DEVICE_KIND_CPU) {
    printf("  threads             %" PRId32 "\n", WeftDevice_GetComputeUnits(device));
    return;
  }
  const int32_t capability = WeftDevice_GetComputeCapability(device);
  printf("  multiprocessors     %" PRId32 "\n", WeftDevice_GetComputeUnits(device));
  printf("  compute capability  %" PRId32 ".%" PRId32 "\n", capability / 10, capability % 10);
  printf("  warp size           %" PRId32 "\n", WeftDevice_GetWarpSize(device));
  printf("  threads in a block  %" PRId32 "\n", WeftDevice_GetMaxBlockSize(device));
  print_extents("largest block", WeftDevice_GetMaxBlockShape(device));
  print_extents("largest grid", WeftDevice_GetMaxGridShape(device));
  printf("  UUID                %s\n", WeftDevice_GetUuid(device));
}

static void print_devices(void) {
  const int32_t count = WeftDevice_GetCount();
  WeftDevice* device;
  for (int32_t index = 0; index < count; ++index) {
    printf("\n");
    if (!report("unusable device: ", WeftDevice_OpenAt(index, &device))) {
      print_device(device);
      WeftDevice_Release(device);
    }
  }
  /* With no GPU in the list, asking for one by name gives the reason. */
  if (count == 1 && !report("\nno GPU: ", WeftDevice_Open("cuda", &device))) {
    WeftDevice_Release(device);
  }
  if (!report("\nno default device: ", WeftDevice_Open(NULL, &device))) {
    printf("\ndefault device: %s\n", WeftDevice_GetSelector(device));
    WeftDevice_Release(device);
  }
}

static void print_libraries(void) {
  printf("\noptional libraries\n");
  for (WeftLibrary library = 1; library <= WeftLibrary_GetCount(); ++library) {
    WeftText* description;
    printf("  %-20s", WeftLibrary_GetName(library));
    if (!report("not found: ", WeftLibrary_Describe(library, &description))) {
      printf("%s\n", WeftText_GetData(description));
      WeftText_Release(description);
    }
  }
}

int main(int argc, char** argv) {
  if (argc > 1) {
    fprintf(stderr, "usage: %s\nLists Weft's devices and optional libraries.\n", argv[0]);
    return EXIT_FAILURE;
  }
  printf("Weft %s\n", Weft_GetVersionString());
  print_devices();
  print_libraries();
  return EXIT_SUCCESS;
}
