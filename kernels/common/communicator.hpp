// How a backend moves data among ranks. What the data means is decided in capi/ops/comm/comm.cpp.
#pragma once

#include <chrono>
#include <variant>
#include <vector>

#include "kernels/common/backend.hpp"
#include "kernels/common/tasks/reduce.hpp"
#include "kernels/support/error.hpp"

namespace weft::impl {

// What a backend needs for its ranks to find each other.
struct MeetingPoint {
  std::array<std::byte, 128> bytes{};
};

struct Membership {
  MeetingPoint meeting_point;
  int size = 1;
  int rank = 0;
  double timeout_seconds = 0;  // 0 for no limit
};

// No block of a task is empty. A source overlaps a target only by being the same block.
struct CommTask {
  struct Message {
    int peer;
    Block block;
  };
  // All the messages travel at once, so ranks that send to each other cannot deadlock.
  struct Exchange {
    std::vector<Message> sends;
    std::vector<Message> receives;
  };
  struct AllGather {
    Block source;
    std::byte* target;  // room for a source from each rank
  };
  struct Broadcast {
    Block source;  // read only on the root
    std::byte* target;
    int root;
  };
  struct AllReduce {
    Block source;
    std::byte* target;
    DType dtype;
    Fold fold;
  };
  using Pattern = std::variant<Exchange, AllGather, Broadcast, AllReduce>;

  Communicator* communicator;
  Pattern pattern;
};

// One rank's end. Destroying it waits for no other rank, and lets queued work finish.
class Communicator : public Interface {
 public:
  // Throws if the communicator has failed, or belongs to the parent of this process.
  virtual void check_usable() = 0;
  // Stops its work and fails its later calls, for when the ranks can no longer be in step.
  virtual void abandon(std::string_view cause) = 0;

  // Whether an AllReduce may be given, and has the result that Weft's own fold would.
  [[nodiscard]] virtual bool can_reduce(Fold fold, DType dtype) const = 0;
  // For executors. `stream` is the backend's native one.
  virtual void run(const CommTask::Pattern& pattern, void* stream) = 0;
  // Waits for the queue, unless the communicator fails first.
  virtual void synchronize(Queue& queue) = 0;
};

[[noreturn]] inline void fail_communication(std::string_view cause) {
  fail(ErrorCode::io, "the communicator has failed: ", cause);
}

// The end of one wait for other ranks.
class Deadline {
 public:
  explicit Deadline(double seconds) : seconds_(seconds) {}

  [[nodiscard]] bool has_passed() const {
    return seconds_ > 0 && std::chrono::duration<double>(Clock::now() - start_).count() > seconds_;
  }
  [[nodiscard]] std::string complaint(std::string_view awaited) const {
    return text_of("the timeout of ", seconds_, " s passed while waiting for ", awaited);
  }

 private:
  using Clock = std::chrono::steady_clock;

  double seconds_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace weft::impl
