#include "capi/fusion/plan_choice.hpp"

#include <algorithm>
#include <unordered_map>

#include "capi/fusion/fusion_log.hpp"
#include "capi/fusion/step_keys.hpp"
#include "capi/fusion/tasks.hpp"
#include "capi/fusion/tuning.hpp"

namespace weft::impl::fusion {
namespace {

using namespace tuning;

// Steps that have been met before, whatever their shapes were.
struct Sighting {
  uint64_t form = 0;
  Digest key;
  double lost = 0;  // by running them one by one, as Costs counts
};

struct Memory {
  ForkSafeMutex mutex;
  std::unordered_map<Digest, std::shared_ptr<const KnownPlan>, Digest::Hash> plans;
  std::array<Sighting, k_remembered_forms> sightings;
  std::array<std::atomic<uint64_t>, k_remembered_forms> step_forms{};

  Sighting& sighting_of(uint64_t form) { return sightings[form % sightings.size()]; }
};

Memory& memory() {
  static auto* const instance = new Memory;
  return *instance;
}

// What is computed from what.
Digest form_of(Steps steps, std::span<const Buffer> buffers, const Device& device) {
  Hasher hasher;
  hasher.add(reinterpret_cast<uintptr_t>(&device));
  for (const std::unique_ptr<Step>& step : steps) {
    step->program.add_to(hasher);
    uint64_t* word = hasher.extend(1 + step->inputs.size());
    *word++ = packed(step->output().buffer, static_cast<int>(buffers[step->output().buffer].wish));
    for (const View& input : step->inputs) {
      *word++ = packed(input.buffer, static_cast<int>(input.dtype));
    }
  }
  return hasher.digest();
}

// All else that a plan depends on.
Digest key_of(const Digest& form, Steps steps, std::span<const Buffer> buffers, uint64_t memory) {
  Hasher hasher;
  hasher.add(form).add(memory);
  for (const std::unique_ptr<Step>& step : steps) {
    add_layout(hasher, *step);
  }
  uint64_t* word = hasher.extend(2 * static_cast<int>(buffers.size()));
  for (const Buffer& buffer : buffers) {
    *word++ = buffer.nbytes;
    *word++ = packed(buffer.misalignment,
                     (buffer.is_allocated ? 2 : 0) | (buffer.is_overwritten ? 1 : 0));
  }
  return hasher.digest();
}

bool is_large(Steps steps, std::span<const Buffer> buffers, const Costs& costs) {
  double traffic = 0;
  for (const std::unique_ptr<Step>& step : steps) {
    const double size = item_size(step->output().dtype);
    const bool may_be_spared =
        buffers[step->output().buffer].wish != Wish::stored || step->is_reduction();
    traffic += may_be_spared ? 2 * size * static_cast<double>(element_count(step->shape)) : 0;
  }
  return traffic > k_least_first_gain * costs.planning * static_cast<double>(steps.size());
}

// Asks the device about steps as if their buffers lay far apart.
class Preparer {
 public:
  Preparer(std::span<const Buffer> buffers, const Device& device) : backend_(device.backend()) {
    for (const Buffer& buffer : buffers) {
      addresses_.push_back(stand_in_address(addresses_.size()) + buffer.misalignment);
    }
  }

  // Whether all are ready. The others are now being compiled, side by side.
  [[nodiscard]] bool prepare(const Plan& plan) const {
    return std::ranges::count_if(plan.kernels,
                                 [&](const Kernel& kernel) { return !prepare(kernel.work); }) == 0;
  }
  [[nodiscard]] bool prepare(const Step& step) const {
    return backend_.prepare(StepTask(step, addresses_).task());
  }

 private:
  Backend& backend_;
  SmallVector<uintptr_t, 64> addresses_;
};

// Whether any of the steps' own kernels must be compiled. They all begin now, side by side.
bool prepare_steps(Steps steps, std::span<const Buffer> buffers, const Device& device) {
  bool must_compile = false;
  for (const std::unique_ptr<Step>& step : steps) {
    Hasher hasher;
    step->program.add_to(hasher);
    const uint64_t form = hasher.add(step->shape.size()).digest().low;
    if (memory().step_forms[form % k_remembered_forms].exchange(form, std::memory_order_relaxed) !=
        form) {
      must_compile |= !Preparer(buffers, device).prepare(*step);
    }
  }
  return must_compile;
}

void remember(const Digest& key, const std::shared_ptr<const KnownPlan>& plan) {
  decltype(Memory::plans) forgotten;
  Memory& all = memory();
  const std::scoped_lock lock(all.mutex);
  if (all.plans.size() >= k_most_plans) {
    forgotten.swap(all.plans);
  }
  all.plans.emplace(key, plan);
}

}  // namespace

std::shared_ptr<const KnownPlan> choose_plan(Steps steps, std::span<const Buffer> buffers,
                                             const Device& device, bool must_fuse) {
  if (steps.size() == 1 && !must_fuse) {
    log_unfused(steps, "there is no other");
    return nullptr;
  }
  const Costs& costs = device.properties().costs;
  const bool compiles = costs.compiling > 0;
  const Digest form = form_of(steps, buffers, device);
  const Digest key = key_of(form, steps, buffers, memory_of(device));

  Memory& all = memory();
  std::unique_lock<std::mutex> lock(all.mutex);
  const auto found = all.plans.find(key);
  std::shared_ptr<const KnownPlan> plan = found != all.plans.end() ? found->second : nullptr;
  if (plan && (plan->is_compiled || !compiles)) {
    return plan;
  }
  Sighting& sighting = all.sighting_of(form.low);
  // Where launches are dear, planning pays even for steps whose shapes keep changing.
  const bool is_known =
      sighting.form == form.low && (sighting.key == key || costs.launch > costs.planning);
  sighting = {form.low, key, sighting.form == form.low ? sighting.lost : 0};
  const double lost = sighting.lost;
  lock.unlock();

  if (!plan) {
    // If the compiler is needed anyway, the fused kernels can be made meanwhile.
    const bool is_worth_it = must_fuse || is_known || is_large(steps, buffers, costs) ||
                             (compiles && prepare_steps(steps, buffers, device));
    if (!is_worth_it) {
      log_unfused(steps, "they are small, and new");
      return nullptr;
    }
    plan = std::make_shared<const KnownPlan>(make_plan(steps, buffers, costs, memory_of(device)),
                                             steps, static_cast<int>(buffers.size()), device);
    remember(key, plan);
  }
  plan->is_compiled = !compiles || Preparer(buffers, device).prepare(*plan);
  if (plan->is_compiled || must_fuse || lost + plan->saving >= costs.compiling) {
    return plan;
  }
  prepare_steps(steps, buffers, device);
  log_unfused(steps, "their kernels are being compiled");
  lock.lock();
  sighting.lost += plan->saving;
  return nullptr;
}

}  // namespace weft::impl::fusion
