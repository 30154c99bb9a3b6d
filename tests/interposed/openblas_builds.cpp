// Products with each of Debian's builds of OpenBLAS, which `./run test` unpacks in build/openblas.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <cstdlib>
#include <thread>

#include "tests/support/expect.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"

namespace weft::test {
namespace {

constexpr int k_side = 256;  // large enough for OpenBLAS's threads

bool can_multiply() {
  const Array x = ones<float>(device(), {k_side, k_side});
  return all(matmul(x, x) == k_side).item<bool>();
}

// The first forks fall while the library is being opened.
const ChildProgram k_fork("fork-in-product", [](const Arguments& arguments) {
  alarm(60);
  expect(holds_one(all(ones<float>(device(), {k_side, k_side}) == 1), true));
  if (arguments.at(0) == "warm") {
    expect(that(can_multiply()));
  }
  {
    const std::jthread worker([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        expect(that(can_multiply()));
      }
    });
    for (int round = 0; round < 20; ++round) {
      const pid_t child = fork();
      if (child == 0) {
        alarm(20);
        _exit(can_multiply() ? 0 : 1);
      }
      int status = 0;
      if (waitpid(child, &status, 0) != child || status != 0) {
        return 1;
      }
    }
  }
  return expectation_status();
});

const ChildProgram k_batches("many-batches", [](const Arguments&) {
  constexpr int k_count = 3000;
  constexpr int k_small = 60;
  const Array scales = arange<double>(device(), k_count).reshape({k_count, 1, 1});
  const Array x = scales * ones<double>(device(), {k_small, k_small});
  for (int round = 0; round < 2; ++round) {
    expect(holds_one(all(matmul(x, x) == scales * scales * k_small), true));
  }
  return expectation_status();
});

// The host uses OpenBLAS first, and so starts its threads, while rounding upwards.
const ChildProgram k_after_host("product-after-host", [](const Arguments&) {
  const Array x = Random(device(), 1).uniform<float>({k_side, k_side});
  const Array hosts = empty_like(x);
  std::fesetround(FE_UPWARD);
  using Gemm = void(int, int, int, int, int, int, float, void*, int, void*, int, float, void*, int);
  void* blas = dlopen("libopenblas.so.0", RTLD_LAZY);
  constexpr int k_row_major = 101;
  constexpr int k_as_stored = 111;
  reinterpret_cast<Gemm*>(dlsym(blas, "cblas_sgemm"))(k_row_major, k_as_stored, k_as_stored, k_side,
                                                      k_side, k_side, 1, x.data(), k_side, x.data(),
                                                      k_side, 0, hosts.data(), k_side);
  // Rounded to nearest, a sum of 256 terms is all but never as large as that.
  expect(that(mean(matmul(x, x) < hosts).item<double>() > 0.99));
  return expectation_status();
});

void check_each_build(const char* program, Variables variables, const Arguments& arguments = {}) {
  for (const std::string build : {"pthread", "openmp", "serial"}) {
    const std::filesystem::path folder = program_beside("../openblas/openblas-" + build);
    if (!exists(folder)) {
      WARN("the system's OpenBLAS stands in for " << folder);
    }
    const char* others = std::getenv("LD_LIBRARY_PATH");
    variables["LD_LIBRARY_PATH"] = folder.string() + (others ? std::string(":") + others : "");
    const Finished child = run_child(program, variables, arguments);
    CAPTURE(build, arguments, child.output);
    CHECK(child.status == 0);
  }
}

}  // namespace

TEST_CASE("a fork during a product leaves both processes able to multiply",
          "[process][cpu][blas]") {
  check_each_build("fork-in-product", {}, {"warm"});
  check_each_build("fork-in-product", {}, {"cold"});
}

TEST_CASE("batches are right on hundreds of cores", "[process][cpu][blas]") {
  check_each_build("many-batches", {{"LD_PRELOAD", program_beside("libweft_other_machine.so")},
                                    {"MACHINE_CORES", "384"},
                                    {"WEFT_NUM_THREADS", "384"},
                                    {"OPENBLAS_NUM_THREADS", "2"}});
}

TEST_CASE("threads that the host started in another mode change no product",
          "[process][cpu][blas]") {
  check_each_build("product-after-host", {});
}

}  // namespace weft::test
