"""Times CuPy's RawKernel as launch_rows.cpp times Weft: same kernel, sizes and clock."""

import statistics
import time
from collections.abc import Callable

import cupy
import numpy as np

SIZE = 1024
BLOCK = 256
TURNS = 15
CALLS_PER_TURN = 1000

SOURCE = """
extern "C" __global__ void axpy(const float* x, const float* y, float* out, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];
}
"""


def seconds_per_call(call: Callable[[], None], wait: Callable[[], None]) -> float:
    """Return the wall time of many calls and one wait, divided by their number."""
    wait()
    start = time.perf_counter()
    for _ in range(CALLS_PER_TURN):
        call()
    wait()
    return (time.perf_counter() - start) / CALLS_PER_TURN


def main() -> None:
    """Check the kernel's result, then print the median cost of a launch."""
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = cupy.arange(SIZE, dtype=np.float32)
        y = cupy.ones(SIZE, dtype=np.float32)
        out = cupy.empty_like(x)
        kernel = cupy.RawKernel(SOURCE, "axpy")
        grid, block = (SIZE // BLOCK,), (BLOCK,)
        arguments = (x, y, out, np.float32(2), np.int32(SIZE))

        def launch() -> None:
            kernel(grid, block, arguments)

        launch()
        np.testing.assert_array_equal(out.get(), 2 * np.arange(SIZE) + 1)
        turns = [seconds_per_call(launch, stream.synchronize) for _ in range(TURNS)]

    microseconds = statistics.median(turns) * 1e6
    print(f"launch a user kernel: CuPy {cupy.__version__} RawKernel {microseconds:.2f} us")


if __name__ == "__main__":
    main()
