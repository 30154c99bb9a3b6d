#include "kernels/cpu/comm/mailboxes.hpp"

namespace weft::impl::cpu {

template <class Condition>
void PostOffice::wait(Lock& lock, const Deadline& deadline, std::string_view awaited,
                      Condition is_met) {
  while (!is_met()) {
    if (!failure_.empty() || deadline.has_passed()) {
      close_and_fail(lock, deadline.complaint(awaited));
    }
    changed_.wait_for(lock, std::chrono::milliseconds(10));
  }
}

bool PostOffice::enter(const Membership& member) {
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

void PostOffice::wait_for_all(const Deadline& deadline) {
  Lock lock(mutex_);
  wait(lock, deadline, "the other ranks to join", [&] { return std::ssize(entered_) == size_; });
}

void PostOffice::leave(int rank) {
  const Lock lock(mutex_);
  left_.insert(rank);
  changed_.notify_all();
}

void PostOffice::send(int from, const CommTask::Message& message) {
  Letter letter(message.block.data, message.block.data + message.block.nbytes);
  const Lock lock(mutex_);
  mailboxes_[{from, message.peer}].push_back(std::move(letter));
  changed_.notify_all();
}

void PostOffice::receive(int to, const CommTask::Message& message, const Deadline& deadline) {
  const std::string sender = text_of("rank ", message.peer);
  Lock lock(mutex_);
  std::deque<Letter>& mailbox = mailboxes_[{message.peer, to}];
  wait(lock, deadline, sender, [&] { return !mailbox.empty() || left_.contains(message.peer); });
  if (mailbox.empty()) {
    close_and_fail(lock, text_of(sender, " released it without sending to rank ", to));
  }
  const Letter letter = std::move(mailbox.front());
  mailbox.pop_front();
  if (letter.size() != message.block.nbytes) {
    close_and_fail(lock, text_of(sender, " sent ", letter.size(), " bytes where rank ", to,
                                 " expected ", message.block.nbytes, "; their calls must match"));
  }
  lock.unlock();
  std::ranges::copy(letter, message.block.data);
}

void PostOffice::check_open() {
  const Lock lock(mutex_);
  if (!failure_.empty()) {
    fail_communication(failure_);
  }
}

void PostOffice::close(std::string_view cause) {
  const Lock lock(mutex_);
  if (failure_.empty()) {
    failure_ = cause;
    changed_.notify_all();
  }
}

void PostOffice::close_and_fail(Lock& lock, std::string_view cause) {
  lock.unlock();
  close(cause);
  fail_communication(failure_);  // the first cause, which never changes
}

}  // namespace weft::impl::cpu
