// Demo finds the largest step in a signal, on the best device. Many goroutines search a part each,
// on a stream of their own.
//
//	go run . FILE.npy
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"sync"

	"demo/weft"
)

const goroutines = 32

type step struct {
	value float64
	index int64
}

// findSteps gives x[0], then x[i] - x[i-1], in float64 so that no step wraps around.
func findSteps(x *weft.Array) (*weft.Array, error) {
	wide, err := x.Float64()
	if err != nil {
		return nil, err
	}
	defer wide.Close()
	signal, err := wide.Flatten()
	if err != nil {
		return nil, err
	}
	defer signal.Close()
	return signal.AdjacentDifference()
}

// searchPart gives the first step of the largest magnitude, or nil if all are NaN.
func searchPart(device *weft.Device, steps *weft.Array, start, stop int64) (*step, error) {
	stream, err := device.NewStream()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	own, err := steps.On(stream)
	if err != nil {
		return nil, err
	}
	defer own.Close()
	part, err := own.Slice(start, stop)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	magnitudes, err := part.Abs()
	if err != nil {
		return nil, err
	}
	defer magnitudes.Close()

	position, err := magnitudes.ArgMax()
	if err != nil || position < 0 {
		return nil, err
	}
	values, err := part.Values(position, position+1)
	if err != nil {
		return nil, err
	}
	return &step{values[0], start + position}, nil
}

// search is searchPart for all steps. Element 0 is no step.
func search(device *weft.Device, steps *weft.Array) (*step, error) {
	var found [goroutines]*step
	var failures [goroutines]error
	var searchers sync.WaitGroup
	length := steps.Size()/goroutines + 1
	for i := int64(0); 1+i*length < steps.Size(); i++ {
		searchers.Add(1)
		go func(i int64) {
			defer searchers.Done()
			found[i], failures[i] = searchPart(device, steps, 1+i*length, 1+(i+1)*length)
		}(i)
	}
	searchers.Wait()

	var largest *step
	for i, candidate := range found {
		if failures[i] != nil {
			return nil, failures[i]
		}
		if candidate != nil && (largest == nil || math.Abs(candidate.value) > math.Abs(largest.value)) {
			largest = candidate
		}
	}
	return largest, nil
}

func describeSignal(device *weft.Device, path string) error {
	x, err := device.Load(path)
	if err != nil {
		return err
	}
	defer x.Close()
	fmt.Println("array         ", x.DType(), x.Shape())
	fmt.Println("nbytes        ", x.NBytes())

	steps, err := findSteps(x)
	if err != nil {
		return err
	}
	defer steps.Close()
	first, err := steps.Values(1, 4)
	if err != nil {
		return err
	}
	fmt.Println("first steps   ", first)

	largest, err := search(device, steps)
	switch {
	case err != nil:
		return err
	case largest == nil:
		fmt.Println("largest step   none")
	default:
		fmt.Println("largest step  ", largest.value, "at index", largest.index)
	}
	return nil
}

func run(path string) error {
	device, err := weft.Open()
	if err != nil {
		return err
	}
	defer device.Close()
	fmt.Println("device        ", device.Name())
	fmt.Println("global memory ", device.GlobalMemSize())
	fmt.Println("local memory  ", device.LocalMemSize())
	if err := describeSignal(device, path); err != nil {
		return err
	}
	inUse, err := device.BytesInUse()
	if err != nil {
		return err
	}
	fmt.Println("bytes in use  ", inUse)
	return nil
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: demo FILE.npy")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal("demo: ", err)
	}
}
