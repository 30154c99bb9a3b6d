// Keeping Weft's work independent of the thread that it is called on.
#pragma once

#include "kernels/support/action_ref.hpp"

namespace weft::impl {

// Runs `action` in the standard floating-point mode, and with stack enough for Weft and for the
// libraries that it calls. The thread's mode and flags are then as they were. Calls may nest.
void run_insulated(ActionRef action);

// Runs a caller's callback in the mode and on the stack that the caller had. It must not throw.
void run_as_caller(ActionRef callback);

}  // namespace weft::impl
