#pragma once

#include <span>
#include <variant>
#include <vector>

#include "kernels/common/user_code.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

// The work of a Batch: launches whose scratch memory is allocated, and whose kernels are loaded or
// awaited.
class HeldLaunches {
 public:
  // `direct` is what starts them.
  HeldLaunches(const Launcher& direct, Holding holding) : direct_(direct), holding_(holding) {}
  HeldLaunches(const HeldLaunches&) = delete;
  HeldLaunches& operator=(const HeldLaunches&) = delete;
  ~HeldLaunches();

  [[nodiscard]] bool may_await_compiles() const { return holding_ == Holding::for_compiles; }
  // If not, work is to be started as it comes.
  [[nodiscard]] bool is_holding() const { return holding_ == Holding::all || !awaited_.empty(); }

  // The pool gets no block back while a held launch may use it, but later launches may share it.
  Block take_scratch(uint64_t nbytes);
  void put_scratch(Block block) noexcept;

  // Kernels added from now on must be compiled as guarded. Fills are not: they only clear scratch.
  void guard_rest(const RangeReport& report) { guard_ = {report.slot.flag, report.ticket}; }
  [[nodiscard]] bool is_guarded() const { return guard_.flag != nullptr; }

  // Until the launches have started.
  void keep(KernelCache::Pin kernel) { kernels_.push_back(std::move(kernel)); }
  // For a kernel that is being compiled. It is loaded by start(), before any launch.
  void await(const KernelId& id, CompileRequest request);
  // `words` are a generated kernel's parameters. The task of one that is awaited has no function.
  void add_kernel(const LaunchTask& task, const Digest& key, std::span<const uint64_t> words,
                  bool start_early);
  void add_fill(void* target, uint8_t value, uint64_t nbytes);
  void start();

 private:
  struct Guard {
    const uint64_t* flag;
    uint64_t ticket;
  };

  struct Kernel {
    LaunchTask task;
    Digest key;
    int first_word;
    Guard guard;
    bool start_early;
  };

  struct Fill {
    void* target;
    uint8_t value;
    uint64_t nbytes;
  };

  struct ScratchBlock {
    Block block;
    bool is_taken;
  };

  struct Awaited {
    KernelId id;
    CompileRequest request;
  };

  void load_awaited();

  const Launcher& direct_;
  Holding holding_;
  std::vector<Awaited> awaited_;
  Guard guard_{};
  SmallVector<std::variant<Kernel, Fill>, 4> launches_;
  SmallVector<KernelCache::Pin, 4> kernels_;
  SmallVector<uint64_t, 256> words_;
  SmallVector<ScratchBlock, 4> scratch_;
};

}  // namespace weft::impl::cuda
