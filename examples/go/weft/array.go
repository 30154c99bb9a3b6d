package weft

// #include <weft/weft.h>
import "C"

import "unsafe"

// Array is a strided view of memory on a device.
type Array struct{ handle *C.WeftArray }

// adopt takes the result of a call. It reads out only here, once the call has stored it.
func adopt(status *C.WeftError, out **C.WeftArray) (*Array, error) {
	if err := check(status); err != nil {
		return nil, err
	}
	return &Array{*out}, nil
}

// Close releases the handle. A second call does nothing, and any other use gives an error.
func (a *Array) Close() {
	C.WeftArray_Release(a.handle)
	a.handle = nil
}

// DType is the element type's name, such as "int16".
func (a *Array) DType() string {
	return C.GoString(C.WeftDType_GetName(C.WeftArray_GetDType(a.handle)))
}

// Shape is a copy of the extent of each axis.
func (a *Array) Shape() []int64 {
	extents := (*int64)(unsafe.Pointer(C.WeftArray_GetShape(a.handle)))
	return append([]int64{}, unsafe.Slice(extents, C.WeftArray_GetNDim(a.handle))...)
}

// Size is the number of elements.
func (a *Array) Size() int64 { return int64(C.WeftArray_GetSize(a.handle)) }

// NBytes is the number of elements times the size of one.
func (a *Array) NBytes() uint64 { return uint64(C.WeftArray_GetNBytes(a.handle)) }

// On is a view whose work is queued on another stream. Weft orders the streams.
func (a *Array) On(stream *Stream) (*Array, error) {
	var out *C.WeftArray
	return adopt(C.WeftArray_OnStream(a.handle, stream.handle, &out), &out)
}

// Flatten is a view of a row-major array with one axis.
func (a *Array) Flatten() (*Array, error) {
	var out *C.WeftArray
	extent := C.int64_t(-1)
	return adopt(C.WeftArray_Reshape(a.handle, &extent, 1, &out), &out)
}

// Slice is a view of part of the first axis. Bounds are clamped.
func (a *Array) Slice(start, stop int64) (*Array, error) {
	var out *C.WeftArray
	return adopt(C.WeftArray_Slice(a.handle, 0, C.int64_t(start), C.int64_t(stop), 1, &out), &out)
}

// Float64 is a row-major copy, cast to float64.
func (a *Array) Float64() (*Array, error) {
	var out *C.WeftArray
	return adopt(C.WeftArray_Cast(a.handle, C.WEFT_DTYPE_FLOAT64, &out), &out)
}

// Abs is the magnitude of each element.
func (a *Array) Abs() (*Array, error) {
	var out *C.WeftArray
	return adopt(C.WeftArray_Unary(C.WEFT_OP_ABS, a.handle, &out), &out)
}

// AdjacentDifference is x[0], then x[i] - x[i-1], along the first axis.
func (a *Array) AdjacentDifference() (*Array, error) {
	var out *C.WeftArray
	status := C.WeftArray_AdjacentDifference(C.WEFT_OP_SUBTRACT, a.handle, 0, C.WEFT_SIDE_LEFT, &out)
	return adopt(status, &out)
}

// ArgMax waits for the position of the largest element that is not NaN, or -1 if there is none.
func (a *Array) ArgMax() (int64, error) {
	options := C.WeftReduceOptions{
		struct_size: C.sizeof_WeftReduceOptions,
		flags:       C.WEFT_REDUCE_SKIP_NAN,
	}
	var out *C.WeftArray
	status := C.WeftArray_Reduce(C.WEFT_REDUCTION_ARGMAX, a.handle, nil, C.WEFT_ALL_AXES, &options, &out)
	if err := check(status); err != nil {
		return 0, err
	}
	defer C.WeftArray_Release(out)
	var position int64
	err := check(C.WeftArray_ToHost(out, unsafe.Pointer(&position), C.sizeof_int64_t))
	return position, err
}

// Values waits, and brings the elements from start to stop of the first axis to the host.
func (a *Array) Values(start, stop int64) ([]float64, error) {
	part, err := a.Slice(start, stop)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	wide, err := part.Float64()
	if err != nil {
		return nil, err
	}
	defer wide.Close()
	values := make([]float64, wide.Size())
	if len(values) == 0 {
		return values, nil
	}
	// Weft is done with Go's memory when the call returns, as cgo requires.
	capacity := C.uint64_t(len(values) * C.sizeof_double)
	return values, check(C.WeftArray_ToHost(wide.handle, unsafe.Pointer(&values[0]), capacity))
}
