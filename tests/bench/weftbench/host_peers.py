"""CuPy and PyTorch on the host's costs, with the sizes and the clock of the C++ rows."""

import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from .contenders import Call, Contender
from .measure import describe
from .timing import seconds_for

# Seconds, and the reasons of failures, by peer.
Outcome: TypeAlias = tuple[dict[str, float], dict[str, str]]

SIZE = 1024
BLOCK = 256

AXPY = """
extern "C" __global__ void axpy(const float* x, const float* y, float* out, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];
}
"""


def cost_of(call: Call, peer: Contender) -> float:
    peer.wait(call())
    return statistics.median(seconds_for(1000, call, peer.wait) for _ in range(15)) / 1000


def launch_in_cupy(peer: Contender) -> float:
    cupy = peer.library
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.arange(SIZE, dtype=np.float32)
        y, out = cupy.ones_like(x), cupy.empty_like(x)
        kernel = cupy.RawKernel(AXPY, "axpy")
        grid, block = (SIZE // BLOCK,), (BLOCK,)
        arguments = x, y, out, np.float32(2), np.int32(SIZE)
        seconds = cost_of(lambda: kernel(grid, block, arguments), peer)
        np.testing.assert_array_equal(out.get(), 2 * np.arange(SIZE) + 1)
    return seconds


def ones(peer: Contender) -> Any:
    library = peer.library
    place = {"device": "cuda"} if library.__name__ == "torch" else {}
    return library.ones(SIZE, dtype=library.float32, **place)


def small_add(peer: Contender) -> float:
    a, b = ones(peer), ones(peer)
    return cost_of(lambda: a + b, peer)


def first_call(peer: Contender, make: Callable[[float], Callable[..., Any]]) -> float:
    """A random constant in the formula keeps it out of every cache."""
    x = ones(peer)

    def once() -> float:
        constant = 1 + secrets.randbelow(2**22) / 2**22
        return seconds_for(1, lambda: make(constant)(x, x, x, x), peer.wait)

    return statistics.median(once() for _ in range(3))


def first_call_in_cupy(peer: Contender) -> float:
    def make(constant: float) -> Any:
        body = f"out = a*b + c*sin(d) + {constant}f"
        return peer.library.ElementwiseKernel("T a, T b, T c, T d", "T out", body)

    return first_call(peer, make)


def first_call_in_torch(peer: Contender) -> float:
    def make(constant: float) -> Any:
        peer.library.compiler.reset()
        return peer.library.compile(
            lambda a, b, c, d: a * b + c * d.sin() + constant, dynamic=False
        )

    return first_call(peer, make)


def process_start(peer: Contender) -> float:
    array = {"cupy": "cupy.array([21.0])", "torch": "torch.tensor([21.0], device='cuda')"}
    name = peer.library.__name__
    program = f"import {name}, os; x = {array[name]}; os._exit((x + x).item() != 42)"
    if name == "cupy":
        x = peer.library.array([21.0])
        peer.wait(x + x)  # Puts the kernel in its cache on disk.
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], check=True)
    return time.perf_counter() - start


# By the names of the C++ rows.
COSTS: dict[str, dict[str, Callable[[Contender], float]]] = {
    "launch a user kernel": {"CuPy": launch_in_cupy},
    "small add, 1,024 elements": {"CuPy": small_add, "PyTorch": small_add},
    "new expression, cold": {"CuPy": first_call_in_cupy, "compiled": first_call_in_torch},
    "process start to first result": {"CuPy": process_start, "PyTorch": process_start},
}


def measure(row: str, peers: Mapping[str, Contender]) -> Outcome:
    seconds, failures = {}, {}
    for name, cost in COSTS.get(row, {}).items():
        try:
            if name in peers:
                seconds[name] = cost(peers[name])
        except Exception as error:
            failures[name] = describe(error)
    return seconds, failures
