// The lines of WEFT_LOG=fusion.
#pragma once

#include <string_view>

#include "capi/fusion/planner/plan.hpp"

namespace weft::impl::fusion {

void log_kernel(const Plan& plan, int number) noexcept;
// `why` completes "..., since".
void log_unfused(Steps steps, std::string_view why) noexcept;

}  // namespace weft::impl::fusion
