package weft

// #include <weft/weft.h>
import "C"

import "runtime"

// FusionFlags control how a stream joins calls into kernels. See weft/fusion.h.
type FusionFlags uint64

// The fusion flags.
const (
	FusionOff    FusionFlags = C.WEFT_FUSION_OFF     // Each call is queued before it returns.
	FusionAtOnce FusionFlags = C.WEFT_FUSION_AT_ONCE // Calls are fused from their first run.
	// FusionCollectedHandles says that handles are released late. It is always set.
	FusionCollectedHandles FusionFlags = C.WEFT_FUSION_COLLECTED_HANDLES
	// FusionSharedThreads keeps one goroutine's wait from taking away the error of another's array.
	// It is always set.
	FusionSharedThreads FusionFlags = C.WEFT_FUSION_SHARED_THREADS
)

const runtimeFlags = FusionCollectedHandles | FusionSharedThreads

func addRuntimeFlags(stream *C.WeftStream) error {
	flags := C.WeftStream_GetFusionFlags(stream) | C.uint64_t(runtimeFlags)
	return check(C.WeftStream_SetFusionFlags(stream, flags))
}

// FusionFlags gives the stream's flags.
func (s *Stream) FusionFlags() FusionFlags {
	return fact(s.owner(), func(stream *C.WeftStream) FusionFlags {
		return FusionFlags(C.WeftStream_GetFusionFlags(stream))
	})
}

// SetFusionFlags replaces the stream's flags, but keeps those that are always set.
func (s *Stream) SetFusionFlags(flags FusionFlags) error {
	return do(func(c *call) *C.WeftError {
		return C.WeftStream_SetFusionFlags(c.stream(s), C.uint64_t(flags|runtimeFlags))
	})
}

// Flush starts the stream's pending work, and does not wait for a GPU to finish it.
func (s *Stream) Flush() error {
	return do(func(c *call) *C.WeftError { return C.WeftStream_Flush(c.stream(s)) })
}

// Fuse runs body in a fusion scope, where the calling goroutine's calls may be pending even on
// shared memory, such as that of [Wrap]. The scope ends even if body fails or panics.
func (s *Stream) Fuse(body func() error) (err error) {
	if !s.owner().enter() {
		return ErrClosed
	}
	defer s.owner().leave()
	runtime.LockOSThread() // A scope belongs to the thread that began it.
	defer runtime.UnlockOSThread()

	if err := check(C.WeftStream_BeginFusion(s.handle.pointer)); err != nil {
		return err
	}
	defer func() {
		if endErr := check(C.WeftStream_EndFusion(s.handle.pointer)); err == nil {
			err = endErr
		}
	}()
	return body()
}
