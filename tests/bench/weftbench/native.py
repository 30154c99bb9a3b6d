"""CUB and Thrust, through the small library that tests/bench/native builds."""

import ctypes
import math
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import weft


class NotOfferedError(Exception):
    """The library has no such algorithm, or it was not built for these arrays."""


class Call(ctypes.Structure):
    """As in native/call.cuh."""

    _fields_ = (
        ("inputs", ctypes.c_void_p * 4),
        ("out", ctypes.c_void_p),
        ("count", ctypes.c_int64),
        ("parameter", ctypes.c_int64),
        ("stream", ctypes.c_void_p),
    )


class Library:
    def __init__(self, prefix: str, device: weft.Device) -> None:
        path = Path(os.environ["WEFT_LIBRARY"]).with_name("libweft-bench-native.so")
        self.functions = ctypes.CDLL(str(path))
        self.prefix, self.stream = prefix, device.default_stream
        self.native_stream = self.stream.native
        number = self.functions.cub_version()
        self.version = f"{number // 100_000}.{number // 100 % 1000}.{number % 100}"

    def empty(self, shape: tuple[int, ...], dtype: weft.DType | str) -> weft.Array:
        return weft.empty(shape, dtype=dtype, device=self.stream)

    def run(
        self, name: str, inputs: tuple[weft.Array, ...], out: weft.Array, count: int, parameter: int
    ) -> Call:
        function: Any = getattr(self.functions, f"{self.prefix}_{name}_{inputs[0].dtype}", None)
        takes_matrices = name == "adjacent_difference" or name.endswith("_rows")
        if function is None or not all(
            x.c_contiguous and (x.ndim == 1 or takes_matrices) for x in inputs
        ):
            raise NotOfferedError
        function.restype = ctypes.c_char_p
        with ExitStack() as accesses:
            addresses = tuple(accesses.enter_context(x.access(self.stream)) for x in inputs)
            out_address = accesses.enter_context(out.access(self.stream, write=True))
            call = Call(addresses, out_address, count, parameter, self.native_stream)
            if message := function(ctypes.byref(call)):
                raise RuntimeError(message.decode())
        return call

    def transform(
        self, name: str, *inputs: weft.Array, like: weft.Array | None = None, dtype: str = ""
    ) -> weft.Array:
        """One result for each element of `like`, which by default is the first input."""
        shape = (inputs[0] if like is None else like).shape
        out = self.empty(shape, dtype or inputs[0].dtype)
        self.run(name, inputs, out, shape[0], inputs[0].shape[0])
        return out

    def adjacent_difference(self, x: weft.Array) -> weft.Array:
        """Along the first axis."""
        out = self.empty(x.shape, x.dtype)
        self.run("adjacent_difference", (x,), out, math.prod(x.shape), math.prod(x.shape[1:]))
        return out

    def along(self, name: str, x: weft.Array, axis: int) -> weft.Array:
        """A sum, cumsum or sort of a vector, or of each row of a matrix."""
        if x.ndim == 1:
            return self.reduce(name, x) if name == "sum" else self.transform(name, x)
        if axis not in (1, -1):
            raise NotOfferedError
        out = self.empty(x.shape[:1] if name == "sum" else x.shape, x.dtype)
        self.run(f"{name}_rows", (x,), out, math.prod(x.shape), x.shape[1])
        return out

    def segmented_scan(self, x: weft.Array, offsets: weft.Array) -> weft.Array:
        out = self.empty(x.shape, x.dtype)
        self.run("segmented_scan", (x, offsets), out, x.shape[0], offsets.shape[0] - 1)
        return out

    def top(self, x: weft.Array, k: int) -> weft.Array:
        """Finds the positions too, but gives only the values."""
        out = self.empty((k,), x.dtype)
        self.run("top", (x,), out, x.shape[0], k)
        return out

    def adjacent_in_place(self, x: weft.Array) -> weft.Array:
        self.run("adjacent_in_place", (x,), x, x.shape[0], 0)
        return x

    def reduce(self, name: str, *inputs: weft.Array) -> weft.Array:
        out = self.empty((), "int64" if name == "argmax" else inputs[0].dtype)
        self.run(name, inputs, out, inputs[0].shape[0], 0)
        return out

    def select(self, name: str, dtype: Any, *inputs: weft.Array) -> weft.Array:
        """Waits for the number selected, as every library with a result of that size must."""
        count = inputs[0].shape[0]
        out = self.empty((count,), dtype)
        return out[: self.run(name, inputs, out, count, 0).parameter]

    def histogram(self, x: weft.Array, bins: int) -> weft.Array:
        """Over [0, 1)."""
        out = self.empty((bins,), "int32")
        self.run("histogram", (x,), out, x.shape[0], bins)
        return out
