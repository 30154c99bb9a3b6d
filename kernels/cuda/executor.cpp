#include "kernels/cuda/executor.hpp"

#include "kernels/cuda/comm/execute.hpp"
#include "kernels/cuda/elementwise/execute.hpp"
#include "kernels/cuda/elementwise/plans.hpp"
#include "kernels/cuda/index/execute.hpp"
#include "kernels/cuda/launch/execute.hpp"
#include "kernels/cuda/launch/held_launches.hpp"
#include "kernels/cuda/launch/kept_plan.hpp"
#include "kernels/cuda/linalg/execute.hpp"
#include "kernels/cuda/random/execute.hpp"
#include "kernels/cuda/random/plans.hpp"
#include "kernels/cuda/reduce/execute.hpp"
#include "kernels/cuda/reduce/plans.hpp"
#include "kernels/cuda/scan/execute.hpp"
#include "kernels/cuda/search/execute.hpp"
#include "kernels/cuda/signal/execute.hpp"
#include "kernels/cuda/sort/execute.hpp"
#include "kernels/support/recycled.hpp"

namespace weft::impl::cuda {
namespace {

class CudaBatch final : public Batch, public Recycled<CudaBatch> {
 public:
  CudaBatch(const Launcher& direct, Holding holding)
      : held_(direct, holding), launcher_(direct.holding_in(held_)) {}

  Executor& executor() override { return executor_; }
  void skip_rest_if_raised(const RangeReport& report) override { held_.guard_rest(report); }
  [[nodiscard]] bool is_holding() const override { return held_.is_holding(); }
  void commit() override { held_.start(); }

 private:
  HeldLaunches held_;
  Launcher launcher_;
  CudaExecutor executor_{launcher_};
};

}  // namespace

KernelPlan plan_kernel(Task task, const DeviceProperties& properties) {
  if (const auto* fill = std::get_if<const RandomTask*>(&task)) {
    return plan_random(**fill);
  }
  const auto* reduction = std::get_if<const ReduceTask*>(&task);
  return reduction != nullptr ? plan_reduction(**reduction, properties.compute_units)
                              : plan_elementwise(*std::get<const ElementwiseTask*>(task));
}

std::unique_ptr<Batch> make_batch(const Launcher& launcher, Holding holding) {
  return std::make_unique<CudaBatch>(launcher, holding);
}

void CudaExecutor::run(Task task) {
  if (const auto* comm = std::get_if<const CommTask*>(&task);
      comm != nullptr && communicators_ != nullptr) {
    communicators_->insert((*comm)->communicator);
  }
  std::visit([&](const auto* known) { execute(launcher_, *known); }, task);
}

std::unique_ptr<PlannedTask> CudaExecutor::plan(Task task) const {
  return std::holds_alternative<const RandomTask*>(task)
             ? nullptr
             : std::make_unique<KeptPlan>(plan_kernel(task, launcher_.properties()));
}

bool CudaExecutor::try_to_run(const PlannedTask& task, const TaskArguments& arguments) {
  return launcher_.try_to_launch(static_cast<const KeptPlan&>(task), arguments);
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
