#include "capi/runtime/graph.hpp"

#include <sys/resource.h>

#include <fstream>
#include <map>

#include "capi/runtime/blocks.hpp"
#include "capi/runtime/submission.hpp"

namespace weft::impl {
namespace {

struct OpenCaptures {
  ForkSafeMutex mutex;
  uint64_t begun = 0;
  std::map<uint64_t, uint64_t> begun_by;  // the serial of each capture's thread
};

std::atomic<bool> is_any_capture_open{false};

OpenCaptures& open_captures() {
  static auto* const instance = new OpenCaptures;
  return *instance;
}

// Linux otherwise gives memory that it does not have.
bool is_address_space_limited() {
  static const bool is_strict = std::ifstream("/proc/sys/vm/overcommit_memory").get() == '2';
  return is_strict || std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto resource) {
           rlimit limit{};
           return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
         });
}

}  // namespace

Graph::Graph(Stream& stream, GraphResources resources, std::vector<Leg> legs)
    : Counted(k_tag), stream_(stream), resources_(std::move(resources)), legs_(std::move(legs)) {}

void Graph::launch(Stream& stream) const {
  if (&stream.device() != &stream_->device()) {
    refuse("stream is on ", stream.device(), "; the graph was captured on ", stream_->device());
  }
  Call& launch = Call::current();
  const std::unique_lock alone = exclude_other_launches();
  std::exception_ptr first_bad_index;
  for (const Leg& leg : legs_) {
    try {
      std::exception_ptr bad_index;
      if (leg.exchange) {
        {
          Call own_turn;
          bad_index = replay(leg, stream, launch);
        }
        leg.exchange->communicator->run(leg.exchange->pattern, nullptr);
      } else {
        bad_index = replay(leg, stream, launch);
      }
      first_bad_index = first_bad_index ? first_bad_index : bad_index;
    } catch (...) {
      abandon_communicators_before(leg);
      throw;
    }
  }
  if (first_bad_index) {
    std::rethrow_exception(first_bad_index);
  }
  has_run_ = true;
}

// Between legs, no turn guards the graph's temporaries. In a forked child the lock's holder may be
// gone, and the first exchange fails anyway.
std::unique_lock<std::mutex> Graph::exclude_other_launches() const {
  const bool needs_lock = legs_.size() > 1 && generation_ == fork_generation();
  return needs_lock ? std::unique_lock(launch_mutex_) : std::unique_lock<std::mutex>();
}

std::exception_ptr Graph::replay(const Leg& leg, Stream& stream, Call& launch) const {
  constexpr std::string_view k_launch = "a graph's launch";
  const Recording& recording = *leg.recording;
  Call& call = Call::current();
  for (const auto& [storage, access, written] : resources_.uses) {
    call.claim(*storage, access);
  }
  stream.refuse_if_capturing(k_launch);
  if (resources_.communicates) {
    for (const GraphResources::Use& use : resources_.uses) {
      await_checks(*use.storage, use.storage->block(), stream);
    }
  }
  Submission submission(stream, k_launch);
  for (const auto& [storage, access, written] : resources_.uses) {
    submission.reads_and_touches(*storage, access);
  }
  const RangeReport report =
      recording.leaves_finding() ? call.check_on(stream, nullptr) : RangeReport();
  submission.pass_doubts_on();
  // What was sent cannot be taken back.
  const bool can_undo = &leg == legs_.data() && recording.allocates() && may_run_out_of_memory();
  const Snapshot before = can_undo ? snapshot() : Snapshot();
  if (resources_.communicates || (recording.allocates() && !can_undo)) {
    launch.forbid_retry();
  }
  try {
    recording.replay(stream.queue(), report.slot.finding);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::out_of_range || error.code() == ErrorCode::singular) {
      return std::current_exception();
    }
    if (error.code() == ErrorCode::out_of_memory) {
      before.restore();
    }
    throw;
  } catch (const std::bad_alloc&) {
    before.restore();
    throw;
  }
  return nullptr;
}

// Their ranks are no longer in step.
void Graph::abandon_communicators_before(const Leg& failed) const {
  for (const Leg& leg : std::span(legs_.data(), &failed)) {
    if (const std::optional<CommTask>& sent = leg.exchange) {
      ignoring_errors([&] { sent->communicator->abandon("a graph failed after it had sent"); });
    }
  }
}

// The CPU takes scratch memory as it replays. Under no limit, what it was given once it gets again.
bool Graph::may_run_out_of_memory() const {
  return !has_run_ || stream_->device().backend().account().is_limited() ||
         is_address_space_limited();
}

Snapshot Graph::snapshot() const {
  Snapshot snapshot;
  for (const GraphResources::Use& use : resources_.uses) {
    snapshot.add(use.written);
  }
  return snapshot;
}

Capture::Capture(Stream& stream) : stream_(stream), recorder_(stream.queue().make_recorder()) {
  OpenCaptures& all = open_captures();
  const std::scoped_lock lock(all.mutex);
  number_ = ++all.begun;
  all.begun_by.emplace(number_, thread_serial());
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
    latest = thread == thread_serial() ? number : latest;
  }
  return latest;
}

void Capture::use(Storage& storage, Access access, Block written) {
  if (const auto known = use_of_.find(&storage); known != use_of_.end()) {
    GraphResources::Use& use = resources_.uses[known->second];
    use.access = std::max(use.access, access);
    use.written = hull(use.written, written);
    return;
  }
  storage.claim_for_capture(stream_);
  try {
    resources_.uses.push_back({RefPtr(storage), access, written});
    use_of_.emplace(&storage, resources_.uses.size() - 1);
  } catch (...) {
    storage.unclaim();
    throw;
  }
}

void Capture::end_leg(CommTask exchange) {
  std::unique_ptr<Recorder> next = stream_.queue().make_recorder();
  legs_.reserve(legs_.size() + 1);  // so that nothing fails once the recording is taken
  legs_.push_back({recorder_->finish(), std::move(exchange)});
  recorder_ = std::move(next);
}

void Capture::unclaim_storage() const {
  for (const auto& use : resources_.uses) {
    use.storage->unclaim();
  }
}

RefPtr<Graph> Capture::finish() {
  legs_.push_back({recorder_->finish()});
  std::vector<Block>& scratch = recorder_->scratch();
  while (!scratch.empty()) {
    RefPtr<Storage> storage = Storage::adopt(stream_, scratch.back());
    scratch.pop_back();
    resources_.uses.push_back({std::move(storage), Access::write});
  }
  return RefPtr<Graph>::make(stream_, std::move(resources_), std::move(legs_));
}

}  // namespace weft::impl
