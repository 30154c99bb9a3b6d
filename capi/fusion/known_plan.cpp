#include "capi/fusion/known_plan.hpp"

namespace weft::impl::fusion {

KnownPlan::KnownPlan(Plan plan, Steps steps, int buffer_count, const Device& device)
    : Plan(std::move(plan)), finished(kernels.size()) {
  // The last user of each step and buffer. What stays pending counts as one more kernel.
  const auto count = static_cast<int>(kernels.size());
  std::vector<int> users_of_steps(steps.size(), -1);
  std::vector<int> users_of_buffers(buffer_count, -1);
  for (int kernel = 0; kernel <= count; ++kernel) {
    for (const int step : kernel < count ? kernels[kernel].steps : kept) {
      users_of_steps[step] = kernel;
      Step::each_buffer(*steps[step], [&](int buffer) { users_of_buffers[buffer] = kernel; });
    }
  }
  const auto sort_by_user = [&](std::span<const int> users, std::vector<int> Finished::* list) {
    for (int number = 0; number < std::ssize(users); ++number) {
      if (users[number] >= 0 && users[number] < count) {
        (finished[users[number]].*list).push_back(number);
      }
    }
  };
  sort_by_user(users_of_steps, &Finished::steps);
  sort_by_user(users_of_buffers, &Finished::buffers);
  for (const int user : users_of_steps) {
    is_needed.push_back(user >= 0);
  }

  if (!device.is_host()) {
    for (const Kernel& kernel : kernels) {
      launches.emplace_back(kernel.work, kernel.parameters, device);
    }
  }
}

}  // namespace weft::impl::fusion
