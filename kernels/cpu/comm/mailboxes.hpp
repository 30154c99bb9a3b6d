#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "kernels/common/communicator.hpp"

namespace weft::impl::cpu {

// What the ranks of one communicator share: a queue of buffered messages for each sender and
// receiver. A failure on one rank is a failure on all.
class Mailboxes {
 public:
  // Closing must work when memory has run out.
  explicit Mailboxes(int size) : size_(size) { failure_.reserve(256); }

  // Returns whether this was the last rank to come.
  bool enter(const Membership& member);
  void wait_for_all(const Deadline& deadline);
  void leave(int rank);

  // The message is copied, so sending never waits.
  void send(int from, const CommTask::Message& message);
  void receive(int to, const CommTask::Message& message, const Deadline& deadline);

  void check_open();
  void close(std::string_view cause);

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Payload = std::vector<std::byte>;

  template <class Condition>
  void wait(Lock& lock, const Deadline& deadline, std::string_view awaited, Condition is_met);
  [[noreturn]] void close_and_fail(Lock& lock, std::string_view cause);

  int size_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<int> entered_;
  std::set<int> left_;
  std::map<std::pair<int, int>, std::deque<Payload>> queues_;  // by sender and receiver
  std::string failure_;
};

}  // namespace weft::impl::cpu
