// What is paid once: compiling an expression, and starting a process. Each is measured in child
// processes, which share a kernel cache that starts empty.
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "tests/bench/check.hpp"
#include "tests/bench/child.hpp"
#include "tests/bench/gpu.hpp"
#include "tests/bench/input.hpp"
#include "tests/bench/report.hpp"
#include "tests/bench/rows.hpp"
#include "tests/bench/timing.hpp"

namespace weft::bench {
namespace {

// Child: the times of the process's very first expression, which may have to load NVRTC, and of a
// typical later one; then how many kernels it compiled.
void time_new_expressions(const std::string& /*name*/) {
  const Input x({1024});
  const ArrayPtr own = x.unshared();
  const WeftArray* inputs[] = {own.get(), own.get(), own.get(), own.get()};
  // The wait is for the formula's own kernel, and not for others that could stand in for it.
  check(WeftStream_SetFusionFlags(stream(), WEFT_FUSION_AT_ONCE));
  const std::pair<std::string, double (*)(double)> functions[] = {
      {"sqrt", std::sqrt}, {"sin", std::sin},   {"cos", std::cos},
      {"exp", std::exp},   {"tanh", std::tanh}, {"log1p", std::log1p}};
  std::vector<double> samples;
  for (const auto& function : functions) {
    ArrayPtr result;
    samples.push_back(wall_seconds(1, 1, [&] {
      const ExprPtr expr = make_expr("a*b + c*" + function.first + "(d)", 4);
      result = make_array(WeftExpr_Eval, expr.get(), inputs, 4);
      check(WeftStream_Flush(stream()));
    }));
    check_values(result, [&](std::int64_t i) { return x[i] * (x[i] + function.second(x[i])); });
  }
  std::uint64_t compiled = 0;
  Weft_GetKernelCacheStats(&compiled, nullptr);
  answer(std::to_string(samples[0]) + " " +
         std::to_string(median({samples.begin() + 1, samples.end()})) + " " +
         std::to_string(compiled));
}

void measure_first_call(const std::string& name) {
  const EmptyCache cache;
  for (const bool cold : {true, false}) {
    double very_first = 0;
    double seconds = 0;
    int compiled = 0;
    std::istringstream(run_child("expressions").line) >> very_first >> seconds >> compiled;
    if ((compiled > 0) != cold) {
      throw std::runtime_error(std::to_string(compiled) + " kernels were compiled with " +
                               (cold ? "an empty cache" : "a warm cache"));
    }
    report_cost(name + (cold ? ", cold" : ", from disk"), seconds, cold ? 80e-3 : 5e-3,
                {{"first of the process", very_first}});
  }
}

// Child: nothing but a CUDA context, on the device that Weft would take.
void create_context(const std::string& /*name*/) {
  check_cuda(cudaSetDevice(std::stoi(std::getenv("WEFT_BENCH_ORDINAL"))));
  answer("ready");
}

// Child: upload, add and download, through Weft alone.
void compute_first_result(const std::string& /*name*/) {
  const auto gpu = make_handle(WeftDevice_Release, WeftDevice_Open, nullptr);
  float value = 21;
  const ArrayPtr x = make_array(WeftArray_FromHost, WeftDevice_GetDefaultStream(gpu.get()),
                                WEFT_DTYPE_FLOAT32, nullptr, 0, &value, sizeof value);
  const ArrayPtr sum = make_array(WeftArray_Binary, WEFT_OP_ADD, x.get(), x.get());
  check(WeftArray_ToHost(sum.get(), &value, sizeof value));
  if (value != 42) {
    throw std::runtime_error("21 + 21 gave " + std::to_string(value));
  }
  answer("ready");
}

void measure_process_start(const std::string& name) {
  const EmptyCache cache;
  setenv("WEFT_BENCH_ORDINAL", std::to_string(WeftDevice_GetOrdinal(device())).c_str(), 1);
  const double cold = run_child("result").seconds;
  std::vector<double> ours;
  std::vector<double> floors;
  for (int turn = 0; turn < 3; ++turn) {
    ours.push_back(run_child("result").seconds);
    floors.push_back(run_child("context").seconds);
  }
  report_cost(name, median(ours), median(floors) + 0.05,
              {{"CUDA context", median(floors)}, {"with an empty cache", cold}});
}

const AddRows k_rows = {
    {"new expression", Group::costs, Needs::gpu, measure_first_call},
    {"process start to first result", Group::costs, Needs::gpu, measure_process_start},
    {"expressions", Group::child, Needs::gpu, time_new_expressions},
    {"context", Group::child, Needs::gpu, create_context},
    {"result", Group::child, Needs::gpu, compute_first_result},
};

}  // namespace
}  // namespace weft::bench
