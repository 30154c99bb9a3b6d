// The CPU device's communicator, whose ranks are threads of this process.
#pragma once

#include "kernels/common/communicator.hpp"

namespace weft::impl::cpu {

MeetingPoint make_meeting_point();
std::shared_ptr<Communicator> join(const Membership& membership);

}  // namespace weft::impl::cpu
