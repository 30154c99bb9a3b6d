#include "kernels/cuda/comm/gpu_ranks.hpp"

#include <set>
#include <thread>

#include "kernels/cuda/comm/closing.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl::cuda {
namespace {

// Between ranks of one process NCCL may read and write the arrays themselves.
void share_memory_with_other_ranks(Gpu& gpu) {
  static std::mutex mutex;
  static auto* const members = new std::set<Gpu*>;
  const std::scoped_lock lock(mutex);
  members->insert(&gpu);
  for (Gpu* other : *members) {
    gpu.pool.share_with(other->pool);
  }
}

// Spins through short waits, and sleeps through long ones.
void pause(int64_t round) {
  if (round < 2000) {
    std::this_thread::yield();
  } else {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

class GpuRank final : public Communicator {
 public:
  GpuRank(const Context& context, double timeout_seconds)
      : context_(context), timeout_seconds_(timeout_seconds) {}
  ~GpuRank() override { close_in_background(context_, handle_, QueuedWork::finish); }

  void join(const Membership& member) {
    const WaitTimer timer;
    const Context::Scope scope(context_);
    // Only calls that do not block can be given up, but each of them costs NCCL a thread.
    Nccl::Config config{.blocking = timeout_seconds_ > 0 ? 0 : 1};
    finish(nccl_.init_rank(&handle_, member.size, member.meeting_point, member.rank, &config),
           "the other ranks to join");
  }

  void check_usable() override {
    context_.check_usable();
    const std::scoped_lock lock(mutex_);
    check(state());
  }

  void abandon(std::string_view cause) override {
    const std::scoped_lock lock(mutex_);
    stop(cause);
  }

  [[nodiscard]] bool can_reduce(Fold fold, DType dtype) const override {
    return nccl_type(dtype) && nccl_op(fold, dtype);
  }

  void run(const CommTask::Pattern& pattern, void* stream) override {
    const Context::Scope scope(context_);
    const std::scoped_lock lock(mutex_);
    check(state());
    const auto start_known = [&](const auto& known) {
      return start(known, static_cast<CUstream>(stream));
    };
    finish(std::visit(start_known, pattern), "a connection to another rank");
  }

  void synchronize(Queue& queue) override {
    const WaitTimer timer;
    const std::unique_ptr<Marker> end = queue.mark(Timing::untimed);
    const Deadline deadline(timeout_seconds_);
    for (int64_t round = 0; !end->reached(); ++round) {
      if (deadline.has_passed()) {
        abandon(deadline.complaint("the stream"));
      }
      check_usable();
      pause(round);
    }
    check_usable();
  }

 private:
  // These need the lock.

  Nccl::Result start(const CommTask::Exchange& exchange, CUstream stream) const {
    Nccl::Result first_error = Nccl::k_success;
    const auto note = [&](Nccl::Result result) {
      if (first_error == Nccl::k_success && result != Nccl::k_in_progress) {
        first_error = result;
      }
    };
    note(nccl_.group_start());
    for (const auto& [peer, block] : exchange.sends) {
      note(nccl_.send(block.data, block.nbytes, Nccl::k_bytes, peer, handle_, stream));
    }
    for (const auto& [peer, block] : exchange.receives) {
      note(nccl_.receive(block.data, block.nbytes, Nccl::k_bytes, peer, handle_, stream));
    }
    // A group that is left open would swallow this thread's later calls, another library's too.
    const Nccl::Result result = nccl_.group_end();
    return first_error != Nccl::k_success ? first_error : result;
  }

  Nccl::Result start(const CommTask::AllGather& task, CUstream stream) const {
    return nccl_.all_gather(task.source.data, task.target, task.source.nbytes, Nccl::k_bytes,
                            handle_, stream);
  }

  Nccl::Result start(const CommTask::Broadcast& task, CUstream stream) const {
    return nccl_.broadcast(task.source.data, task.target, task.source.nbytes, Nccl::k_bytes,
                           task.root, handle_, stream);
  }

  Nccl::Result start(const CommTask::AllReduce& task, CUstream stream) const {
    return nccl_.all_reduce(task.source.data, task.target,
                            task.source.nbytes / item_size(task.dtype), *nccl_type(task.dtype),
                            *nccl_op(task.fold, task.dtype), handle_, stream);
  }

  // Waits until NCCL is done with a call on the host, so that its work is in the stream's order.
  void finish(Nccl::Result result, std::string_view awaited) {
    const Deadline deadline(timeout_seconds_);
    check(result);
    for (int64_t round = 0; (result = state()) == Nccl::k_in_progress; ++round) {
      if (deadline.has_passed()) {
        stop(deadline.complaint(awaited));
      }
      pause(round);
    }
    check(result);
  }

  [[nodiscard]] Nccl::Result state() const {
    if (handle_ == nullptr) {
      fail_communication(failure_);
    }
    Nccl::Result found = Nccl::k_success;
    const Nccl::Result result = nccl_.get_state(handle_, &found);
    return result != Nccl::k_success ? result : found;
  }

  void check(Nccl::Result result) {
    if (result != Nccl::k_success && result != Nccl::k_in_progress) {
      stop(nccl_.explain(result));
      fail_communication(failure_);
    }
  }

  void stop(std::string_view cause) {
    close_in_background(context_, std::exchange(handle_, nullptr), QueuedWork::stop);
    if (failure_.empty()) {
      failure_ = cause;
    }
  }

  const Nccl& nccl_ = nccl();
  const Context& context_;
  double timeout_seconds_;
  std::mutex mutex_;               // NCCL's communicators are not thread-safe
  Nccl::Handle handle_ = nullptr;  // null after a failure
  std::string failure_;
};

}  // namespace

MeetingPoint make_meeting_point(const Context& context) {
  const Context::Scope scope(context);
  MeetingPoint point;
  nccl().check(nccl().get_unique_id(&point));
  return point;
}

std::shared_ptr<Communicator> join(Gpu& gpu, const Membership& membership) {
  gpu.context.check_usable();
  auto communicator = std::make_shared<GpuRank>(gpu.context, membership.timeout_seconds);
  share_memory_with_other_ranks(gpu);
  communicator->join(membership);
  return communicator;
}

}  // namespace weft::impl::cuda
