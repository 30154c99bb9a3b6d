#include "capi/entry/arguments.hpp"
#include "capi/fusion/deferring.hpp"

using namespace weft::impl;

namespace {

static_assert(static_cast<int>(DeviceKind::cpu) == WEFT_DEVICE_KIND_CPU &&
              static_cast<int>(DeviceKind::cuda) == WEFT_DEVICE_KIND_CUDA);

constexpr std::array k_kind_names{"cpu", "cuda"};

template <class Value>
Value property(const WeftDevice* device, Value DeviceProperties::* member) {
  return fact(device, [&](const Device& known) { return known.properties().*member; });
}

// For a property that is a string or an array.
template <class Container>
auto property_data(const WeftDevice* device, Container DeviceProperties::* member) {
  return fact(device, [&](const Device& known) { return (known.properties().*member).data(); });
}

// Memory is then as the calls so far would have left it. Work that fails stays pending, for the
// call that needs it to report.
Backend& settled_backend(const WeftDevice* device,
                         fusion::Extent extent = fusion::Extent::finished) {
  const Device& known = checked(device, "device");
  ignoring_errors([&] { fusion::start_work(known, extent); });
  return known.backend();
}

}  // namespace

int32_t WeftDeviceKind_GetCount() {
  return k_kind_names.size();
}

const char* WeftDeviceKind_GetName(WeftDeviceKind kind) {
  return kind >= 1 && kind <= WeftDeviceKind_GetCount() ? k_kind_names[kind - 1] : nullptr;
}

WeftError* WeftDevice_Open(const char* selector, WeftDevice** out) {
  return returning(__func__, out, [&] { return RefPtr(Device::open(selector)); });
}

int32_t WeftDevice_GetCount() {
  return Device::count();
}

WeftError* WeftDevice_OpenAt(int32_t index, WeftDevice** out) {
  return returning(__func__, out, [&] { return RefPtr(Device::open_at(index)); });
}

void WeftDevice_Retain(const WeftDevice* device) {
  retain(device);
}

void WeftDevice_Release(const WeftDevice* device) {
  release(device);
}

WeftDeviceKind WeftDevice_GetKind(const WeftDevice* device) {
  return static_cast<WeftDeviceKind>(property(device, &DeviceProperties::kind));
}

int32_t WeftDevice_GetOrdinal(const WeftDevice* device) {
  return property(device, &DeviceProperties::ordinal);
}

const char* WeftDevice_GetSelector(const WeftDevice* device) {
  return property_data(device, &DeviceProperties::selector);
}

const char* WeftDevice_GetName(const WeftDevice* device) {
  return property_data(device, &DeviceProperties::name);
}

const char* WeftDevice_GetUuid(const WeftDevice* device) {
  return property_data(device, &DeviceProperties::uuid);
}

uint64_t WeftDevice_GetGlobalMemSize(const WeftDevice* device) {
  return property(device, &DeviceProperties::global_mem_size);
}

uint64_t WeftDevice_GetLocalMemSize(const WeftDevice* device) {
  return property(device, &DeviceProperties::local_mem_size);
}

uint64_t WeftDevice_GetCacheSize(const WeftDevice* device) {
  return property(device, &DeviceProperties::cache_size);
}

int32_t WeftDevice_GetComputeUnits(const WeftDevice* device) {
  return property(device, &DeviceProperties::compute_units);
}

int32_t WeftDevice_GetComputeCapability(const WeftDevice* device) {
  return property(device, &DeviceProperties::compute_capability);
}

int32_t WeftDevice_GetWarpSize(const WeftDevice* device) {
  return property(device, &DeviceProperties::warp_size);
}

int32_t WeftDevice_GetMaxBlockSize(const WeftDevice* device) {
  return property(device, &DeviceProperties::max_block_size);
}

const int64_t* WeftDevice_GetMaxBlockShape(const WeftDevice* device) {
  return property_data(device, &DeviceProperties::max_block_shape);
}

const int64_t* WeftDevice_GetMaxGridShape(const WeftDevice* device) {
  return property_data(device, &DeviceProperties::max_grid_shape);
}

const WeftStream* WeftDevice_GetDefaultStream(const WeftDevice* device) {
  return fact(device, [](const Device& known) {
    return handle_of<const WeftStream>(&known.default_stream());
  });
}

WeftError* WeftDevice_Synchronize(const WeftDevice* device) {
  return guarded(__func__, [&] {
    const Device& known = checked(device, "device");
    fusion::start_work(known);
    known.synchronize();
  });
}

WeftError* WeftDevice_GetFreeMemSize(const WeftDevice* device, uint64_t* out) {
  return returning(__func__, out, [&] { return settled_backend(device).free_memory(); });
}

WeftError* WeftDevice_GetPoolStats(const WeftDevice* device, uint64_t* in_use, uint64_t* held,
                                   uint64_t* peak) {
  for (uint64_t* figure : {in_use, held, peak}) {
    store_if_wanted(figure, 0);
  }
  return guarded(__func__, [&] {
    Backend& backend = settled_backend(device);
    store_if_wanted(held, backend.held_memory());
    store_if_wanted(in_use, backend.account().in_use());
    store_if_wanted(peak, backend.account().peak());
  });
}

WeftError* WeftDevice_ResetPoolPeak(const WeftDevice* device) {
  return guarded(__func__, [&] { settled_backend(device).account().reset_peak(); });
}

WeftError* WeftDevice_SetPoolLimit(const WeftDevice* device, uint64_t nbytes) {
  return guarded(__func__,
                 [&] { settled_backend(device, fusion::Extent::all).account().set_limit(nbytes); });
}

uint64_t WeftDevice_GetPoolLimit(const WeftDevice* device) {
  return fact(device, [](const Device& known) { return known.backend().account().limit(); });
}

WeftError* WeftDevice_TrimPool(const WeftDevice* device) {
  return guarded(__func__, [&] { settled_backend(device).trim(); });
}
