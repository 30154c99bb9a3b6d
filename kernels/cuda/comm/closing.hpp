#pragma once

#include "kernels/cuda/comm/nccl.hpp"
#include "kernels/cuda/driver/context.hpp"

namespace weft::impl::cuda {

enum class QueuedWork : uint8_t { finish, stop };

// Frees an NCCL communicator on a thread of its own. NCCL may wait there for the other ranks to do
// the same, and for graphs to be destroyed, which a release must not.
void close_in_background(const Context& context, Nccl::Handle handle, QueuedWork work) noexcept;

}  // namespace weft::impl::cuda
