#pragma once

#include "kernels/support/action_ref.hpp"

namespace weft::impl {

// Runs foreign code that tries to install signal handlers, on a thread of its own that is not
// allowed to. Where the system cannot forbid it, the process's handlers are put back afterwards.
void run_sparing_signal_handlers(ActionRef action);

}  // namespace weft::impl
