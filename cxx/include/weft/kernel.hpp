/** @file
 *  Your own CUDA kernels.
 */
#pragma once

#include <weft/kernel.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <weft/device.hpp>
#include <weft/dtype.hpp>
#include <weft/handle.hpp>
#include <weft/launch.hpp>

namespace weft {

/** What a parameter takes; kernel.h describes each. */
enum class ParamKind : WeftParamKind {
  pointer = WEFT_PARAM_KIND_POINTER,
  view = WEFT_PARAM_KIND_VIEW,
  scalar = WEFT_PARAM_KIND_SCALAR,
  structure = WEFT_PARAM_KIND_STRUCT,
  unknown = WEFT_PARAM_KIND_UNKNOWN
};

/** A name such as "pointer"; empty for an unknown value. */
inline const char* name(ParamKind kind) noexcept {
  return detail::or_empty(WeftParamKind_GetName(static_cast<WeftParamKind>(kind)));
}

/** Every parameter kind of the loaded library. */
inline std::vector<ParamKind> param_kinds() {
  return detail::enumerate<ParamKind>(WeftParamKind_GetCount());
}

/** A fact about a kernel on a GPU; kernel.h describes each. */
enum class KernelAttribute : WeftKernelAttribute {
  max_block_size = WEFT_KERNEL_ATTRIBUTE_MAX_BLOCK_SIZE,
  default_block_size = WEFT_KERNEL_ATTRIBUTE_DEFAULT_BLOCK_SIZE,
  registers = WEFT_KERNEL_ATTRIBUTE_REGISTERS,
  local_nbytes = WEFT_KERNEL_ATTRIBUTE_LOCAL_NBYTES,
  static_shared_nbytes = WEFT_KERNEL_ATTRIBUTE_STATIC_SHARED_NBYTES,
  max_dynamic_shared_nbytes = WEFT_KERNEL_ATTRIBUTE_MAX_DYNAMIC_SHARED_NBYTES
};

/** A name such as "registers"; empty for an unknown value. */
inline const char* name(KernelAttribute attribute) noexcept {
  return detail::or_empty(WeftKernelAttribute_GetName(static_cast<WeftKernelAttribute>(attribute)));
}

/** Every kernel attribute of the loaded library. */
inline std::vector<KernelAttribute> kernel_attributes() {
  return detail::enumerate<KernelAttribute>(WeftKernelAttribute_GetCount());
}

/** One of a kernel's parameters. */
struct Param {
  std::string name;                    /**< Empty if the source does not plainly show it. */
  ParamKind kind = ParamKind::unknown; /**< What it takes. */
  std::optional<DType> dtype;          /**< Of a scalar, or of the elements. */
  std::int32_t ndim = 0;               /**< A view's rank. */
  std::uint64_t nbytes = 0;            /**< The size of the parameter itself. */
  bool is_const = false;               /**< Whether the elements are const. */
};

class Module;

/** A kernel of a Module, which it keeps alive. */
class Kernel : public Handle<Kernel, WeftKernel, WeftKernel_Retain, WeftKernel_Release> {
 public:
  /** Queues the kernel, without allocating. to_arg() lists what an argument may be, and
   *  WeftKernel_Launch() has the rules.
   *  @code
   *  saxpy(weft::Launch::over(n), x, y, 2.0f, n);
   *  @endcode */
  template <class... Arguments>
  void operator()(const Launch& how, const Arguments&... arguments) const {
    const std::array<WeftArg, sizeof...(Arguments)> args{to_arg(arguments)...};
    launch(how, args.data(), detail::narrow<std::int32_t>(args.size()));
  }

  /** Queues the kernel with a list of arguments that is made at run time. */
  void launch(const Launch& how, const WeftArg* args, std::int32_t count) const {
    how.run(get(), args, count);
  }

  /** The name under which its module lists it. */
  [[nodiscard]] std::string name() const { return detail::or_empty(WeftKernel_GetName(get())); }

  /** The module that holds it. */
  [[nodiscard]] inline Module module() const noexcept;

  /** Its parameters, in order. */
  [[nodiscard]] std::vector<Param> params() const {
    std::vector<Param> list;
    for (std::int32_t index = 0; index < WeftKernel_GetParamCount(get()); ++index) {
      Param& param = list.emplace_back();
      param.name = WeftKernel_GetParamName(get(), index);
      param.kind = static_cast<ParamKind>(WeftKernel_GetParamKind(get(), index));
      if (const WeftDType dtype = WeftKernel_GetParamDType(get(), index); dtype != 0) {
        param.dtype = static_cast<DType>(dtype);
      }
      param.ndim = WeftKernel_GetParamNDim(get(), index);
      param.nbytes = WeftKernel_GetParamNBytes(get(), index);
      param.is_const = (WeftKernel_GetParamFlags(get(), index) & WEFT_PARAM_CONST) != 0;
    }
    return list;
  }

