#pragma once

#include <set>

#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

// Puts tasks on a CUDA stream.
class CudaExecutor final : public Executor {
 public:
  // The communicators that its tasks use are added to `communicators`, if that is given.
  explicit CudaExecutor(const Launcher& launcher, std::set<Communicator*>* communicators = nullptr)
      : launcher_(launcher), communicators_(communicators) {}

  void run(Task task) override;
  void upload(std::byte* target, const std::byte* host, uint64_t nbytes,
              HostMemory memory) override;
  void download(std::byte* host, const std::byte* source, uint64_t nbytes,
                HostMemory memory) override;
  void copy_from(Backend& peer, std::byte* target, const std::byte* source,
                 uint64_t nbytes) override;
  [[nodiscard]] std::unique_ptr<PlannedTask> plan(Task task) const override;
  bool try_to_run(const PlannedTask& task, const TaskArguments& arguments) override;

 private:
  const Launcher& launcher_;
  std::set<Communicator*>* communicators_;
};

// For an elementwise task or a reduction.
KernelPlan plan_kernel(Task task, const DeviceProperties& properties);

// A batch of tasks for the stream of `launcher`.
std::unique_ptr<Batch> make_batch(const Launcher& launcher, Holding holding);

}  // namespace weft::impl::cuda
