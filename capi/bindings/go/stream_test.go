package weft_test

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	. "weft"
)

func TestDevices(t *testing.T) {
	if must(OpenAt(0)) != cpu || Zeros(device, Bool).Stream().Device() != device {
		t.Error("a device exists twice")
	}
	expectError(t, errorOf(OpenAt(DeviceCount())), ErrInvalidArgument)
	expectEqual(t, cpu.Properties().Kind, KindCPU)
	expectEqual(t, cpu.Properties().MaxGridShape, []int{1, 1, 1})
	number := VersionNumber()
	expectEqual(t, Version(), fmt.Sprintf("%d.%d.%d", number/1e6, number/1e3%1e3, number%1e3))
}

func TestEveryStreamHasTheRuntimesFlags(t *testing.T) {
	const always = FusionCollectedHandles | FusionSharedThreads
	changed := must(device.NewStream())
	succeed(t, changed.SetFusionFlags(FusionOff))
	expectEqual(t, changed.FusionFlags(), FusionOff|always)
	for _, stream := range []*Stream{
		device.DefaultStream(), must(device.NewPriorityStream(1)), must(device.WrapStream(nil, nil)),
	} {
		expectEqual(t, stream.FusionFlags()&always, always)
	}
}

func TestEvents(t *testing.T) {
	stream := must(device.NewStream())
	start := must(device.DefaultStream().Record())
	succeed(t, stream.WaitFor(start))
	end := must(stream.Record())
	succeed(t, end.Synchronize())
	succeed(t, errorOf(end.Since(start)))
	expectEqual(t, []bool{must(start.Done()), must(stream.Done())}, []bool{true, true})

	end.Close()
	expectError(t, stream.WaitFor(end), ErrClosed)
	stream.Close()
	expectError(t, Zeros(stream, Bool).Err(), ErrClosed)
}

// inviteAnotherThread would move the caller off its thread, were it not locked there: a goroutine
// that ends while locked takes its thread along.
func inviteAnotherThread() {
	for i := 0; i < 20; i++ {
		done := make(chan struct{})
		go func() {
			runtime.LockOSThread()
			close(done)
		}()
		<-done
	}
}

func TestAFusionScopeStaysOnItsThread(t *testing.T) {
	stream := must(cpu.NewStream())
	succeed(t, stream.SetFusionFlags(FusionAtOnce))
	memory, address := foreignMemory(t, 1, 2, 3, 4)
	x := Wrap(stream, address, Uint8, []int{4}, WrapOptions{})

	before := cpu.KernelCount()
	succeed(t, stream.Fuse(func() error {
		squares := x.Square()
		defer squares.Close()
		inviteAnotherThread()
		return x.Add(squares, Into(x)).Err()
	}))
	expectEqual(t, memory, []byte{2, 6, 12, 20})
	expectEqual(t, cpu.KernelCount()-before, 1)

	expectEqual[any](t, panicOf(func() { _ = stream.Fuse(func() error { panic("in the scope") }) }),
		"in the scope")
	succeed(t, x.Assign(9))
	expectEqual(t, memory, []byte{9, 9, 9, 9})
}

func TestAGraphReplays(t *testing.T) {
	stream := must(device.NewStream())
	x, elsewhere := floats(1, 2).On(stream), floats(1)
	graph := must(stream.Capture(func() error {
		expectEqual(t, stream.IsCapturing(), true)
		inviteAnotherThread()
		expectError(t, elsewhere.Neg().Err(), ErrInvalidArgument) // Only the capture's thread is refused.
		return x.Add(x.Mul(2), Into(x)).Err()
	}))
	expectValues(t, x, 1, 2)
	succeed(t, graph.Launch())
	succeed(t, graph.LaunchOn(graph.Stream()))
	expectValues(t, x, 9, 18)
}

func TestAFailedCaptureIsDropped(t *testing.T) {
	stream, failure := must(device.NewStream()), errors.New("no more")
	expectError(t, errorOf(stream.Capture(func() error { return failure })), failure)
	expectEqual(t, stream.IsCapturing(), false)
	expectEqual[any](t, panicOf(func() { _, _ = stream.Capture(func() error { panic(failure) }) }),
		failure)
	expectEqual(t, stream.IsCapturing(), false)
}

// exchange makes each call of a communicator, plain and then with Into.
func exchange(comm *Comm) (plain, filled *Array) {
	rank := comm.Rank()
	x := FromSlice(must(comm.Device().NewStream()), []int{10 * rank, 10*rank + 1})
	var results, destinations []*Array
	for _, operation := range []func(...Option) *Array{
		with2(comm.AllReduce, ReduceSum, x),
		with(comm.AllGather, x),
		with2(comm.Broadcast, x, 1),
		func(o ...Option) *Array { return comm.SendRecv(x, 1-rank, 1-rank, o...) },
		func(o ...Option) *Array { return comm.AllToAll(x, []int{1, 1}, []int{1, 1}, o...) },
	} {
		result := operation()
		results = append(results, result.Reshape(-1))
		destinations = append(destinations, operation(Into(blankLike(result))).Reshape(-1))
	}
	return Concat(results), Concat(destinations)
}

func TestGoroutinesAsRanks(t *testing.T) {
	id := must(cpu.NewCommID())
	var plain, filled [2]*Array
	var ranks sync.WaitGroup
	for rank := range plain {
		ranks.Add(1)
		go func(rank int) {
			defer ranks.Done()
			comm := must(cpu.Join(id, len(plain), rank, time.Minute))
			defer comm.Close()
			plain[rank], filled[rank] = exchange(comm)
		}(rank)
	}
	ranks.Wait()
	for rank, want := range []values{
		{10, 12, 0, 1, 10, 11, 10, 11, 10, 11, 0, 10},
		{10, 12, 0, 1, 10, 11, 10, 11, 0, 1, 1, 11},
	} {
		expectValues(t, plain[rank], want...)
		expectValues(t, filled[rank], want...)
	}
}
