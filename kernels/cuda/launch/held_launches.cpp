#include "kernels/cuda/launch/held_launches.hpp"

namespace weft::impl::cuda {

HeldLaunches::~HeldLaunches() {
  for (const ScratchBlock& each : scratch_) {
    direct_.deallocate(each.block);
  }
}

Block HeldLaunches::take_scratch(uint64_t nbytes) {
  ScratchBlock* best = nullptr;
  for (ScratchBlock& each : scratch_) {
    const bool fits = !each.is_taken && each.block.nbytes >= nbytes;
    if (fits && (best == nullptr || each.block.nbytes < best->block.nbytes)) {
      best = &each;
    }
  }
  if (best == nullptr) {
    scratch_.reserve(scratch_.size() + 1);
    scratch_.push_back({direct_.allocate(nbytes), false});
    best = &scratch_.back();
  }
  best->is_taken = true;
  return best->block;
}

void HeldLaunches::put_scratch(Block block) noexcept {
  for (ScratchBlock& each : scratch_) {
    each.is_taken = each.is_taken && each.block.data != block.data;
  }
  if (!is_holding()) {
    const auto unused = std::ranges::partition(scratch_, &ScratchBlock::is_taken);
    for (const ScratchBlock& each : unused) {
      direct_.deallocate(each.block);
    }
    scratch_.truncate(scratch_.size() - static_cast<int>(unused.size()));
  }
}

void HeldLaunches::await(const KernelId& id, CompileRequest request) {
  if (std::ranges::none_of(awaited_, [&](const Awaited& each) { return each.id.key == id.key; })) {
    awaited_.push_back({id, std::move(request)});
  }
}

void HeldLaunches::load_awaited() {
  for (const Awaited& awaited : awaited_) {
    keep(direct_.gpu().kernels.find(awaited.id, [&] { return awaited.request; }));
    const KernelCache::Function& function = kernels_.back().function();
    for (auto& launch : launches_) {
      if (auto* kernel = std::get_if<Kernel>(&launch); kernel && kernel->key == awaited.id.key) {
        kernel->task.function = function.handle;
        kernel->start_early = function.start_early;
      }
    }
  }
  awaited_.clear();
}

void HeldLaunches::add_kernel(const LaunchTask& task, const Digest& key,
                              std::span<const uint64_t> words, bool start_early) {
  const int first_word = words_.size();
  words_.append(words);
  launches_.push_back(Kernel{task, key, first_word, guard_, start_early});
}

void HeldLaunches::add_fill(void* target, uint8_t value, uint64_t nbytes) {
  launches_.push_back(Fill{target, value, nbytes});
}

void HeldLaunches::start() {
  load_awaited();
  for (auto& launch : launches_) {
    if (auto* kernel = std::get_if<Kernel>(&launch)) {
      // The driver reads only as many as the kernel takes.
      std::array<void*, 3> arguments{&words_[kernel->first_word], &kernel->guard.flag,
                                     &kernel->guard.ticket};
      LaunchTask task = kernel->task;
      task.arguments = arguments.data();
      direct_.launch(task, kernel->start_early);
    } else {
      const Fill& fill = std::get<Fill>(launch);
      direct_.fill_bytes(fill.target, fill.value, fill.nbytes);
    }
  }
  launches_.truncate(0);
  kernels_.truncate(0);
  words_.truncate(0);
}

}  // namespace weft::impl::cuda
