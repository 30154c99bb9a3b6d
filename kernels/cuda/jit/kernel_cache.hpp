#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "kernels/cuda/driver/context.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

// The generated kernels that are loaded on one GPU. They stay loaded, since graphs refer to them.
class KernelCache {
 public:
  struct Passes {
    std::array<CUfunction, k_most_passes> functions{};
    bool start_early = false;
  };

  explicit KernelCache(const Context& context) : context_(context) {}

  // A miss compiles with no lock held.
  Passes find(const KernelSpec& spec, int parameter_words);

 private:
  using Loaded = std::unordered_map<Digest, Passes, Digest::Hash>;

  std::optional<Passes> find_loaded(const Digest& key);
  Passes load(const Digest& key, const KernelSpec& spec, int parameter_words);

  const Context& context_;
  std::mutex load_mutex_;
  std::mutex mutex_;
  Loaded loaded_;
  // Entries of `loaded_` by their hash, so that a warm call takes no lock.
  std::array<std::atomic<const Loaded::value_type*>, 256> recent_{};
};

}  // namespace weft::impl::cuda
