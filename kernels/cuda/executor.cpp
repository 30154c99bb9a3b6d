#include "kernels/cuda/executor.hpp"

#include "kernels/common/communicator.hpp"
#include "kernels/cuda/index/execute.hpp"
#include "kernels/cuda/launch/held_launches.hpp"
#include "kernels/cuda/linalg/matmul.hpp"
#include "kernels/cuda/random/random.hpp"
#include "kernels/cuda/scan/adjacent.hpp"
#include "kernels/cuda/scan/scan.hpp"
#include "kernels/cuda/search/execute.hpp"
#include "kernels/cuda/sort/sort.hpp"
#include "kernels/support/recycled.hpp"

namespace weft::impl::cuda {
namespace {

class CudaBatch final : public Batch, public Recycled<CudaBatch> {
 public:
  explicit CudaBatch(const Launcher& direct) : held_(direct), launcher_(direct.holding_in(held_)) {}

  Executor& executor() override { return executor_; }
  void skip_rest_if_raised(const RangeReport& report) override { held_.guard_rest(report); }
  void commit() override { held_.start(); }

 private:
  HeldLaunches held_;
  Launcher launcher_;
  CudaExecutor executor_{launcher_};
};

}  // namespace

std::unique_ptr<Batch> make_batch(const Launcher& launcher) {
  return std::make_unique<CudaBatch>(launcher);
}

void CudaExecutor::run(const ElementwiseTask& task) {
  launcher_.launch(plan_elementwise(task));
}

void CudaExecutor::run(const ReduceTask& task) {
  launcher_.launch(plan_reduction(task, launcher_.properties().compute_units));
}

void CudaExecutor::run(const SortTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const QuantileTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const AdjacentTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const ScanTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const RunsTask& task) {
  launcher_.launch(plan_runs(task));
}

void CudaExecutor::run(const LaunchTask& task) {
  launcher_.launch(task);
}

void CudaExecutor::run(const HistogramTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const SearchTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const HashTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const CheckTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const GatherTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const ScatterTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const CountTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const CompactTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const RunPositionsTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const MatMulTask& task) {
  execute(launcher_, task);
}

void CudaExecutor::run(const RandomTask& task) {
  launcher_.launch(plan_random(task));
}

void CudaExecutor::run(const CommTask& task) {
  if (communicators_ != nullptr) {
    communicators_->insert(task.communicator);
  }
  task.communicator->run(task.pattern, launcher_.stream());
}

void CudaExecutor::upload(std::byte* target, const std::byte* host, uint64_t nbytes,
                          HostMemory memory) {
  const Context::Scope scope(launcher_.context());
  if (memory == HostMemory::pinned) {
    launcher_.context().call(driver().cuMemcpyHtoDAsync, device_address(target), host, nbytes,
                             launcher_.stream());
  } else {
    launcher_.gpu().host_copies.upload(launcher_.stream(), target, host, nbytes);
  }
}

void CudaExecutor::download(std::byte* host, const std::byte* source, uint64_t nbytes,
                            HostMemory memory) {
  const Context::Scope scope(launcher_.context());
  if (memory == HostMemory::pinned) {
    launcher_.context().call(driver().cuMemcpyDtoHAsync, host, device_address(source), nbytes,
                             launcher_.stream());
  } else {
    launcher_.gpu().host_copies.download(launcher_.stream(), host, source, nbytes);
  }
}

void CudaExecutor::copy_from(Backend& peer, std::byte* target, const std::byte* source,
                             uint64_t nbytes) {
  Gpu& other = gpu_of(peer);
  other.context.check_usable();
  launcher_.gpu().pool.share_with(other.pool);
  const Context& context = launcher_.context();
  const Context::Scope scope(context);
  context.call(driver().cuMemcpyPeerAsync, device_address(target), context.handle(),
               device_address(source), other.context.handle(), nbytes, launcher_.stream());
}

}  // namespace weft::impl::cuda
