#include "capi/runtime/module.hpp"

#include <limits>

#include "capi/entry/arguments.hpp"
#include "capi/ops/launch/module_image.hpp"
#include "kernels/cuda/modules/user_module.hpp"

using namespace weft::impl;

namespace {

constexpr int64_t k_longest_list = 65536;
constexpr int64_t k_highest_architecture = 9999;

std::vector<std::string> strings_argument(const char* const* strings, int64_t count,
                                          std::string_view name, std::string_view count_name) {
  if (count < 0 || count > k_longest_list) {
    refuse(count_name, " is ", count, "; it must be from 0 to ", k_longest_list);
  }
  std::vector<std::string> copies;
  for (const char* text : list_argument(strings, static_cast<int32_t>(count), name, count_name)) {
    copies.emplace_back(text_argument(text, text_of(name, '[', copies.size(), ']')));
  }
  return copies;
}

int architecture_argument(const WeftDevice* device, int64_t named) {
  if (named < 0 || named > k_highest_architecture) {
    refuse("options->architecture is ", named, "; it must be a compute capability such as 90");
  }
  if (device == nullptr && named == 0) {
    refuse("device is NULL and options->architecture is 0; one must say what to compile for");
  }
  const int own = device != nullptr ? checked(device, "device").properties().compute_capability : 0;
  if (named == 0 && own == 0) {
    fail_without_gpu();
  }
  return named != 0 ? static_cast<int>(named) : own;
}

cuda::CompileRequest request_arguments(const WeftDevice* device, const char* source,
                                       const WeftCompileOptions& options) {
  const bool is_named = options.file_name != nullptr && *options.file_name != '\0';
  cuda::CompileRequest request;
  request.source = {.name = is_named ? options.file_name : "kernel.cu",
                    .text = text_argument(source, "source")};
  request.options = strings_argument(options.compiler_options, options.compiler_option_count,
                                     "options->compiler_options", "options->compiler_option_count");
  request.name_expressions =
      strings_argument(options.instantiations, options.instantiation_count,
                       "options->instantiations", "options->instantiation_count");
  auto names = strings_argument(options.header_names, options.header_count, "options->header_names",
                                "options->header_count");
  auto texts = strings_argument(options.header_texts, options.header_count, "options->header_texts",
                                "options->header_count");
  for (size_t i = 0; i < names.size(); ++i) {
    request.headers.push_back({.name = std::move(names[i]), .text = std::move(texts[i])});
  }
  request.architecture = architecture_argument(device, options.architecture);
  return request;
}

}  // namespace

WeftError* WeftModule_Compile(const WeftDevice* device, const char* source,
                              const WeftCompileOptions* options, WeftModule** out) {
  return returning(__func__, out, [&] {
    const auto request = request_arguments(device, source, options_argument(options));
    return RefPtr<Module>::make(cuda::compile_user_module(request));
  });
}

WeftError* WeftModule_Load(const WeftDevice* device, const void* image, uint64_t nbytes,
                           WeftModule** out) {
  return returning(__func__, out, [&] {
    const Device& target = checked(device, "device");
    if (image == nullptr) {
      refuse("image is NULL; it must point to PTX, a cubin or a fatbin");
    }
    if (nbytes > std::numeric_limits<uint32_t>::max()) {
      refuse("nbytes is ", nbytes, "; an image must be under 4 GiB");
    }
    ModuleContents contents;
    contents.image.assign(static_cast<const char*>(image), nbytes);
    if (check_module_image(contents.image) == ImageFormat::ptx) {
      contents.ptx = contents.image;
    }
    return RefPtr<Module>::make(target, std::move(contents));
  });
}

void WeftModule_Retain(const WeftModule* module) {
  retain(module);
}

void WeftModule_Release(const WeftModule* module) {
  release(module);
}

const char* WeftModule_GetLog(const WeftModule* module) {
  return fact(module, [](const Module& known) { return known.contents().log.c_str(); });
}

const char* WeftModule_GetPtx(const WeftModule* module) {
  return fact(module, [](const Module& known) { return known.contents().ptx.c_str(); });
}

const void* WeftModule_GetImage(const WeftModule* module) {
  return fact(module, [](const Module& known) { return known.contents().image.data(); });
}

uint64_t WeftModule_GetImageNBytes(const WeftModule* module) {
  return fact(module, [](const Module& known) { return known.contents().image.size(); });
}

int32_t WeftModule_GetKernelCount(const WeftModule* module) {
  return fact(module, [](const Module& known) {
    return static_cast<int32_t>(known.contents().kernels.size());
  });
}

const char* WeftModule_GetKernelName(const WeftModule* module, int32_t index) {
  return fact(module, [&](const Module& known) {
    const auto& kernels = known.contents().kernels;
    return index >= 0 && index < std::ssize(kernels) ? kernels[index].name.c_str() : nullptr;
  });
}

WeftError* WeftModule_GetKernel(const WeftModule* module, const char* name, WeftKernel** out) {
  return returning(__func__, out, [&] {
    return RefPtr<Kernel>::make(checked(module, "module"), text_argument(name, "name"));
  });
}
