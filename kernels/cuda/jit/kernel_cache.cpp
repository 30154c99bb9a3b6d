#include "kernels/cuda/jit/kernel_cache.hpp"

#include "kernels/cuda/jit/kernel_source.hpp"
#include "kernels/cuda/jit/module_loader.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl::cuda {
namespace {

constexpr int k_most_parameter_words = 32764 / 8;

}  // namespace

KernelCache::Passes KernelCache::find(const KernelSpec& spec, int parameter_words) {
  const Digest key = spec.digest();
  if (const std::optional<Passes> passes = find_loaded(key)) {
    write_log(LogTopic::cache, "weft_", spec.kernel->name, ".cu, from memory");
    return *passes;
  }
  return load(key, spec, parameter_words);
}

std::optional<KernelCache::Passes> KernelCache::find_loaded(const Digest& key) {
  auto& recent = recent_[Digest::Hash()(key) % recent_.size()];
  if (const auto* entry = recent.load(std::memory_order_acquire);
      entry != nullptr && entry->first == key) {
    return entry->second;
  }
  const std::scoped_lock lock(mutex_);
  const auto found = loaded_.find(key);
  if (found == loaded_.end()) {
    return std::nullopt;
  }
  recent.store(&*found, std::memory_order_release);
  return found->second;
}

KernelCache::Passes KernelCache::load(const Digest& key, const KernelSpec& spec,
                                      int parameter_words) {
  const int guard_words = spec.is_guarded ? 2 : 0;
  if (parameter_words + guard_words > k_most_parameter_words) {
    fail(ErrorCode::unsupported, "the operands' strides and scalars take ", parameter_words * 8,
         " bytes, and a kernel can be given ", k_most_parameter_words * 8, "; split the formula");
  }
  const CompiledModule compiled =
      compile(compile_request(spec, parameter_words, context_.properties().compute_capability));
  const Context::Scope scope(context_);
  // Threads take turns, since unloading a second copy would wait for the GPU and spoil a capture.
  const std::scoped_lock turn(load_mutex_);
  if (const std::optional<Passes> passes = find_loaded(key)) {
    return *passes;
  }
  CUmodule module = nullptr;
  context_.call(driver().cuModuleLoadData, &module, compiled.image.c_str());
  Passes passes{.start_early = can_start_early(compiled.ptx)};
  const std::vector<std::string> names = entry_names(*spec.kernel);
  for (size_t pass = 0; pass < names.size(); ++pass) {
    context_.call(driver().cuModuleGetFunction, &passes.functions[pass], module,
                  names[pass].c_str());
    allow_all_shared_memory(context_, passes.functions[pass]);
  }
  const std::scoped_lock lock(mutex_);
  loaded_.emplace(key, passes);
  return passes;
}

}  // namespace weft::impl::cuda
