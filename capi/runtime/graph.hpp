// Captured work. It is taken down beside the stream's own queue, which stays free to order,
// allocate and release memory.
#pragma once

#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "capi/runtime/snapshot.hpp"
#include "capi/runtime/storage.hpp"
#include "kernels/common/communicator.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl {

class Call;

// All that recorded work needs to stay alive.
struct GraphResources {
  struct Use {
    RefPtr<Storage> storage;
    Access access;
    Block written{};
  };

  std::vector<Use> uses;
  std::vector<std::shared_ptr<const void>> objects;
  bool communicates = false;
};

// Work that is replayed in one turn at the graph's arrays. The CPU can hold no turn while it waits
// for other ranks, so there each task of a communicator ends a leg. Other graphs have just one.
struct Leg {
  std::unique_ptr<Recording> recording;
  std::optional<CommTask> exchange{};  // none after the last leg
};

class Graph : public Counted {
 public:
  static constexpr HandleTag k_tag = HandleTag::graph;

  Graph(Stream& stream, GraphResources resources, std::vector<Leg> legs);

  [[nodiscard]] Stream& stream() const { return *stream_; }
  void launch(Stream& stream) const;

 private:
  [[nodiscard]] std::unique_lock<std::mutex> exclude_other_launches() const;
  // Takes its turn in the current call, which is `launch` or lies within that. Returns the error of
  // a bad index, which stops no other recorded call.
  std::exception_ptr replay(const Leg& leg, Stream& stream, Call& launch) const;
  void abandon_communicators_before(const Leg& failed) const;
  [[nodiscard]] bool may_run_out_of_memory() const;
  [[nodiscard]] Snapshot snapshot() const;

  RefPtr<Stream> stream_;
  GraphResources resources_;
  std::vector<Leg> legs_;
  mutable std::mutex launch_mutex_;
  int generation_ = fork_generation();
  mutable std::atomic<bool> has_run_{false};
};

// A capture in progress. Its stream's lock guards it.
class Capture {
 public:
  explicit Capture(Stream& stream);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  // The number of the latest capture that this thread began and that has not ended, or 0.
  static uint64_t begun_by_this_thread();
  [[nodiscard]] uint64_t number() const { return number_; }

  Executor& executor() { return recorder_->executor(); }
  std::unique_ptr<Batch> make_batch() { return recorder_->make_batch(); }
  RangeReport open_check() { return {.slot = recorder_->report_slot(), .ticket = ++checks_}; }
  void use(Storage& storage, Access access, Block written);
  void note_communication() { resources_.communicates = true; }
  void end_leg(CommTask exchange);
  void keep(std::shared_ptr<const void> object) { resources_.objects.push_back(std::move(object)); }

  // Lets other streams use the memory again.
  void unclaim_storage() const;
  RefPtr<Graph> finish();

 private:
  Stream& stream_;
  GraphResources resources_;
  std::unordered_map<const Storage*, size_t> use_of_;
  std::vector<Leg> legs_;
  std::unique_ptr<Recorder> recorder_;  // of the leg after those
  uint64_t checks_ = 0;
  uint64_t number_ = 0;
};

}  // namespace weft::impl
