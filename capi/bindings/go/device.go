package weft

// #include <weft/weft.h>
import "C"

import (
	"math"
	"sync"
)

// Device is the CPU or one GPU. Each exists once and lives as long as the process, so pointers to
// it compare equal and it has no Close. See weft/device.h.
type Device struct {
	pointer *C.WeftDevice
	account *account
}

var devices = struct {
	sync.Mutex
	byPointer map[*C.WeftDevice]*Device
}{byPointer: map[*C.WeftDevice]*Device{}}

// deviceOf gives the one Device of a borrowed pointer, or nil for NULL.
func deviceOf(pointer *C.WeftDevice) *Device {
	if pointer == nil {
		return nil
	}
	devices.Lock()
	defer devices.Unlock()
	if devices.byPointer[pointer] == nil {
		C.WeftDevice_Retain(pointer)
		devices.byPointer[pointer] = &Device{pointer, newAccount(pointer)}
	}
	return devices.byPointer[pointer]
}

func openDevice(open func(c *call, out **C.WeftDevice) *C.WeftError) (*Device, error) {
	if err := installCollectorHook(); err != nil {
		return nil, err
	}
	var pointer *C.WeftDevice
	if err := do(func(c *call) *C.WeftError { return open(c, &pointer) }); err != nil {
		return nil, err
	}
	defer C.WeftDevice_Release(pointer)
	if err := addRuntimeFlags(C.WeftDevice_GetDefaultStream(pointer)); err != nil {
		return nil, err
	}
	return deviceOf(pointer), nil
}

// Open gives the device that a selector names: "cpu", "cuda" or "cuda:1". The empty selector reads
// WEFT_DEVICE, else takes the first usable GPU, else the CPU.
func Open(selector string) (*Device, error) {
	return openDevice(func(c *call, out **C.WeftDevice) *C.WeftError {
		return C.WeftDevice_Open(c.optionalString(selector), out)
	})
}

// OpenAt gives a device by its place in the list: 0 is the CPU, 1 is "cuda:0", and so on.
func OpenAt(index int) (*Device, error) {
	return openDevice(func(c *call, out **C.WeftDevice) *C.WeftError {
		return C.WeftDevice_OpenAt(c.int32(index), out)
	})
}

// DeviceCount is the number of devices: the CPU, and each GPU that the driver shows.
func DeviceCount() int { return int(C.WeftDevice_GetCount()) }

// raw gives NULL for nil, which a C function either refuses or has a meaning for.
func (d *Device) raw() *C.WeftDevice {
	if d == nil {
		return nil
	}
	return d.pointer
}

// String is the selector that opens the device.
func (d *Device) String() string { return C.GoString(C.WeftDevice_GetSelector(d.raw())) }

// Properties are the fixed facts of a device. Sizes are in bytes.
type Properties struct {
	Kind              DeviceKind
	Ordinal           int // Among the devices of its kind.
	Name              string
	UUID              string
	GlobalMemSize     uint64
	LocalMemSize      uint64 // A block's shared memory, or the first-level cache.
	CacheSize         uint64
	ComputeUnits      int // Multiprocessors, or threads.
	ComputeCapability int // Such as 90; 0 for the CPU.
	WarpSize          int
	MaxBlockSize      int
	MaxBlockShape     []int
	MaxGridShape      []int
}

// Properties describes the device.
func (d *Device) Properties() Properties {
	if d == nil {
		return Properties{}
	}
	return Properties{
		Kind:              DeviceKind(C.WeftDevice_GetKind(d.raw())),
		Ordinal:           int(C.WeftDevice_GetOrdinal(d.raw())),
		Name:              C.GoString(C.WeftDevice_GetName(d.raw())),
		UUID:              C.GoString(C.WeftDevice_GetUuid(d.raw())),
		GlobalMemSize:     uint64(C.WeftDevice_GetGlobalMemSize(d.raw())),
		LocalMemSize:      uint64(C.WeftDevice_GetLocalMemSize(d.raw())),
		CacheSize:         uint64(C.WeftDevice_GetCacheSize(d.raw())),
		ComputeUnits:      int(C.WeftDevice_GetComputeUnits(d.raw())),
		ComputeCapability: int(C.WeftDevice_GetComputeCapability(d.raw())),
		WarpSize:          int(C.WeftDevice_GetWarpSize(d.raw())),
		MaxBlockSize:      int(C.WeftDevice_GetMaxBlockSize(d.raw())),
		MaxBlockShape:     goInts(C.WeftDevice_GetMaxBlockShape(d.raw()), 3),
		MaxGridShape:      goInts(C.WeftDevice_GetMaxGridShape(d.raw()), 3),
	}
}

// DefaultStream is the stream that the device is born with. Closing the result leaves it in being.
func (d *Device) DefaultStream() *Stream {
	return retainStream(C.WeftDevice_GetDefaultStream(d.raw()))
}

// Synchronize waits for the work on all the device's streams.
func (d *Device) Synchronize() error { return check(C.WeftDevice_Synchronize(d.raw())) }

// KernelCount is the number of kernels launched so far, or on the CPU of passes over the data.
func (d *Device) KernelCount() uint64 { return uint64(C.WeftDevice_GetKernelCount(d.raw())) }

// FreeMemSize is the bytes that the system could still give.
func (d *Device) FreeMemSize() (uint64, error) {
	var nbytes C.uint64_t
	err := check(C.WeftDevice_GetFreeMemSize(d.raw(), &nbytes))
	return uint64(nbytes), err
}

// PoolStats are the bytes of a device's memory pool.
type PoolStats struct {
	InUse uint64 // By arrays and scratch.
	Held  uint64 // From the system, with those in use.
	Peak  uint64 // Of those in use.
}

// PoolStats starts the device's pending work, and gives the pool's figures.
func (d *Device) PoolStats() (PoolStats, error) {
	var inUse, held, peak C.uint64_t
	err := check(C.WeftDevice_GetPoolStats(d.raw(), &inUse, &held, &peak))
	return PoolStats{InUse: uint64(inUse), Held: uint64(held), Peak: uint64(peak)}, err
}

// ResetPoolPeak starts the peak again from the bytes now in use.
func (d *Device) ResetPoolPeak() error { return check(C.WeftDevice_ResetPoolPeak(d.raw())) }

// NoPoolLimit is the limit that a pool starts with.
const NoPoolLimit uint64 = math.MaxUint64

// SetPoolLimit makes any allocation fail that would put more than nbytes in use.
func (d *Device) SetPoolLimit(nbytes uint64) error {
	return check(C.WeftDevice_SetPoolLimit(d.raw(), C.uint64_t(nbytes)))
}

// PoolLimit is the limit last set.
func (d *Device) PoolLimit() uint64 { return uint64(C.WeftDevice_GetPoolLimit(d.raw())) }

// TrimPool waits for the device, then gives the pool's unused memory back to the system.
func (d *Device) TrimPool() error { return check(C.WeftDevice_TrimPool(d.raw())) }

// DeviceKind tells the CPU from a GPU. See weft/device.h.
type DeviceKind int32

// The kinds of device.
const (
	KindCPU  DeviceKind = C.WEFT_DEVICE_KIND_CPU
	KindCUDA DeviceKind = C.WEFT_DEVICE_KIND_CUDA
)

// String gives the name.
func (kind DeviceKind) String() string {
	return nameOf(kind, C.WeftDeviceKind_GetName(C.int32_t(kind)))
}

func (DeviceKind) count() C.int32_t { return C.WeftDeviceKind_GetCount() }
