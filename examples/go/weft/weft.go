// Package weft is a small binding of Weft.
//
// Every method may be called from any goroutine. None is locked to its thread, since Weft keeps
// nothing per thread: no current device and no last error.
//
// The garbage collector cannot see device memory, so whoever makes a value closes it, once no
// other goroutine is using it. Views and queued work keep their memory alive by themselves.
package weft

// #cgo LDFLAGS: -lweft
// #include <weft/weft.h>
import "C"

import (
	"syscall"
	"unsafe"
)

// Error says why a call failed.
type Error struct {
	Code    int // One of the WEFT_ERROR_ constants.
	Message string
}

func (e *Error) Error() string { return e.Message }

// check copies and releases what a call returned.
func check(status *C.WeftError) error {
	if status == nil {
		return nil
	}
	defer C.WeftError_Release(status)
	return &Error{int(C.WeftError_GetCode(status)), C.GoString(C.WeftError_GetMessage(status))}
}

// Device is the CPU or one GPU.
type Device struct{ handle *C.WeftDevice }

// Open gives the device that WEFT_DEVICE names, else the best there is.
func Open() (*Device, error) {
	var handle *C.WeftDevice
	if err := check(C.WeftDevice_Open(nil, &handle)); err != nil {
		return nil, err
	}
	return &Device{handle}, nil
}

// Close releases the handle. A second call does nothing.
func (d *Device) Close() {
	C.WeftDevice_Release(d.handle)
	d.handle = nil
}

// Name is the maker's name for the device.
func (d *Device) Name() string { return C.GoString(C.WeftDevice_GetName(d.handle)) }

// GlobalMemSize is the device's memory in bytes.
func (d *Device) GlobalMemSize() uint64 { return uint64(C.WeftDevice_GetGlobalMemSize(d.handle)) }

// LocalMemSize is a block's shared memory, or the first-level cache, in bytes.
func (d *Device) LocalMemSize() uint64 { return uint64(C.WeftDevice_GetLocalMemSize(d.handle)) }

// BytesInUse is the memory of the device's pool that arrays hold.
func (d *Device) BytesInUse() (uint64, error) {
	var nbytes C.uint64_t
	err := check(C.WeftDevice_GetPoolStats(d.handle, &nbytes, nil, nil))
	return uint64(nbytes), err
}

// Load reads a .npy file.
func (d *Device) Load(path string) (*Array, error) {
	text, err := syscall.BytePtrFromString(path) // Unlike C.CString, it refuses a zero byte.
	if err != nil {
		return nil, err
	}
	var out *C.WeftArray
	stream := C.WeftDevice_GetDefaultStream(d.handle)
	return adopt(C.WeftArray_LoadNpy(stream, (*C.char)(unsafe.Pointer(text)), &out), &out)
}

// Stream is a queue of work on one device.
type Stream struct{ handle *C.WeftStream }

// NewStream makes a queue whose work may overlap that of others.
func (d *Device) NewStream() (*Stream, error) {
	var handle *C.WeftStream
	if err := check(C.WeftStream_Create(d.handle, nil, &handle)); err != nil {
		return nil, err
	}
	return &Stream{handle}, nil
}

// Close releases the handle; queued work still runs. A second call does nothing.
func (s *Stream) Close() {
	C.WeftStream_Release(s.handle)
	s.handle = nil
}
