#pragma once

#include <span>
#include <variant>

#include "kernels/common/user_code.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

// The work of a Batch: launches whose kernels are loaded and whose scratch memory is allocated.
class HeldLaunches {
 public:
  // `direct` is what starts them.
  explicit HeldLaunches(const Launcher& direct) : direct_(direct) {}
  HeldLaunches(const HeldLaunches&) = delete;
  HeldLaunches& operator=(const HeldLaunches&) = delete;
  ~HeldLaunches();

  // The pool gets no block back while a held launch may use it, but later launches may share it.
  Block take_scratch(uint64_t nbytes);
  void put_scratch(Block block) noexcept;

  // Kernels added from now on must be compiled as guarded. Fills are not: they only clear scratch.
  void guard_rest(const RangeReport& report) { guard_ = {report.slot.flag, report.ticket}; }
  [[nodiscard]] bool is_guarded() const { return guard_.flag != nullptr; }

  // Until the launches have started.
  void keep(KernelCache::Pin kernel) { kernels_.push_back(std::move(kernel)); }
  // `words` are a generated kernel's parameters.
  void add_kernel(const LaunchTask& task, std::span<const uint64_t> words, bool start_early);
  void add_fill(void* target, uint8_t value, uint64_t nbytes);
  void start();

 private:
  struct Guard {
    const uint64_t* flag;
    uint64_t ticket;
  };

  struct Kernel {
    LaunchTask task;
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

  const Launcher& direct_;
  Guard guard_{};
  SmallVector<std::variant<Kernel, Fill>, 4> launches_;
  SmallVector<KernelCache::Pin, 4> kernels_;
  SmallVector<uint64_t, 256> words_;
  SmallVector<ScratchBlock, 4> scratch_;
};

}  // namespace weft::impl::cuda
