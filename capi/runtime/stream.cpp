#include "capi/runtime/stream.hpp"

#include <algorithm>
#include <cstdlib>

#include "capi/runtime/deferred.hpp"
#include "capi/runtime/graph.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl {
namespace {

ForkSafeMutex& scopes_mutex() {
  static auto* const mutex = new ForkSafeMutex;
  return *mutex;
}

uint64_t fusion_flags_from_environment() {
  const char* value = std::getenv("WEFT_FUSION");
  const std::string_view setting = value != nullptr ? value : "";
  if (setting == "0" || setting == "always") {
    return static_cast<uint64_t>(setting == "0" ? FusionFlag::off : FusionFlag::at_once);
  }
  if (!setting.empty() && setting != "1") {
    refuse("the environment variable WEFT_FUSION is ", quoted_text(setting),
           "; it must be 0, 1 or always");
  }
  return 0;
}

}  // namespace

Stream::Stream(Device& device, std::unique_ptr<Queue> queue, std::function<void()> on_release)
    : Counted(k_tag),
      device_(device),
      queue_(std::move(queue)),
      timeline_(RefPtr<Timeline>::make(device, *queue_)),
      on_release_(std::move(on_release)),
      fusion_flags_(fusion_flags_from_environment()) {}

Stream::~Stream() {
  abort_capture();
  timeline_->close();
  queue_.reset();
  if (on_release_) {
    defer(device_, {timeline_->tail()}, on_release_);
  }
}

void Stream::refuse_if_capturing(std::string_view what) const {
  if (is_capturing()) {
    refuse("the stream is capturing, and ", what, " cannot be captured");
  }
}

bool Stream::is_in_fusion_scope() const {
  const std::scoped_lock lock(scopes_mutex());
  return std::ranges::find(fusion_scopes_, thread_serial()) != fusion_scopes_.end();
}

void Stream::begin_fusion_scope() {
  const std::scoped_lock lock(scopes_mutex());
  fusion_scopes_.push_back(thread_serial());
}

bool Stream::end_fusion_scope() {
  const std::scoped_lock lock(scopes_mutex());
  const auto* const scope = std::ranges::find(fusion_scopes_, thread_serial());
  if (scope == fusion_scopes_.end()) {
    refuse("this thread has no fusion scope open on stream; call WeftStream_BeginFusion first");
  }
  fusion_scopes_.erase(static_cast<int>(scope - fusion_scopes_.begin()));
  return std::ranges::find(fusion_scopes_, thread_serial()) == fusion_scopes_.end();
}

void Stream::begin_capture() {
  if (this == &device_.default_stream()) {
    refuse("stream is a default stream, which cannot capture; create one, and bring arrays to it ",
           "with WeftArray_OnStream");
  }
  const std::scoped_lock lock(capture_mutex_);
  if (capture_) {
    refuse("stream is already capturing");
  }
  capture_ = std::make_unique<Capture>(*this);
  capturing_ = true;
}

std::unique_ptr<Capture> Stream::take_capture() {
  const std::scoped_lock lock(capture_mutex_);
  if (capture_) {
    capture_->unclaim_storage();
  }
  capturing_ = false;
  return std::move(capture_);
}

RefPtr<Graph> Stream::end_capture() {
  const std::unique_ptr<Capture> capture = take_capture();
  if (!capture) {
    refuse("stream is not capturing; call WeftStream_BeginCapture first");
  }
  return capture->finish();
}

void Stream::abort_capture() {
  take_capture();
}

Event::Event(const Stream& stream) : Counted(k_tag), timeline_(stream.timeline()) {
  stream.refuse_if_capturing("an event");
  marker_ = stream.queue().mark(Timing::timed);
}

void Event::synchronize() const {
  marker_->wait();
  Checks::close_and_report(timeline_->device(), timeline_.get(), moment_);
}

double Event::seconds_since(const Event& start) const {
  const Device& device = timeline_->device();
  if (&start.timeline_->device() != &device) {
    refuse("start is on ", start.timeline_->device(), " and end is on ", device,
           "; they must be on one device");
  }
  start.synchronize();
  synchronize();
  return marker_->seconds_since(*start.marker_);
}

}  // namespace weft::impl
