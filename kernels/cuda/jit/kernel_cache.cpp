#include "kernels/cuda/jit/kernel_cache.hpp"

#include "kernels/cuda/jit/compile_jobs.hpp"
#include "kernels/cuda/jit/kernel_source.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl::cuda {
namespace {

constexpr int k_most_parameter_words = 32764 / 8;

}  // namespace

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

std::optional<KernelCache::Pin> KernelCache::find_loaded(const Digest& key,
                                                         const KernelTemplate& kernel) {
  Entry* entry = pin_recent(key);
  if (entry == nullptr) [[unlikely]] {
    entry = pin_loaded(key);
    if (entry == nullptr) {
      return std::nullopt;
    }
  }
  entry->last_use.store(clock_.load(std::memory_order_relaxed), std::memory_order_relaxed);
  write_log(LogTopic::cache, "weft_", kernel.name, ".cu, from memory");
  return Pin(entry);
}

KernelCache::Pin KernelCache::find(const KernelSpec& spec, int parameter_words) {
  const Digest key = spec.digest();
  std::optional<Pin> loaded = find_loaded(key, *spec.kernel);
  return loaded ? std::move(*loaded) : load(key, spec, parameter_words);
}

bool KernelCache::prepare(const KernelSpec& spec, int parameter_words) {
  if (context_.is_forked()) {
    return true;  // find() fails at once
  }
  const Digest key = spec.digest();
  if (const std::scoped_lock lock(mutex_); loaded_.contains(key)) {
    return true;
  }
  return prepare_compiled(job_key(key), [&] { return request_for(spec, parameter_words); });
}

// GPUs of one architecture share a job.
Digest KernelCache::job_key(const Digest& key) const {
  return Hasher().add(key).add(context_.properties().compute_capability).digest();
}

CompileRequest KernelCache::request_for(const KernelSpec& spec, int parameter_words) const {
  const int guard_words = spec.is_guarded ? 2 : 0;
  if (parameter_words + guard_words > k_most_parameter_words) {
    fail(ErrorCode::unsupported, "the operands' strides and scalars take ", parameter_words * 8,
         " bytes, and a kernel can be given ", k_most_parameter_words * 8, "; split the formula");
  }
  return compile_request(spec, parameter_words, context_.properties().compute_capability);
}

[[gnu::noinline]] KernelCache::Pin KernelCache::load(const Digest& key, const KernelSpec& spec,
                                                     int parameter_words) {
  context_.check_usable();  // a forked child must not wait for its parent's threads
  const CompiledModule compiled =
      fetch_compiled(job_key(key), [&] { return request_for(spec, parameter_words); });
  const Context::Scope scope(context_);
  // Threads take turns, since unloading a second copy would wait for the GPU and spoil a capture.
  std::unique_lock turn(load_mutex_);
  if (Entry* const entry = pin_loaded(key)) {
    return Pin(entry);
  }
  Pin pin = add(key, *spec.kernel, compiled);
  if (retire_excess()) {
    turn.unlock();
    modules_.unload_full_batch();
  }
  return pin;
}

KernelCache::Pin KernelCache::add(const Digest& key, const KernelTemplate& kernel,
                                  const CompiledModule& compiled) {
  const std::vector<std::string> names = entry_names(kernel);
  Entry& entry = vacant_entry();
  entry.key = key;
  entry.passes = {.start_early = can_start_early(compiled.ptx)};
  entry.last_use = clock_.fetch_add(2) + 1;  // after all uses so far, and before the next
  context_.call(driver().cuModuleLoadData, &entry.module, compiled.image.c_str());
  try {
    for (size_t pass = 0; pass < names.size(); ++pass) {
      CUfunction& function = entry.passes.functions[pass];
      context_.call(driver().cuModuleGetFunction, &function, entry.module, names[pass].c_str());
      allow_all_shared_memory(context_, function);
    }
    const std::scoped_lock lock(mutex_);
    loaded_.emplace(key, &entry);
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
