// How a kernel reports an index out of range without anyone waiting for it: it stores the address
// of a message in a word of host memory, which the next wait on its stream looks at. A word is
// reused once no kernel that knows it can still run.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "kernels/cuda/context.hpp"

namespace weft::impl::cuda {

class RangeFlags;

// The word of one stream or one graph. It takes no memory until its address is asked for.
class RangeFlag {
 public:
  explicit RangeFlag(RangeFlags& flags) : flags_(flags) {}
  RangeFlag(const RangeFlag&) = delete;
  RangeFlag& operator=(const RangeFlag&) = delete;
  ~RangeFlag();

  const char** address();
  [[nodiscard]] bool is_in_use() const { return word_ != nullptr; }
  [[nodiscard]] bool is_raised() const {
    return is_in_use() && std::atomic_ref(*word_.load()).load() != nullptr;
  }

  // Promises that no more kernels will be queued with it.
  void close() { is_closed_ = true; }
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  // Throws OUT_OF_RANGE, once, if a kernel has set the word.
  void report() const;

 private:
  RangeFlags& flags_;
  std::once_flag taken_;
  std::atomic<const char**> word_{nullptr};
  std::atomic<bool> is_closed_{false};
};

// What waits on one stream report: its own flag, and those of the graphs that were launched on it.
class StreamFlags {
 public:
  // Marks the end of the stream's work so far.
  using MarkEnd = std::function<std::unique_ptr<Marker>()>;

  explicit StreamFlags(std::shared_ptr<RangeFlag> own) : own_(std::move(own)) {}

  // Before each launch of a graph. It also lets go of graphs that are gone and have run.
  void watch(const std::shared_ptr<RangeFlag>& of_graph, const MarkEnd& mark_end);
  [[nodiscard]] bool is_in_use();
  void report();

 private:
  std::shared_ptr<RangeFlag> own_;
  std::mutex mutex_;
  // Once a flag is closed, with a point after its last launch.
  std::map<std::shared_ptr<RangeFlag>, std::unique_ptr<Marker>> graphs_;
};

// One GPU's words.
class RangeFlags {
 public:
  // Gives more words that the GPU can write, which are never freed.
  using AddPage = std::function<std::span<const char*>()>;

  explicit RangeFlags(AddPage add_page) : add_page_(std::move(add_page)) {}
  explicit RangeFlags(const Context& context);

  std::shared_ptr<RangeFlag> make() { return std::make_shared<RangeFlag>(*this); }
  // Keeps the flags of a stream that is gone until `end`, since its work may outlive it.
  void keep_until(std::shared_ptr<StreamFlags> flags, std::unique_ptr<Marker> end);
  // As RangeFlag::report, for any word, and for those given back before they were reported.
  void report();

 private:
  friend class RangeFlag;

  struct Kept {
    std::shared_ptr<StreamFlags> flags;
    std::unique_ptr<Marker> end;
  };

  const char** take_word();
  void give_back(const char** word) noexcept;
  void drop_finished();

  AddPage add_page_;
  int generation_ = fork_generation();
  std::mutex mutex_;
  std::vector<std::span<const char*>> pages_;
  std::vector<const char**> free_words_;
  std::set<const char*> unreported_;
  std::list<Kept> kept_;  // last, since its flags give their words back to the members above
};

}  // namespace weft::impl::cuda
