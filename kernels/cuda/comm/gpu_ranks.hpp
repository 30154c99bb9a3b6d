// A GPU's communicator, on NCCL.
#pragma once

#include "kernels/common/communicator.hpp"
#include "kernels/cuda/launch/gpu.hpp"

namespace weft::impl::cuda {

MeetingPoint make_meeting_point(const Context& context);
std::shared_ptr<Communicator> join(Gpu& gpu, const Membership& membership);

}  // namespace weft::impl::cuda
