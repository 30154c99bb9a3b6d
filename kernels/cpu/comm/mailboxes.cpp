#include "kernels/cpu/comm/mailboxes.hpp"

namespace weft::impl::cpu {

template <class Condition>
void Mailboxes::wait(Lock& lock, const Deadline& deadline, std::string_view awaited,
                     Condition is_met) {
  while (!is_met()) {
    if (!failure_.empty() || deadline.has_passed()) {
      close_and_fail(lock, deadline.complaint(awaited));
    }
    changed_.wait_for(lock, std::chrono::milliseconds(10));
  }
}

bool Mailboxes::enter(const Membership& member) {
  const Lock lock(mutex_);
  if (member.size != size_) {
    refuse("size is ", member.size, ", and another rank gave ", size_, "; they must agree");
  }
  if (!entered_.insert(member.rank).second) {
    refuse("rank is ", member.rank, ", which has joined already; each rank must join once");
  }
  changed_.notify_all();
  return std::ssize(entered_) == size_;
}

void Mailboxes::wait_for_all(const Deadline& deadline) {
  Lock lock(mutex_);
  wait(lock, deadline, "the other ranks to join", [&] { return std::ssize(entered_) == size_; });
}

void Mailboxes::leave(int rank) {
  const Lock lock(mutex_);
  left_.insert(rank);
  changed_.notify_all();
}

void Mailboxes::send(int from, const CommTask::Message& message) {
  Payload payload(message.block.data, message.block.data + message.block.nbytes);
  const Lock lock(mutex_);
  queues_[{from, message.peer}].push_back(std::move(payload));
  changed_.notify_all();
}

void Mailboxes::receive(int to, const CommTask::Message& message, const Deadline& deadline) {
  const std::string sender = text_of("rank ", message.peer);
  Lock lock(mutex_);
  std::deque<Payload>& queue = queues_[{message.peer, to}];
  wait(lock, deadline, sender, [&] { return !queue.empty() || left_.contains(message.peer); });
  if (queue.empty()) {
    close_and_fail(lock, text_of(sender, " released it without sending to rank ", to));
  }
  const Payload payload = std::move(queue.front());
  queue.pop_front();
  if (payload.size() != message.block.nbytes) {
    close_and_fail(lock, text_of(sender, " sent ", payload.size(), " bytes where rank ", to,
                                 " expected ", message.block.nbytes, "; their calls must match"));
  }
  lock.unlock();
  std::ranges::copy(payload, message.block.data);
}

void Mailboxes::check_open() {
  const Lock lock(mutex_);
  if (!failure_.empty()) {
    fail_communication(failure_);
  }
}

void Mailboxes::close(std::string_view cause) {
  const Lock lock(mutex_);
  if (failure_.empty()) {
    failure_ = cause;
    changed_.notify_all();
  }
}

void Mailboxes::close_and_fail(Lock& lock, std::string_view cause) {
  lock.unlock();
  close(cause);
  fail_communication(failure_);  // the first cause, which never changes
}

}  // namespace weft::impl::cpu
