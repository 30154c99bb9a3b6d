#include "kernels/cuda/jit/kernel_cache.hpp"

#include "kernels/cuda/jit/kernel_source.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl::cuda {

inline KernelCache::Entry* KernelCache::pin_recent(const Digest& key) {
  Entry* const entry = recent(key).load(std::memory_order_acquire);
  if (entry == nullptr || (++entry->pins > 0 && entry->key == key)) {
    return entry;
  }
  --entry->pins;
  return nullptr;
}

[[gnu::noinline]] KernelCache::Entry* KernelCache::pin_loaded(const Digest& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = loaded_.find(key);
  if (found == loaded_.end()) {
    return nullptr;
  }
  ++found->second->pins;
  recent(key).store(found->second, std::memory_order_release);
  return found->second;
}

std::optional<KernelCache::Pin> KernelCache::find_loaded(const KernelId& id) {
  Entry* entry = pin_recent(id.key);
  if (entry == nullptr) [[unlikely]] {
    entry = pin_loaded(id.key);
    if (entry == nullptr) {
      return std::nullopt;
    }
  }
  entry->last_use.store(clock_.load(std::memory_order_relaxed), std::memory_order_relaxed);
  write_log(LogTopic::cache, "weft_", id.kernel->name, ".cu, from memory");
  return Pin(entry);
}

KernelCache::Pin KernelCache::find(const KernelId& id, const MakeRequest& make_request) {
  std::optional<Pin> loaded = find_loaded(id);
  return loaded ? std::move(*loaded) : load(id, make_request);
}

bool KernelCache::prepare(const KernelId& id, const MakeRequest& make_request) {
  if (context_.is_forked()) {
    return true;  // find() fails at once
  }
  if (const std::scoped_lock lock(mutex_); loaded_.contains(id.key)) {
    return true;
  }
  return prepare_compiled(job_key(id.key), make_request);
}

bool KernelCache::prepare(const KernelPlan& plan) {
  const Digest digest = plan.spec.digest();
  bool is_ready = true;
  for (int pass = 0; pass < k_most_passes; ++pass) {
    if (plan.blocks[pass] > 0) {
      is_ready &= prepare({*plan.spec.kernel, digest, pass}, request_maker(plan, pass));
    }
  }
  return is_ready;
}

MakeRequest KernelCache::request_maker(const KernelPlan& plan, int pass) const {
  return [&plan, pass, architecture = context_.properties().compute_capability] {
    return compile_request(plan, architecture, pass);
  };
}

// GPUs of one architecture share a job.
Digest KernelCache::job_key(const Digest& key) const {
  return Hasher().add(key).add(context_.properties().compute_capability).digest();
}

[[gnu::noinline]] KernelCache::Pin KernelCache::load(const KernelId& id,
                                                     const MakeRequest& make_request) {
  context_.check_usable();  // a forked child must not wait for its parent's threads
  const CompiledModule compiled = fetch_compiled(job_key(id.key), make_request);
  const Context::Scope scope(context_);
  // Threads take turns, since unloading a second copy would wait for the GPU and spoil a capture.
  std::unique_lock turn(load_mutex_);
  if (Entry* const entry = pin_loaded(id.key)) {
    return Pin(entry);
  }
  Pin pin = add(id, compiled);
  if (retire_excess()) {
    turn.unlock();
    modules_.unload_full_batch();
  }
  return pin;
}

KernelCache::Pin KernelCache::add(const KernelId& id, const CompiledModule& compiled) {
  const std::string name = entry_name(*id.kernel, id.pass);
  Entry& entry = vacant_entry();
  entry.key = id.key;
  entry.function = {.start_early = can_start_early(compiled.ptx)};
  entry.last_use = clock_.fetch_add(2) + 1;  // after all uses so far, and before the next
  context_.call(driver().cuModuleLoadData, &entry.module, compiled.image.c_str());
  try {
    context_.call(driver().cuModuleGetFunction, &entry.function.handle, entry.module, name.c_str());
    allow_all_shared_memory(context_, entry.function.handle);
    const std::scoped_lock lock(mutex_);
    loaded_.emplace(id.key, &entry);
    entry.pins -= k_vacant - 1;  // not a store, since a thread may be about to count itself out
  } catch (...) {
    modules_.retire(entry.module);
    throw;
  }
  return Pin(&entry);
}

KernelCache::Entry& KernelCache::vacant_entry() {
  const auto found =
      std::ranges::find_if(entries_, [](const Entry& entry) { return entry.pins < 0; });
  return found != entries_.end() ? *found : entries_.emplace_back();
}

// Pinned kernels do not count, or large graphs would leave no room for the rest of a program.
bool KernelCache::retire_excess() {
  for (bool has_retired = false;; has_retired = true) {
    Entry* oldest = nullptr;
    int unpinned = 0;
    for (Entry& entry : entries_) {
      if (entry.pins == 0) {
        ++unpinned;
        oldest = oldest == nullptr || entry.last_use < oldest->last_use ? &entry : oldest;
      }
    }
    // The new kernel is pinned for now, and needs a place too.
    if (oldest == nullptr || unpinned < capacity_) {
      return has_retired;
    }
    const std::scoped_lock lock(mutex_);
    if (int64_t none = 0; oldest->pins.compare_exchange_strong(none, k_vacant)) {
      loaded_.erase(oldest->key);
      modules_.retire(oldest->module);
    }
  }
}

}  // namespace weft::impl::cuda