  /** A fact about the kernel on a GPU. */
  [[nodiscard]] std::int64_t attribute(const Device& gpu, KernelAttribute which) const {
    std::int64_t value = 0;
    check(
        WeftKernel_GetAttribute(get(), gpu.get(), static_cast<WeftKernelAttribute>(which), &value));
    return value;
  }
};

/** Options of Module::compile(). */
struct CompileOptions {
  std::string file_name;                      /**< What the log calls the source. */
  std::int32_t architecture = 0;              /**< Such as 90, in the place of the device's. */
  std::vector<std::string> compiler_options;  /**< NVRTC's, such as "-DTILE=32". */
  std::map<std::string, std::string> headers; /**< The text of each, by its name. */
  std::vector<std::string> instantiations;    /**< Such as "scale<float>". */
};

/** Compiled or loaded GPU code. */
class Module : public Handle<Module, WeftModule, WeftModule_Retain, WeftModule_Release> {
 public:
  /** Compiles CUDA C++20 for a GPU; see WeftModule_Compile(). */
  [[nodiscard]] static Module compile(const Device& gpu, const std::string& source,
                                      const CompileOptions& options = {}) {
    const std::vector<const char*> flags = c_strings(options.compiler_options);
    const std::vector<const char*> instantiations = c_strings(options.instantiations);
    std::vector<const char*> header_names;
    std::vector<const char*> header_texts;
    for (const auto& [header_name, text] : options.headers) {
      header_names.push_back(header_name.c_str());
      header_texts.push_back(text.c_str());
    }

    WeftCompileOptions settings{};
    settings.struct_size = sizeof(settings);
    settings.file_name = options.file_name.c_str();
    settings.architecture = options.architecture;
    settings.compiler_options = flags.data();
    settings.compiler_option_count = static_cast<std::int64_t>(flags.size());
    settings.header_names = header_names.data();
    settings.header_texts = header_texts.data();
    settings.header_count = static_cast<std::int64_t>(header_names.size());
    settings.instantiations = instantiations.data();
    settings.instantiation_count = static_cast<std::int64_t>(instantiations.size());
    return from_call(WeftModule_Compile, gpu.get(), source.c_str(), &settings);
  }

  /** Compiles for the architecture that the options name, with no GPU needed. */
  [[nodiscard]] static Module compile(const std::string& source, const CompileOptions& options) {
    return compile(Device(), source, options);
  }

  /** Loads PTX, a cubin or a fatbin. */
  [[nodiscard]] static Module load(const Device& gpu, std::string_view code) {
    return from_call(WeftModule_Load, gpu.get(), code.data(), std::uint64_t{code.size()});
  }

  /** Finds a kernel by a name such as "step" or "scale<float>". */
  [[nodiscard]] Kernel kernel(const std::string& kernel_name) const {
    return Kernel::from_call(WeftModule_GetKernel, get(), detail::c_string(kernel_name, "a name"));
  }

  /** The kernels' names, in alphabetical order. */
  [[nodiscard]] std::vector<std::string> kernel_names() const {
    std::vector<std::string> names(static_cast<std::size_t>(WeftModule_GetKernelCount(get())));
    for (std::size_t index = 0; index < names.size(); ++index) {
      names[index] = WeftModule_GetKernelName(get(), static_cast<std::int32_t>(index));
    }
    return names;
  }

  /** The compiler's warnings. */
  [[nodiscard]] std::string log() const { return detail::or_empty(WeftModule_GetLog(get())); }

  /** The PTX; empty for a loaded cubin or fatbin. */
  [[nodiscard]] std::string ptx() const { return detail::or_empty(WeftModule_GetPtx(get())); }

  /** The code, in a form that load() takes. */
  [[nodiscard]] std::string image() const {
    const auto* bytes = static_cast<const char*>(WeftModule_GetImage(get()));
    return {bytes, bytes + WeftModule_GetImageNBytes(get())};
  }

 private:
  static std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
    std::vector<const char*> pointers;
    pointers.reserve(strings.size());
    for (const std::string& each : strings) {
      pointers.push_back(each.c_str());
    }
    return pointers;
  }
};

inline Module Kernel::module() const noexcept {
  return Module::retain(WeftKernel_GetModule(get()));
}

}  // namespace weft
