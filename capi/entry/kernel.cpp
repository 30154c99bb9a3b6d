#include <array>

#include "capi/entry/arguments.hpp"
#include "capi/ops/launch/launch.hpp"

using namespace weft::impl;

namespace {

constexpr std::array k_parameter_kinds{"pointer", "view", "scalar", "struct", "unknown"};

struct Attribute {
  const char* name;
  int (*read)(const LoadedKernel&);
};

template <int LoadedKernel::* Member>
int read_member(const LoadedKernel& kernel) {
  return kernel.*Member;
}

// In the order of the WEFT_KERNEL_ATTRIBUTE_ constants.
constexpr std::array k_attributes{
    Attribute{"max_block_size", read_member<&LoadedKernel::max_block_size>},
    Attribute{"default_block_size", default_block_size},
    Attribute{"registers", read_member<&LoadedKernel::registers>},
    Attribute{"local_nbytes", read_member<&LoadedKernel::local_nbytes>},
    Attribute{"static_shared_nbytes", read_member<&LoadedKernel::static_shared_nbytes>},
    Attribute{"max_dynamic_shared_nbytes", read_member<&LoadedKernel::max_dynamic_shared_nbytes>},
};

// A getter's value for one parameter, or its sentinel.
template <class Get>
auto parameter_fact(const WeftKernel* kernel, int32_t index, const Get& get) {
  return fact(kernel, [&](const Kernel& known) {
    const std::vector<Parameter>& all = known.signature().parameters;
    return index >= 0 && index < std::ssize(all) ? get(all[index]) : decltype(get(all[index])){};
  });
}

}  // namespace

void WeftKernel_Retain(const WeftKernel* kernel) {
  retain(kernel);
}

void WeftKernel_Release(const WeftKernel* kernel) {
  release(kernel);
}

const char* WeftKernel_GetName(const WeftKernel* kernel) {
  return fact(kernel, [](const Kernel& known) { return known.signature().name.c_str(); });
}

const WeftModule* WeftKernel_GetModule(const WeftKernel* kernel) {
  return fact(kernel,
              [](const Kernel& known) { return handle_of<const WeftModule>(&known.module()); });
}

int32_t WeftParamKind_GetCount() {
  return k_parameter_kinds.size();
}

const char* WeftParamKind_GetName(WeftParamKind kind) {
  return kind >= 1 && kind <= WeftParamKind_GetCount() ? k_parameter_kinds[kind - 1] : nullptr;
}

int32_t WeftKernel_GetParamCount(const WeftKernel* kernel) {
  return fact(kernel, [](const Kernel& known) {
    return static_cast<int32_t>(known.signature().parameters.size());
  });
}

const char* WeftKernel_GetParamName(const WeftKernel* kernel, int32_t index) {
  return parameter_fact(kernel, index, [](const Parameter& known) { return known.name.c_str(); });
}

WeftParamKind WeftKernel_GetParamKind(const WeftKernel* kernel, int32_t index) {
  return parameter_fact(
      kernel, index, [](const Parameter& known) { return static_cast<WeftParamKind>(known.kind); });
}

WeftDType WeftKernel_GetParamDType(const WeftKernel* kernel, int32_t index) {
  return parameter_fact(kernel, index, [](const Parameter& known) {
    return known.dtype ? static_cast<WeftDType>(*known.dtype) : 0;
  });
}

int32_t WeftKernel_GetParamNDim(const WeftKernel* kernel, int32_t index) {
  return parameter_fact(kernel, index, [](const Parameter& known) { return known.rank; });
}

uint64_t WeftKernel_GetParamNBytes(const WeftKernel* kernel, int32_t index) {
  return parameter_fact(kernel, index, [](const Parameter& known) { return known.nbytes; });
}

uint64_t WeftKernel_GetParamFlags(const WeftKernel* kernel, int32_t index) {
  return parameter_fact(kernel, index, [](const Parameter& known) {
    return known.is_const ? uint64_t{WEFT_PARAM_CONST} : 0;
  });
}

int32_t WeftKernelAttribute_GetCount() {
  return k_attributes.size();
}

const char* WeftKernelAttribute_GetName(WeftKernelAttribute attribute) {
  const bool is_known = attribute >= 1 && attribute <= WeftKernelAttribute_GetCount();
  return is_known ? k_attributes[attribute - 1].name : nullptr;
}

WeftError* WeftKernel_GetAttribute(const WeftKernel* kernel, const WeftDevice* device,
                                   WeftKernelAttribute attribute, int64_t* out) {
  return returning(__func__, out, [&] {
    const Kernel& known = checked(kernel, "kernel");
    const int number =
        enum_argument<int>(attribute, k_attributes.size(), "attribute", "WEFT_KERNEL_ATTRIBUTE_");
    return k_attributes[number - 1].read(known.on(checked(device, "device")));
  });
}
