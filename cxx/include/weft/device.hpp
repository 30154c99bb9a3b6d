/** @file
 *  Devices, their properties and their memory pools.
 */
#pragma once

#include <weft/device.h>
#include <weft/fusion.h>

#include <array>
#include <cstdint>
#include <ostream>
#include <string>
#include <vector>
#include <weft/error.hpp>
#include <weft/handle.hpp>

namespace weft {

class Stream;

/** What a device is. */
enum class DeviceKind : WeftDeviceKind { cpu = WEFT_DEVICE_KIND_CPU, cuda = WEFT_DEVICE_KIND_CUDA };

/** "cpu" or "cuda"; empty for an unknown value. */
inline const char* name(DeviceKind kind) noexcept {
  return detail::or_empty(WeftDeviceKind_GetName(static_cast<WeftDeviceKind>(kind)));
}

/** Every kind of device that the loaded library knows. */
inline std::vector<DeviceKind> device_kinds() {
  return detail::enumerate<DeviceKind>(WeftDeviceKind_GetCount());
}

/** The state of a memory pool, in bytes. */
struct PoolStats {
  std::uint64_t in_use = 0; /**< By arrays and scratch. */
  std::uint64_t held = 0;   /**< From the system, including those in use. */
  std::uint64_t peak = 0;   /**< The most in use since Device::reset_pool_peak(). */
};

/** The CPU or one GPU. */
class Device : public Handle<Device, WeftDevice, WeftDevice_Retain, WeftDevice_Release> {
 public:
  /** The device that `WEFT_DEVICE` names, else the first usable GPU, else the CPU. */
  static Device open() { return from_call(WeftDevice_Open, nullptr); }

  /** The device "cpu", "cuda" or, say, "cuda:1". An unusable GPU throws ErrorCode::no_device. */
  static Device open(const std::string& selector) {
    return from_call(WeftDevice_Open, detail::c_string(selector, "a selector"));
  }

  /** The CPU. */
  static Device cpu() { return from_call(WeftDevice_Open, "cpu"); }

  /** The number of devices: the CPU, and each GPU that the driver shows. */
  static std::int32_t count() noexcept { return WeftDevice_GetCount(); }

  /** A device by its place in that list: 0 is the CPU, 1 is "cuda:0", and so on. */
  static Device open_at(std::int32_t index) { return from_call(WeftDevice_OpenAt, index); }

  /** Whether this is the CPU or a GPU. */
  [[nodiscard]] DeviceKind kind() const noexcept {
    return static_cast<DeviceKind>(WeftDevice_GetKind(get()));
  }

  /** The device's number among those of its kind. */
  [[nodiscard]] std::int32_t ordinal() const noexcept { return WeftDevice_GetOrdinal(get()); }

  /** The selector that opens this device. */
  [[nodiscard]] std::string selector() const {
    return detail::or_empty(WeftDevice_GetSelector(get()));
  }

  /** The maker's name for the device. */
  [[nodiscard]] std::string name() const { return detail::or_empty(WeftDevice_GetName(get())); }

  /** A GPU's UUID; empty for the CPU. */
  [[nodiscard]] std::string uuid() const { return detail::or_empty(WeftDevice_GetUuid(get())); }

  /** Bytes of memory. GPU: its total. CPU: the machine's RAM, capped by the control group. */
  [[nodiscard]] std::uint64_t global_mem_size() const noexcept {
    return WeftDevice_GetGlobalMemSize(get());
  }

  /** Bytes of local memory. GPU: the most shared memory a block can have. CPU: L1 data cache. */
  [[nodiscard]] std::uint64_t local_mem_size() const noexcept {
    return WeftDevice_GetLocalMemSize(get());
  }

  /** Bytes in the last level of cache. */
  [[nodiscard]] std::uint64_t cache_size() const noexcept { return WeftDevice_GetCacheSize(get()); }

  /** GPU: multiprocessors. CPU: the threads that Weft uses. */
  [[nodiscard]] std::int32_t compute_units() const noexcept {
    return WeftDevice_GetComputeUnits(get());
  }

  /** A GPU's compute capability as major * 10 + minor; 0 for the CPU. */
  [[nodiscard]] std::int32_t compute_capability() const noexcept {
    return WeftDevice_GetComputeCapability(get());
  }

  /** Threads in a warp; 1 for the CPU. */
  [[nodiscard]] std::int32_t warp_size() const noexcept { return WeftDevice_GetWarpSize(get()); }

  /** The most threads in one block; 1 for the CPU. */
  [[nodiscard]] std::int32_t max_block_size() const noexcept {
    return WeftDevice_GetMaxBlockSize(get());
  }

  /** The largest block along x, y and z. */
  [[nodiscard]] std::array<std::int64_t, 3> max_block_shape() const noexcept {
    return triple(WeftDevice_GetMaxBlockShape(get()));
  }

  /** The largest grid along x, y and z. */
  [[nodiscard]] std::array<std::int64_t, 3> max_grid_shape() const noexcept {
    return triple(WeftDevice_GetMaxGridShape(get()));
  }

  /** The stream that the device is born with. */
  [[nodiscard]] inline Stream default_stream() const noexcept;

  /** Waits for all of Weft's streams on this device, and runs the deleters that were waiting. */
  void synchronize() const { check(WeftDevice_Synchronize(get())); }

  /** Bytes that the system could still give to any process. */
  [[nodiscard]] std::uint64_t free_mem_size() const {
    std::uint64_t nbytes = 0;
    check(WeftDevice_GetFreeMemSize(get(), &nbytes));
    return nbytes;
  }

  /** The state of the pool. */
  [[nodiscard]] PoolStats pool_stats() const {
    PoolStats stats;
    check(WeftDevice_GetPoolStats(get(), &stats.in_use, &stats.held, &stats.peak));
    return stats;
  }

  /** Starts the peak again from the bytes now in use. */
  void reset_pool_peak() const { check(WeftDevice_ResetPoolPeak(get())); }

  /** Makes any allocation fail that would put more than `nbytes` in use; `UINT64_MAX` is none. */
  void set_pool_limit(std::uint64_t nbytes) const { check(WeftDevice_SetPoolLimit(get(), nbytes)); }

  /** The limit last set. */
  [[nodiscard]] std::uint64_t pool_limit() const noexcept { return WeftDevice_GetPoolLimit(get()); }

  /** Waits, then gives the pool's unused memory back to the system. */
  void trim_pool() const { check(WeftDevice_TrimPool(get())); }

  /** The kernels launched so far. See WeftDevice_GetKernelCount(). */
  [[nodiscard]] std::uint64_t kernel_count() const noexcept {
    return WeftDevice_GetKernelCount(get());
  }

  /** Whether two handles are of one device. */
  friend bool operator==(const Device& a, const Device& b) noexcept { return a.get() == b.get(); }

  /** Whether two handles are of different devices. */
  friend bool operator!=(const Device& a, const Device& b) noexcept { return a.get() != b.get(); }

  /** Prints the selector. */
  friend std::ostream& operator<<(std::ostream& out, const Device& device) {
    return out << device.selector();
  }

 private:
  static std::array<std::int64_t, 3> triple(const std::int64_t* values) noexcept {
    if (values == nullptr) {
      return {};
    }
    return {values[0], values[1], values[2]};
  }
};

}  // namespace weft
