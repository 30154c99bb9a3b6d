/* Runs code from the manual for test_code.py, on the device that WEFT_DEVICE names.
 *
 *   weft-manual NAME              the blocks of a page in one language, such as arrays_cpp
 *   weft-manual --kernel SOURCE   compiles a kernel, which needs no GPU
 */
#include "tests/manual/given.h"

void check(WeftError* error) {
  if (error != NULL) {
    fprintf(stderr, "%s\n", WeftError_GetMessage(error));
    WeftError_Release(error);
    exit(EXIT_FAILURE);
  }
}

void end_block(void) {
  putchar('\f');
  fflush(stdout);
}

static int compile_kernel(const char* source) {
  const WeftCompileOptions options = {.struct_size = sizeof options, .architecture = 75};
  WeftModule* module;
  check(WeftModule_Compile(NULL, source, &options, &module));
  fputs(WeftModule_GetLog(module), stdout);
  WeftModule_Release(module);
  return EXIT_SUCCESS;
}

static int run_page(const Page* page) {
  WeftDevice* device;
  uint64_t in_use;
  check(WeftDevice_Open(NULL, &device));
  page->run(device, WeftDevice_GetDefaultStream(device));
  check(WeftDevice_Synchronize(device));
  check(WeftDevice_GetPoolStats(device, &in_use, NULL, NULL));
  WeftDevice_Release(device);
  if (in_use > 0) {
    fprintf(stderr, "%s did not release %" PRIu64 " bytes\n", page->name, in_use);
  }
  return in_use == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char** argv) {
  const Page* const lists[] = {k_c_pages, k_cpp_pages};
  if (argc == 3 && strcmp(argv[1], "--kernel") == 0) {
    return compile_kernel(argv[2]);
  }
  for (int list = 0; argc == 2 && list < 2; ++list) {
    for (const Page* page = lists[list]; page->name != NULL; ++page) {
      if (strcmp(page->name, argv[1]) == 0) {
        return run_page(page);
      }
    }
  }
  fputs("usage: weft-manual NAME | --kernel SOURCE\n", stderr);
  return EXIT_FAILURE;
}
