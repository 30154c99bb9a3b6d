// WEFT_LOG, which is read once, so each case starts a process.

#include <fnmatch.h>

#include <sstream>

#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/process.hpp"

namespace weft::test {
namespace {

const ChildProgram k_compile_twice("log-compile", [](const Arguments&) {
  CompileOptions options;
  options.file_name = "mine.cu";
  options.architecture = 90;
  for (int round = 0; round < 2; ++round) {
    static_cast<void>(Module::compile("__global__ void k() {}", options));
  }
  return 0;
});

const ChildProgram k_compute("log-compute", [](const Arguments&) {
  const Array x = zeros<float>(device(), 1 << 23);
  x.stream().flush();
  for (int round = 0; round < 2; ++round) {
    x += 1;
    x.stream().flush();
  }
  x.stream().record().synchronize();
  x.stream().synchronize();
  device().synchronize();
  return x.to_vector<float>().back() == 2 ? 0 : 1;
});

// Whether a program with an empty cache prints one line for each of these shell patterns.
Outcome logs(const std::string& program, const std::string& topics, const Words& patterns) {
  const TempFolder cache;
  const Finished finished =
      run_child(program, {{"WEFT_LOG", topics}, {"WEFT_CACHE_DIR", cache.path()}});
  std::istringstream lines(finished.output);
  std::string line;
  bool matches = finished.status == 0;
  for (const std::string& pattern : patterns) {
    matches =
        matches && std::getline(lines, line) && fnmatch(pattern.c_str(), line.c_str(), 0) == 0;
  }
  return {matches && !std::getline(lines, line) ? "" : "it printed:\n" + finished.output};
}

}  // namespace

TEST_CASE("WEFT_LOG shows compiles and hits on disk", "[nvrtc][process]") {
  const std::string compiled = "weft: compile: WeftModule_Compile: mine.cu for sm_90, [1-9]* us";
  const std::string read = "weft: cache: WeftModule_Compile: mine.cu, from disk";
  CHECK(logs("log-compile", "compile", {compiled}));
  CHECK(logs("log-compile", "wait,cache", {read}));
  CHECK(logs("log-compile", "all", {compiled, read}));
  CHECK(logs("log-compile", "", {}));
}

TEST_CASE("WEFT_LOG names a word that it does not know", "[process]") {
  CHECK(logs("log-compute", ",1", {"weft: WEFT_LOG has \"1\", which is ignored*compile, cache*"}));
}

TEST_CASE("WEFT_LOG shows hits in memory and waits", "[gpu][process]") {
  CHECK(logs("log-compute", "cache,wait",
             {"weft: cache: WeftStream_Flush: weft_*.cu, from memory",
              "weft: wait: WeftEvent_Synchronize: * us", "weft: wait: WeftStream_Synchronize: * us",
              "weft: wait: WeftDevice_Synchronize: * us", "weft: wait: WeftArray_ToHost: * us"}));
}

TEST_CASE("the CPU device compiles nothing and never waits", "[cpu][process]") {
  CHECK(logs("log-compute", "compile,cache,wait", {}));
}

}  // namespace weft::test
