#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>

#include "capi/runtime/checks.hpp"

namespace weft::impl {

class Capture;
class Graph;

// Numbered as in the ABI.
enum class FusionFlag : uint8_t { off = 1, at_once = 2, collected_handles = 4, shared_threads = 8 };

class Stream : public Counted {
 public:
  static constexpr HandleTag k_tag = HandleTag::stream;

  Stream(Device& device, std::unique_ptr<Queue> queue, std::function<void()> on_release = {});
  ~Stream();

  [[nodiscard]] Device& device() const { return device_; }
  // For memory and ordering. Work goes through a Submission.
  [[nodiscard]] Queue& queue() const { return *queue_; }
  [[nodiscard]] Timeline& timeline() const { return *timeline_; }

  [[nodiscard]] bool is_capturing() const { return capturing_.load(std::memory_order_acquire); }
  // `what` completes "the stream is capturing, and ... cannot be captured".
  void refuse_if_capturing(std::string_view what) const;

  [[nodiscard]] uint64_t fusion_flags() const {
    return fusion_flags_.load(std::memory_order_relaxed);
  }
  void set_fusion_flags(uint64_t flags) { fusion_flags_ = flags; }
  [[nodiscard]] bool has_flag(FusionFlag flag) const {
    return (fusion_flags() & static_cast<uint64_t>(flag)) != 0;
  }

  // Scopes are the calling thread's, since other threads have promised nothing about their memory.
  [[nodiscard]] bool is_in_fusion_scope() const;
  void begin_fusion_scope();
  // Returns whether it was the outermost.
  bool end_fusion_scope();

  // Calls `wait`, which waits for all the stream's work, and reports a check in it that failed.
  template <class Wait>
  void synchronize_by(const Wait& wait) const {
    refuse_if_capturing("a wait");
    const Checks::Moment before = Checks::now();
    wait();
    Checks::close_and_report(device_, timeline_.get(), before);
  }

  void begin_capture();
  RefPtr<Graph> end_capture();
  void abort_capture();

 private:
  friend class Call;
  std::unique_ptr<Capture> take_capture();

  Device& device_;
  std::unique_ptr<Queue> queue_;
  RefPtr<Timeline> timeline_;
  std::function<void()> on_release_;

  std::atomic<uint64_t> fusion_flags_;
  SmallVector<uint64_t, 4> fusion_scopes_;  // the thread of each

  std::atomic<bool> capturing_{false};
  std::mutex capture_mutex_;
  std::unique_ptr<Capture> capture_;
};

class Event : public Counted {
 public:
  static constexpr HandleTag k_tag = HandleTag::event;

  explicit Event(const Stream& stream);

  [[nodiscard]] const Marker& marker() const { return *marker_; }
  // Also reports a check that failed before the event, on its stream.
  void synchronize() const;
  // Waits for both.
  [[nodiscard]] double seconds_since(const Event& start) const;

 private:
  RefPtr<Timeline> timeline_;
  Checks::Moment moment_ = Checks::now();
  std::unique_ptr<Marker> marker_;
};

}  // namespace weft::impl
