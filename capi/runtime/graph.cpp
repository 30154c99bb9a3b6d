#include "capi/runtime/graph.hpp"

#include "capi/runtime/submission.hpp"

namespace weft::impl {

Graph::Graph(Stream& stream, GraphResources resources, std::unique_ptr<Recording> recording)
    : Counted(k_tag),
      stream_(stream),
      resources_(std::move(resources)),
      recording_(std::move(recording)) {}

void Graph::launch(Stream& stream) const {
  if (&stream.device() != &stream_->device()) {
    refuse("stream is on ", stream.device(), "; the graph was captured on ", stream_->device());
  }
  Submission submission(stream, "a graph's launch");
  for (const auto& [storage, access] : resources_.uses) {
    submission.touches(*storage, access);
  }
  recording_->replay(stream.queue());
}

Capture::Capture(Stream& stream) : stream_(stream), recorder_(stream.queue().make_recorder()) {}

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
