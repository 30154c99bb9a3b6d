// The cost of small calls on a GPU, each beside the least that CUDA needs for the same.
#include "tests/bench/check.hpp"
#include "tests/bench/gpu.hpp"
#include "tests/bench/input.hpp"
#include "tests/bench/report.hpp"
#include "tests/bench/rows.hpp"
#include "tests/bench/timing.hpp"

namespace weft::bench {
namespace {

constexpr int k_small_size = 1024;
constexpr int k_graph_length = 100;

template <bool Waits>
void measure_small_add(const std::string& name) {
  const Input a({k_small_size});
  const Input b({k_small_size});
  const ArrayPtr own_a = a.unshared();
  const ArrayPtr own_b = b.unshared();
  check_values(make_array(WeftArray_Binary, WEFT_OP_ADD, own_a.get(), own_b.get()),
               [&](std::int64_t i) { return a[i] + b[i]; });

  const auto weft_add = [&, queue = stream()] {
    WeftArray* sum = nullptr;
    check(WeftArray_Binary(WEFT_OP_ADD, own_a.get(), own_b.get(), &sum));
    check(Waits ? WeftStream_Synchronize(queue) : WeftStream_Flush(queue));
    WeftArray_Release(sum);
  };
  const auto plain_add = [pool = peer_pool(), queue = cuda_stream(),
                          left = static_cast<const float*>(WeftArray_GetData(a.get())),
                          right = static_cast<const float*>(WeftArray_GetData(b.get()))] {
    void* sum = nullptr;
    check_cuda(cudaMallocFromPoolAsync(&sum, k_small_size * sizeof(float), pool, queue));
    launch_add(left, right, static_cast<float*>(sum), k_small_size, queue);
    if (Waits) {
      check_cuda(cudaStreamSynchronize(queue));
    }
    check_cuda(cudaFreeAsync(sum, queue));
  };

  const auto [seconds, floor] = seconds_in_turns(weft_add, plain_add);
  check_cuda(cudaGetLastError());
  report_cost(name, seconds, 1.1 * floor,
              {{Waits ? "pool calls + launch + wait" : "pool calls + launch", floor}});
}

double time_empty_graph(const WeftStream* queue) {
  cudaStream_t native = cuda_stream(queue);
  check_cuda(cudaStreamBeginCapture(native, cudaStreamCaptureModeThreadLocal));
  for (int index = 0; index < k_graph_length; ++index) {
    launch_empty(native);
  }
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  check_cuda(cudaStreamEndCapture(native, &graph));
  check_cuda(cudaGraphInstantiate(&executable, graph));
  const double seconds =
      device_seconds([&] { check_cuda(cudaGraphLaunch(executable, native)); }, queue);
  check_cuda(cudaGraphExecDestroy(executable));
  check_cuda(cudaGraphDestroy(graph));
  return seconds;
}

void measure_graph(const std::string& name) {
  const Input start({k_small_size});
  const Input step({k_small_size});
  check(WeftStream_Synchronize(stream()));
  const auto queue = make_handle(WeftStream_Release, WeftStream_Create, device(), nullptr);
  const ArrayPtr total = make_array(WeftArray_OnStream, start.get(), queue.get());

  // Fused, the adds would be one kernel, and no measure of replaying many.
  check(WeftStream_SetFusionFlags(queue.get(), WEFT_FUSION_OFF));
  const std::uint64_t kernels_before = WeftDevice_GetKernelCount(device());
  check(WeftStream_BeginCapture(queue.get()));
  for (int index = 0; index < k_graph_length; ++index) {
    check(WeftArray_BinaryInto(WEFT_OP_ADD, total.get(), step.get(), total.get()));
  }
  const auto graph = make_handle(WeftGraph_Release, WeftStream_EndCapture, queue.get());
  if (WeftDevice_GetKernelCount(device()) - kernels_before != k_graph_length) {
    throw std::runtime_error("the graph does not have a kernel for each add");
  }
  const auto replay = [&] { check(WeftGraph_Launch(graph.get(), nullptr)); };

  replay();
  check_values(total, [&](std::int64_t i) { return start[i] + (k_graph_length * step[i]); });
  const double seconds = device_seconds(replay, queue.get());
  const double floor = time_empty_graph(queue.get());
  report_cost(name, seconds, 2 * floor, {{"empty kernels", floor}});
}

const AddRows k_rows = {
    {"small add, 1,024 elements", Group::costs, Needs::gpu, measure_small_add<false>},
    {"small add with its wait", Group::costs, Needs::gpu, measure_small_add<true>},
    {"replay a graph of 100 adds", Group::costs, Needs::gpu, measure_graph},
};

}  // namespace
}  // namespace weft::bench
