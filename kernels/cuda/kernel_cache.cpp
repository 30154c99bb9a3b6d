#include "kernels/cuda/kernel_cache.hpp"

#include "kernels/common/log.hpp"
#include "kernels/cuda/kernel_source.hpp"

namespace weft::impl::cuda {
namespace {

constexpr int k_most_parameter_words = 32764 / 8;

void allow_all_shared_memory(const Context& context, CUfunction function) {
  int fixed_bytes = 0;
  context.call(driver().cuFuncGetAttribute, &fixed_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
               function);
  context.call(driver().cuFuncSetAttribute, function,
               CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
               static_cast<int>(context.properties().local_mem_size) - fixed_bytes);
}

}  // namespace

KernelCache::Passes KernelCache::find(const KernelSpec& spec, int parameter_words) {
  const Digest key = spec.digest();
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = loaded_.find(key); found != loaded_.end()) {
      write_log(LogTopic::cache, "weft_", spec.kernel->header, ".cu, from memory");
      return found->second;
    }
  }
  return load(key, spec, parameter_words);
}

KernelCache::Passes KernelCache::load(const Digest& key, const KernelSpec& spec,
                                      int parameter_words) {
  if (parameter_words > k_most_parameter_words) {
    fail(ErrorCode::unsupported, "the operands' strides and scalars take ", parameter_words * 8,
         " bytes, and a kernel can be given ", k_most_parameter_words * 8, "; split the formula");
  }
  const CompiledModule compiled =
      compile(compile_request(spec, parameter_words, context_.properties().compute_capability));
  const Context::Scope scope(context_);
  CUmodule module = nullptr;
  context_.call(driver().cuModuleLoadData, &module, compiled.image.c_str());
  Passes passes{.start_early = can_start_early(compiled.ptx)};
  const std::vector<std::string> names = entry_names(*spec.kernel);
  for (size_t pass = 0; pass < names.size(); ++pass) {
    context_.call(driver().cuModuleGetFunction, &passes.functions[pass], module,
                  names[pass].c_str());
    allow_all_shared_memory(context_, passes.functions[pass]);
  }

  std::unique_lock lock(mutex_);
  const auto [entry, is_first] = loaded_.emplace(key, passes);
  passes = entry->second;
  lock.unlock();
  if (!is_first) {
    context_.call(driver().cuModuleUnload, module);
  }
  return passes;
}

}  // namespace weft::impl::cuda
