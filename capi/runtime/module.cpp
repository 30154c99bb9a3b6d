#include "capi/runtime/module.hpp"

namespace weft::impl {

Module::Module(const Device& device, ModuleContents contents) : Module(std::move(contents)) {
  std::shared_ptr<const LoadedModule> code = device.backend().load_module(contents_.image);
  contents_.kernels = code->list_kernels();
  settle_names(contents_.kernels);
  add(device, std::move(code));
}

int Module::find_kernel(std::string_view name) const {
  const std::vector<KernelSignature>& kernels = contents_.kernels;
  std::vector<std::string_view> names;
  std::vector<int> matches;
  for (int index = 0; index < std::ssize(kernels); ++index) {
    names.emplace_back(kernels[index].name);
    if (kernels[index].symbol == name) {
      return index;
    }
    if (kernels[index].answers_to(name)) {
      matches.push_back(index);
    }
  }
  if (matches.size() > 1) {
    refuse("name ", quoted_text(name), " is overloaded; give one such as ",
           quoted_text(names[matches[0]]), " or ", quoted_text(names[matches[1]]));
  }
  if (matches.empty()) {
    refuse("the module has no kernel named ", quoted_text(name),
           names.empty() ? ", nor any other" : suggestion(name, names),
           ". A template must be listed among the instantiations");
  }
  return matches[0];
}

const Module::OnDevice& Module::load_once(const Device& device) {
  // In a forked child this throws, where the lock might never come free.
  device.backend().check_usable();
  const std::scoped_lock lock(load_mutex_);
  const OnDevice* found = find_loaded(device);
  return found != nullptr ? *found : add(device, device.backend().load_module(contents_.image));
}

const Module::OnDevice& Module::add(const Device& device,
                                    std::shared_ptr<const LoadedModule> code) {
  auto entry = std::make_unique<OnDevice>();
  for (const KernelSignature& kernel : contents_.kernels) {
    entry->kernels.push_back(code->kernel(kernel.symbol));
  }
  entry->device = &device;
  entry->code = std::move(code);
  entry->next = std::move(loaded_);
  loaded_ = std::move(entry);
  newest_.store(loaded_.get(), std::memory_order_release);
  return *loaded_;
}

}  // namespace weft::impl
