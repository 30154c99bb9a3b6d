#include "capi/runtime/graph.hpp"

#include <map>
#include <thread>

#include "capi/runtime/submission.hpp"

namespace weft::impl {
namespace {

struct OpenCaptures {
  ForkSafeMutex mutex;
  uint64_t begun = 0;
  std::map<uint64_t, std::thread::id> begun_by;
};

std::atomic<bool> is_any_capture_open{false};

OpenCaptures& open_captures() {
  static auto* const instance = new OpenCaptures;
  return *instance;
}

}  // namespace

Graph::Graph(Stream& stream, GraphResources resources, std::unique_ptr<Recording> recording)
    : Counted(k_tag),
      stream_(stream),
      resources_(std::move(resources)),
      recording_(std::move(recording)) {}

void Graph::launch(Stream& stream) const {
  if (&stream.device() != &stream_->device()) {
    refuse("stream is on ", stream.device(), "; the graph was captured on ", stream_->device());
  }
  Call& call = Call::current();
  for (const auto& [storage, access] : resources_.uses) {
    call.claim(*storage, access);
  }
  Submission submission(stream, "a graph's launch");
  for (const auto& [storage, access] : resources_.uses) {
    submission.reads_and_touches(*storage, access);
  }
  const RangeReport report =
      recording_->leaves_finding() ? call.check_on(stream, nullptr) : RangeReport();
  submission.pass_doubts_on();
  if (!resources_.objects.empty()) {
    submission.awaits_other_ranks();  // on the CPU, such objects are communicators
  }
  const Snapshot before = snapshot_if_limited();
  try {
    recording_->replay(stream.queue(), report.slot.finding);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::out_of_memory) {
      before.restore();
    }
    throw;
  }
}

// The CPU takes scratch memory as it replays, so the pool's limit may stop it half way.
Snapshot Graph::snapshot_if_limited() const {
  Snapshot snapshot;
  if (recording_->allocates() && stream_->device().backend().account().is_limited()) {
    for (const auto& [storage, access] : resources_.uses) {
      if (access == Access::write) {
        snapshot.add(storage->block());
      }
    }
  }
  return snapshot;
}

Capture::Capture(Stream& stream) : stream_(stream), recorder_(stream.queue().make_recorder()) {
  OpenCaptures& all = open_captures();
  const std::scoped_lock lock(all.mutex);
  number_ = ++all.begun;
  all.begun_by.emplace(number_, std::this_thread::get_id());
  is_any_capture_open = true;
}

Capture::~Capture() {
  OpenCaptures& all = open_captures();
  const std::scoped_lock lock(all.mutex);
  all.begun_by.erase(number_);
  is_any_capture_open = !all.begun_by.empty();
}

uint64_t Capture::begun_by_this_thread() {
  if (!is_any_capture_open.load(std::memory_order_relaxed)) {
    return 0;
  }
  OpenCaptures& all = open_captures();
  const std::scoped_lock lock(all.mutex);
  uint64_t latest = 0;
  for (const auto& [number, thread] : all.begun_by) {
    latest = thread == std::this_thread::get_id() ? number : latest;
  }
  return latest;
}

void Capture::use(Storage& storage, Access access) {
  if (const auto known = use_of_.find(&storage); known != use_of_.end()) {
    Access& strongest = resources_.uses[known->second].access;
    strongest = std::max(strongest, access);
    return;
  }
  storage.claim_for_capture(stream_);
  try {
    resources_.uses.push_back({RefPtr(storage), access});
    use_of_.emplace(&storage, resources_.uses.size() - 1);
  } catch (...) {
    storage.unclaim();
    throw;
  }
}

void Capture::unclaim_storage() const {
  for (const auto& use : resources_.uses) {
    use.storage->unclaim();
  }
}

RefPtr<Graph> Capture::finish() {
  std::unique_ptr<Recording> recording = recorder_->finish();
  std::vector<Block>& scratch = recorder_->scratch();
  while (!scratch.empty()) {
    RefPtr<Storage> storage = Storage::adopt(stream_, scratch.back());
    scratch.pop_back();
    resources_.uses.push_back({std::move(storage), Access::write});
  }
  return RefPtr<Graph>::make(stream_, std::move(resources_), std::move(recording));
}

}  // namespace weft::impl
