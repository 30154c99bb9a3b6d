#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>

#include "kernels/cuda/driver/context.hpp"
#include "kernels/cuda/jit/compile_jobs.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"
#include "kernels/cuda/jit/module_loader.hpp"

namespace weft::impl::cuda {

// The generated kernels that are loaded on one GPU. Of those that nothing pins it keeps a bounded
// number, and retires the ones used longest ago.
class KernelCache {
  struct Entry;

 public:
  struct Function {
    CUfunction handle = nullptr;
    bool start_early = false;
  };

  // Keeps a kernel loaded. It may end once the kernel is launched: unloading waits for the streams.
  class Pin {
   public:
    Pin(const Pin& other) : entry_(other.entry_) { ++entry_->pins; }
    Pin(Pin&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
    Pin& operator=(const Pin&) = delete;
    ~Pin() {
      if (entry_ != nullptr) {
        --entry_->pins;
      }
    }

    [[nodiscard]] const Function& function() const { return entry_->function; }

   private:
    friend class KernelCache;
    explicit Pin(Entry* counted) : entry_(counted) {}

    Entry* entry_;
  };

  KernelCache(const Context& context, ModuleLoader& modules, int capacity)
      : context_(context), modules_(modules), capacity_(capacity) {}

  // A miss compiles with no lock held, or waits for the compile that is under way.
  Pin find(const KernelId& id, const MakeRequest& make_request);
  // It loads nothing.
  std::optional<Pin> find_loaded(const KernelId& id);
  // Whether find() would return with no wait for NVRTC. If not, the kernel is being compiled in the
  // background. Errors are left for find() to report.
  bool prepare(const KernelId& id, const MakeRequest& make_request);
  // The same, for every pass that the plan needs.
  bool prepare(const KernelPlan& plan);

  // It refers to the plan.
  [[nodiscard]] MakeRequest request_maker(const KernelPlan& plan, int pass) const;

 private:
  static constexpr int64_t k_vacant = INT64_MIN / 2;

  // Entries are reused but never freed, so a thread may count itself in before it looks at one.
  struct Entry {
    std::atomic<int64_t> pins{k_vacant};  // negative while it holds no kernel
    std::atomic<uint64_t> last_use{0};
    Digest key;
    Function function;
    CUmodule module = nullptr;
  };

  std::atomic<Entry*>& recent(const Digest& key) {
    return recent_[Digest::Hash()(key) % recent_.size()];
  }
  // These two count a pin in the entry that they return, or return null.
  Entry* pin_recent(const Digest& key);
  Entry* pin_loaded(const Digest& key);

  [[nodiscard]] Digest job_key(const Digest& key) const;
  Pin load(const KernelId& id, const MakeRequest& make_request);
  Pin add(const KernelId& id, const CompiledModule& compiled);
  Entry& vacant_entry();
  // Whether there was any.
  bool retire_excess();

  const Context& context_;
  ModuleLoader& modules_;
  int capacity_;

  std::mutex load_mutex_;
  std::deque<Entry> entries_;
  // It ticks only at a load, which is all the order that eviction needs.
  std::atomic<uint64_t> clock_{0};

  std::mutex mutex_;
  std::unordered_map<Digest, Entry*, Digest::Hash> loaded_;
  // Entries by their hash, so that a warm call takes no lock.
  std::array<std::atomic<Entry*>, 256> recent_{};
};

}  // namespace weft::impl::cuda
