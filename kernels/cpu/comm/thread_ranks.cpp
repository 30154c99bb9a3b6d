#include "kernels/cpu/comm/thread_ranks.hpp"

#include <atomic>
#include <cstring>
#include <random>

#include "kernels/cpu/comm/mailboxes.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl::cpu {
namespace {

// What a MeetingPoint holds.
struct Address {
  uint64_t process;
  uint64_t number;
};

// A process id would not do: ranks in separate containers may have the same one.
uint64_t this_process() {
  static const uint64_t token = [] {
    std::random_device entropy;
    return std::uniform_int_distribution<uint64_t>()(entropy);
  }();
  return token + fork_generation();
}

// The mailboxes of the ranks that have come to this address so far, with one more entered.
std::shared_ptr<Mailboxes> meet_ranks(const Membership& member) {
  struct Rendezvous {
    ForkSafeMutex mutex;
    std::map<uint64_t, std::weak_ptr<Mailboxes>> incomplete;
  };
  static auto* const rendezvous = new Rendezvous;

  Address address{};
  std::memcpy(&address, member.meeting_point.bytes.data(), sizeof(address));
  if (address.process != this_process()) {
    fail(ErrorCode::unsupported, "id was made by another process, and ranks on the CPU device are ",
         "threads of one; between processes, pass the data of CPU arrays to MPI");
  }
  const std::scoped_lock lock(rendezvous->mutex);
  std::erase_if(rendezvous->incomplete, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Mailboxes> mailboxes = rendezvous->incomplete[address.number].lock();
  if (!mailboxes) {
    mailboxes = std::make_shared<Mailboxes>(member.size);
    rendezvous->incomplete[address.number] = mailboxes;
  }
  if (mailboxes->enter(member)) {
    rendezvous->incomplete.erase(address.number);
  }
  return mailboxes;
}

class ThreadRank final : public Communicator {
 public:
  explicit ThreadRank(const Membership& member) : member_(member), mailboxes_(meet_ranks(member)) {
    mailboxes_->wait_for_all(Deadline(member.timeout_seconds));
  }

  ~ThreadRank() override {
    if (generation_ == fork_generation()) {
      ignoring_errors([&] { mailboxes_->leave(member_.rank); });
    } else {
      // Destroying them would wait for the parent's threads to leave their condition variable.
      static_cast<void>(new (std::nothrow) std::shared_ptr(mailboxes_));
    }
  }

  void check_usable() override {
    if (generation_ != fork_generation()) {
      fail_communication("this process was forked after it was created");
    }
    mailboxes_->check_open();
  }

  void abandon(std::string_view cause) override { mailboxes_->close(cause); }
  [[nodiscard]] bool can_reduce(Fold /*fold*/, DType /*dtype*/) const override { return false; }
  void synchronize(Queue& /*queue*/) override { check_usable(); }

  void run(const CommTask::Pattern& pattern, void* /*stream*/) override {
    check_usable();
    const CommTask::Exchange exchange =
        std::visit([&](const auto& known) { return as_exchange(known); }, pattern);
    const Deadline deadline(member_.timeout_seconds);
    try {
      for (const CommTask::Message& message : exchange.sends) {
        mailboxes_->send(member_.rank, message);
      }
      for (const CommTask::Message& message : exchange.receives) {
        mailboxes_->receive(member_.rank, message, deadline);
      }
    } catch (const std::bad_alloc&) {
      abandon("out of memory");
      throw;
    }
  }

 private:
  static CommTask::Exchange as_exchange(const CommTask::Exchange& exchange) { return exchange; }

  [[nodiscard]] CommTask::Exchange as_exchange(const CommTask::AllGather& gather) const {
    CommTask::Exchange exchange;
    const uint64_t nbytes = gather.source.nbytes;
    for (int peer = 0; peer < member_.size; ++peer) {
      exchange.sends.push_back({peer, gather.source});
      exchange.receives.push_back({peer, {gather.target + (peer * nbytes), nbytes}});
    }
    return exchange;
  }

  [[nodiscard]] CommTask::Exchange as_exchange(const CommTask::Broadcast& broadcast) const {
    CommTask::Exchange exchange;
    for (int peer = 0; member_.rank == broadcast.root && peer < member_.size; ++peer) {
      exchange.sends.push_back({peer, broadcast.source});
    }
    exchange.receives.push_back({broadcast.root, {broadcast.target, broadcast.source.nbytes}});
    return exchange;
  }

  static CommTask::Exchange as_exchange(const CommTask::AllReduce& /*reduction*/) {
    fail(ErrorCode::internal, "the CPU device's communicator does not reduce");
  }

  Membership member_;
  std::shared_ptr<Mailboxes> mailboxes_;
  int generation_ = fork_generation();
};

}  // namespace

MeetingPoint make_meeting_point() {
  static std::atomic<uint64_t> count{0};
  const Address address{this_process(), ++count};
  MeetingPoint point;
  std::memcpy(point.bytes.data(), &address, sizeof(address));
  return point;
}

std::shared_ptr<Communicator> join(const Membership& membership) {
  return std::make_shared<ThreadRank>(membership);
}

}  // namespace weft::impl::cpu
