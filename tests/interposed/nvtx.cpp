// The ranges that a profiler sees.

#include "tests/support/expect.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"

namespace weft::test {
namespace {

const ChildProgram k_calls("nvtx-calls", [](const Arguments&) {
  const Array x = zeros<float>(device(), 1000);
  const Array total = sum(adjacent_difference(cummax(sqrt(x + x))));
  expect(fails([&] { return x + x.reshape({10, 100}); }, {"broadcast"}));
  expect(fails([&] { return unary(Op{999}, x); }, {"op is 999"}));
  device().synchronize();
  return expectation_status();
});

}  // namespace

TEST_CASE("a profiler sees each call and its op, refused ones too", "[process]") {
  const Finished finished = run_child(
      "nvtx-calls", {{"NVTX_INJECTION64_PATH", program_beside("libweft_nvtx_recorder.so")}});
  CHECK(finished.status == 0);
  CHECK(finished.output ==
        "WeftDevice_Open()\n"
        "WeftArray_Zeros()\n"
        "WeftArray_Binary(add())\n"
        "WeftArray_Unary(sqrt())\n"
        "WeftArray_Scan(max())\n"
        "WeftArray_AdjacentDifference(subtract())\n"
        "WeftArray_Reduce(sum())\n"
        "WeftArray_Reshape()\n"
        "WeftArray_Binary(add())\n"
        "WeftArray_Unary()\n"
        "WeftDevice_Synchronize()\n");
}

TEST_CASE("a profiler that cannot be loaded is passed over", "[process]") {
  const TempFolder folder;
  const Finished finished =
      run_child("nvtx-calls", {{"NVTX_INJECTION64_PATH", folder.file("absent.so")}});
  CHECK(finished.status == 0);
  CHECK(finished.output.empty());
}

}  // namespace weft::test
