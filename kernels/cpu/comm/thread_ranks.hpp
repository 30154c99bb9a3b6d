// The CPU device's communicator, whose ranks are threads of this process.
#pragma once

#include "kernels/common/communicator.hpp"

namespace weft::impl::cpu {

MeetingPoint make_meeting_point();
std::shared_ptr<Communicator> join(const Membership& membership);

inline void execute(const CommTask& task) {
  task.communicator->run(task.pattern, nullptr);
}

}  // namespace weft::impl::cpu
