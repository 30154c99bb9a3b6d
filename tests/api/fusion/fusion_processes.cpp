// Fusion's environment variables, and pending work at a fork or an exit.

#include <fnmatch.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "tests/api/fusion/fusing.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sanitizer.hpp"

namespace weft::test {
namespace {

const ChildProgram k_count("fusion-count", [](const Arguments&) {
  const Array x = upload<int>({1, 2});
  Array y;
  const std::int64_t in_calls = kernels_of([&] { y = (x + 1) * 2 - x; });
  const std::int64_t in_flush = kernels_of([&] { y.stream().flush(); });
  std::cout << "flags " << y.stream().fusion_flags() << " and "
            << Stream::create(device()).fusion_flags() << ", kernels " << in_calls << " and "
            << in_flush;
  return holds<int>(y, {3, 4}) ? 0 : 1;
});

const ChildProgram k_standardize("fusion-standardize", [](const Arguments&) {
  const Array x = upload(noise<float>(6400), {100, 64});
  const Array y = x / sum(x * x, 0);
  device().synchronize();
  return 0;
});

const ChildProgram k_fork("fusion-fork", [](const Arguments&) {
  const Array x = upload<int>({1, 2});
  const Array y = x * 2 + 1;
  x += 10;
  const auto are_right = [&] { return holds<int>(y, {3, 5}) && holds<int>(x, {11, 12}); };
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    const bool is_right = on_gpu()
                              ? static_cast<bool>(fails(are_right, {"fork"}, ErrorCode::no_device))
                              : are_right();
    _exit(is_right ? 0 : 1);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0 && are_right() ? 0 : 1;
});

const ChildProgram k_exit("fusion-exit", [](const Arguments&) -> int {
  static const Array released_at_exit = upload<int>({1, 2}) * 2 + 1;
  const Array never_released = released_at_exit + 1;
  std::exit(0);
});

Outcome prints(const std::string& program, const Variables& variables, const std::string& pattern) {
  const Finished finished = run_child(program, variables);
  const bool matches =
      finished.status == 0 && fnmatch(pattern.c_str(), finished.output.c_str(), 0) == 0;
  return {matches ? ""
                  : "status " + std::to_string(finished.status) + ", after:\n" + finished.output};
}

}  // namespace

TEST_CASE("WEFT_FUSION sets the flags that streams start with", "[process]") {
  CHECK(prints("fusion-count", {{"WEFT_FUSION", "0"}}, "flags 1 and 1, kernels 3 and 0"));
  CHECK(prints("fusion-count", {{"WEFT_FUSION", "always"}}, "flags 2 and 2, kernels 0 and 1"));
  CHECK(prints("fusion-count", {{"WEFT_FUSION", ""}}, "flags 0 and 0, kernels 0 and [13]"));
}

TEST_CASE("WEFT_LOG says what each kernel holds and why it ends there", "[process]") {
  CHECK(prints("fusion-standardize", {{"WEFT_LOG", "fusion"}, {"WEFT_FUSION", "always"}},
               "weft: fusion: WeftDevice_Synchronize: kernel 1 of 2: 2 steps over (100, 64), "
               "1 input, 1 result (multiply sum); ends since its reduction must be finished first\n"
               "weft: fusion: WeftDevice_Synchronize: kernel 2 of 2: 1 step over (100, 64), "
               "2 inputs, 1 result (divide); ends since its result has a handle\n"));
  CHECK(prints("fusion-standardize", {{"WEFT_LOG", "fusion"}, {"WEFT_FUSION", "0"}}, ""));
}

TEST_CASE("WEFT_LOG says why calls were not fused", "[process][cpu]") {
  CHECK(prints("fusion-standardize", {{"WEFT_LOG", "fusion"}, {"WEFT_FUSION", ""}},
               "weft: fusion: *: 3 steps not fused, since they are small, and new\n"));
}

TEST_CASE("a fork leaves pending work to the parent, and on the CPU to the child too",
          "[process]") {
  const char* setting = GENERATE("", "always");
  CHECK(prints("fusion-fork", {{"WEFT_FUSION", setting}}, ""));
}

TEST_CASE("a process can exit with work pending", "[process]") {
  CHECK(prints("fusion-exit", {{"WEFT_FUSION", "always"}, k_no_leak_check}, ""));
}

}  // namespace weft::test
