package weft_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	. "weft"
)

func TestErrorsWorkWithIsAndAs(t *testing.T) {
	err := fmt.Errorf("wrapped: %w", floats(1).Index(0, 5).Err())
	expectError(t, err, ErrOutOfRange)
	var details *Error
	if !errors.As(err, &details) || !strings.HasPrefix(details.Message, "WeftArray_Index: ") {
		t.Errorf("no details in %v", err)
	}
	if errors.Is(err, ErrInvalidArgument) {
		t.Errorf("%v matches another code", err)
	}
}

func TestTheFirstErrorTravelsAndNothingRuns(t *testing.T) {
	x := floats(1, 2)
	failed := x.Index(0, 5)
	_, indices := x.Add(failed).Reshape(-1).TopK(1)
	expectError(t, errorOf(ToSlice[int](indices)), failed.Err())
	expectEqual(t, indices.Shape(), nil)

	// As NULL, the failed bound would mean no bound, and the call would run.
	expectError(t, x.Clip(failed, 0, Into(x)).Err(), failed.Err())
	expectValues(t, x, 1, 2)
}

func TestErrorsInTheData(t *testing.T) {
	expectError(t, errorOf(ToSlice[float64](floats(1).Take(ints(3)))), ErrOutOfRange)

	singular := Zeros(device, Float64, 2, 2)
	expectError(t, errorOf(ToSlice[float64](singular.Inverse())), ErrSingular)
	status := Zeros(device, Bool)
	succeed(t, errorOf(ToSlice[float64](singular.Inverse(Status(status)))))
	expectValues(t, status, 1)
}

func TestAWaitOnTheSameThreadLeavesTheErrorWithItsArray(t *testing.T) {
	if device.Properties().Kind != KindCUDA {
		t.Skip("only a GPU reports a bad index late")
	}
	runtime.LockOSThread() // As if another goroutine waited on the thread that made the call.
	defer runtime.UnlockOSThread()
	for _, stream := range []*Stream{device.DefaultStream(), must(device.NewStream())} {
		for _, wait := range []func() error{stream.Synchronize, device.Synchronize} {
			taken := floats(1).On(stream).Take(ints(3))
			expectError(t, wait(), ErrOutOfRange)
			succeed(t, wait())
			expectError(t, errorOf(ToSlice[float64](taken)), ErrOutOfRange)
		}
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	x := floats(1, 2)
	for want, err := range map[string]error{
		"is a string":          x.Add("1").Err(),
		"is a <nil>":           x.Add(nil).Err(),
		"an array is nil":      x.MatMul(nil).Err(),
		"stream is NULL":       Zeros(nil, Bool).Err(),
		"32 bits":              x.Sum(Axis(1 << 32)).Err(),
		"zero byte":            x.SaveNpy("a\x00b"),
		"weft.Axis(-1) does":   x.Sum(Axis(0), Axis(-1)).Err(),
		"option Weights":       x.Sum(Weights(x)).Err(),
		"option Into":          Linspace(device, Float64, 0, 1, 2, Into(x)).Err(),
		"2 destinations":       x.Neg(Into(x, x)).Err(),
		"0 destinations":       x.Neg(Into()).Err(),
		"0 shifts":             x.Roll(nil).Err(),
		"1 lengths for 2":      x.FFT(Lengths{2}, Axes{0, 1}).Err(),
		"Count needs Into":     x.NonZero(Count(x)).Err(),
		"does not go with":     x.Repeat(1, Length(2), Into(x)).Err(),
		"1 strides for 2 axes": Wrap(cpu, nil, Bool, []int{1, 1}, WrapOptions{Strides: []int{1}}).Err(),
	} {
		if !errors.Is(err, ErrInvalidArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an invalid argument with %q", err, want)
		}
	}
}

func TestThePlacesOfAFailedArrayGiveErrors(t *testing.T) {
	failed := Zeros(device, Bool, -1)
	stream, owner, nothing := failed.Stream(), failed.Device(), func() error { return nil }
	for _, err := range []error{
		stream.Fuse(nothing), errorOf(stream.Capture(nothing)), stream.Flush(),
		owner.Synchronize(), errorOf(owner.NewStream()), owner.DefaultStream().Flush(),
	} {
		expectError(t, err, ErrInvalidArgument)
	}
	expectEqual(t, owner.Properties(), Properties{})
	succeed(t, stream.Close())
}
