// A user's code, and the kernels in it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "capi/runtime/device.hpp"
#include "kernels/common/user_code.hpp"

namespace weft::impl {

class Module : public Counted {
 public:
  static constexpr HandleTag k_tag = HandleTag::module;

  struct OnDevice {
    const Device* device;
    std::shared_ptr<const LoadedModule> code;  // shared with graphs
    std::vector<LoadedKernel> kernels;         // in the order of the contents
    std::unique_ptr<const OnDevice> next;
  };

  explicit Module(ModuleContents contents) : Counted(k_tag), contents_(std::move(contents)) {}
  // Loads the image at once, since only the driver can say what is in it.
  Module(const Device& device, ModuleContents contents);

  [[nodiscard]] const ModuleContents& contents() const { return contents_; }
  [[nodiscard]] int find_kernel(std::string_view name) const;

  // Loads the code on first use; after that it takes no lock.
  const OnDevice& on(const Device& device) {
    const OnDevice* found = find_loaded(device);
    return found != nullptr ? *found : load_once(device);
  }

 private:
  [[nodiscard]] const OnDevice* find_loaded(const Device& device) const {
    const OnDevice* entry = newest_.load(std::memory_order_acquire);
    while (entry != nullptr && entry->device != &device) {
      entry = entry->next.get();
    }
    return entry;
  }

  const OnDevice& load_once(const Device& device);
  const OnDevice& add(const Device& device, std::shared_ptr<const LoadedModule> code);

  ModuleContents contents_;
  std::mutex load_mutex_;
  std::unique_ptr<const OnDevice> loaded_;        // a list that grows at its head
  std::atomic<const OnDevice*> newest_{nullptr};  // that head, for readers
};

class Kernel : public Counted {
 public:
  static constexpr HandleTag k_tag = HandleTag::kernel;

  Kernel(Module& module, std::string_view name)
      : Counted(k_tag), module_(module), index_(module.find_kernel(name)) {}

  [[nodiscard]] Module& module() const { return *module_; }
  [[nodiscard]] const KernelSignature& signature() const {
    return module_->contents().kernels[index_];
  }
  [[nodiscard]] const LoadedKernel& on(const Device& device) const {
    return module_->on(device).kernels[index_];
  }

 private:
  RefPtr<Module> module_;
  int index_;
};

}  // namespace weft::impl
