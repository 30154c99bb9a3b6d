// Launches that a device has planned once. A warm one only fills in addresses and parameters.
#pragma once

#include <memory>
#include <vector>

#include "capi/fusion/planner/plan.hpp"
#include "capi/runtime/storage.hpp"
#include "kernels/common/tasks/task_arguments.hpp"

namespace weft::impl::fusion {

// The address of a buffer in plans that are made with no memory: each lies far from the others.
inline constexpr unsigned k_stand_in_bits = 48;
constexpr uintptr_t stand_in_address(int number) {
  return static_cast<uintptr_t>(number + 1) << k_stand_in_bits;
}

// Whether a known launch may use it. The caller's own memory may overlap other buffers.
inline bool suits_known_launch(const Storage& storage) {
  return !storage.is_shared() && storage.address() % TaskArguments::k_alignment == 0;
}

// It holds for any work that differs only in its parameters and the numbers of its buffers.
class KnownLaunch {
 public:
  // For a device that is not the host. `parameters` say which steps' nodes those of `work` follow.
  KnownLaunch(const Step& work, std::span<const Kernel::Parameter> parameters,
              const Device& device);

  // Returns false, having done nothing, if the work must be given as a task. With no `steps`, the
  // parameters are the work's own.
  bool try_to_run(Executor& executor, const Step& work, Steps steps,
                  std::span<const uintptr_t> addresses) const;

 private:
  static constexpr int k_none = -1;

  struct Address {
    int view;  // that has its buffer, counting the inputs and then the outputs; or none
    uintptr_t offset;
  };

  struct Parameter {
    int step;  // or none, if it is always `bits`
    int node;
    ElementBits bits;
  };

  std::unique_ptr<PlannedTask> task_;
  std::vector<Address> operands_;
  std::vector<Parameter> parameters_;
};

// Runs a call's step by itself. If all its buffers suit a known launch, one is found or made.
void run_alone(Executor& executor, const Device& device, const Step& step,
               std::span<const uintptr_t> addresses, bool do_buffers_suit);

}  // namespace weft::impl::fusion
