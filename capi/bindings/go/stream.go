package weft

// #include <weft/weft.h>
import "C"

import "time"

// Stream is a queue of work on one device. See weft/stream.h.
type Stream struct{ handle *handle[*C.WeftStream] }

// owner lets the nil stream of a failed array act as a closed one.
func (s *Stream) owner() *handle[*C.WeftStream] {
	if s == nil {
		return nil
	}
	return s.handle
}

// Place is where an array is made: a *Stream, or a *Device for its default stream.
type Place interface{ streamFor(*call) *C.WeftStream }

func (d *Device) streamFor(*call) *C.WeftStream {
	return C.WeftDevice_GetDefaultStream(d.raw())
}

func (s *Stream) streamFor(c *call) *C.WeftStream {
	if s == nil {
		return nil
	}
	return borrow(c, s.handle)
}

// stream gives NULL for nil, which a C function either refuses or has a meaning for.
func (c *call) stream(place Place) *C.WeftStream {
	if place == nil {
		return nil
	}
	return place.streamFor(c)
}

func ownStream(pointer *C.WeftStream) *Stream {
	return &Stream{own(pointer, func(stream *C.WeftStream) { C.WeftStream_Release(stream) })}
}

// retainStream wraps a borrowed pointer, and gives nil for NULL.
func retainStream(pointer *C.WeftStream) *Stream {
	if pointer == nil {
		return nil
	}
	C.WeftStream_Retain(pointer)
	return ownStream(pointer)
}

func adoptStream(pointer *C.WeftStream) (*Stream, error) {
	if err := addRuntimeFlags(pointer); err != nil {
		C.WeftStream_Release(pointer)
		return nil, err
	}
	return ownStream(pointer), nil
}

// NewStream makes a queue whose work may overlap that of others.
func (d *Device) NewStream() (*Stream, error) { return d.NewPriorityStream(0) }

// NewPriorityStream is NewStream with a priority, from 0 up. A higher one runs sooner.
func (d *Device) NewPriorityStream(priority int) (*Stream, error) {
	options := C.WeftStreamOptions{struct_size: C.sizeof_WeftStreamOptions,
		priority: C.int64_t(priority)}
	var pointer *C.WeftStream
	if err := check(C.WeftStream_Create(d.raw(), &options, &pointer)); err != nil {
		return nil, err
	}
	return adoptStream(pointer)
}

// Close releases the stream. Queued work still runs, and arrays keep their stream alive.
func (s *Stream) Close() error { return s.owner().close() }

// Device is the stream's device, or nil after Close.
func (s *Stream) Device() *Device {
	return fact(s.owner(), func(stream *C.WeftStream) *Device {
		return deviceOf(C.WeftStream_GetDevice(stream))
	})
}

// Synchronize waits for everything queued on the stream.
func (s *Stream) Synchronize() error {
	return do(func(c *call) *C.WeftError { return C.WeftStream_Synchronize(c.stream(s)) })
}

// Done reports whether everything queued on the stream has finished.
func (s *Stream) Done() (bool, error) {
	var done C.int32_t
	err := do(func(c *call) *C.WeftError { return C.WeftStream_Query(c.stream(s), &done) })
	return done != 0, err
}

// WaitFor holds the stream's later work until the event has happened.
func (s *Stream) WaitFor(event *Event) error {
	return do(func(c *call) *C.WeftError {
		return C.WeftStream_WaitEvent(c.stream(s), borrow(c, event.handle))
	})
}

// Event is a point in a stream's work.
type Event struct{ handle *handle[*C.WeftEvent] }

// Record makes an event that happens when the work now queued has finished.
func (s *Stream) Record() (*Event, error) {
	var pointer *C.WeftEvent
	err := do(func(c *call) *C.WeftError { return C.WeftEvent_Record(c.stream(s), &pointer) })
	if err != nil {
		return nil, err
	}
	return &Event{own(pointer, func(event *C.WeftEvent) { C.WeftEvent_Release(event) })}, nil
}

// Close releases the event.
func (e *Event) Close() error { return e.handle.close() }

// Done reports whether the event has happened.
func (e *Event) Done() (bool, error) {
	var done C.int32_t
	err := do(func(c *call) *C.WeftError { return C.WeftEvent_Query(borrow(c, e.handle), &done) })
	return done != 0, err
}

// Synchronize waits for the event.
func (e *Event) Synchronize() error {
	return do(func(c *call) *C.WeftError { return C.WeftEvent_Synchronize(borrow(c, e.handle)) })
}

// Since waits for two events of one device, and gives the time from start to e.
func (e *Event) Since(start *Event) (time.Duration, error) {
	var seconds C.double
	err := do(func(c *call) *C.WeftError {
		return C.WeftEvent_GetElapsed(borrow(c, start.handle), borrow(c, e.handle), &seconds)
	})
	return time.Duration(float64(seconds) * float64(time.Second)), err
}
