"""The calls of the C ABI that a benchmark needs and the example binding leaves out."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import byref
from typing import Any, NamedTuple

from numpy.typing import DTypeLike

import weft
from weft.array import dtype_constant
from weft.library import counted, i32, i64, lib, ptr, raise_on_error, text, u64

DEVICE_KIND_CPU = 1
ARRAY_C_CONTIGUOUS = 2
# Release 1.0, which can be loaded for comparison, runs each call before it returns.
HAS_FUSION = hasattr(lib, "WeftStream_Flush")


def plain(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((name, lib))


def fallible(name: str, *parameters: Any) -> Any:
    function = plain(name, ptr, *parameters)
    function.errcheck = lambda error, _function, _arguments: raise_on_error(error)
    return function


get_version = plain("Weft_GetVersionString", text)
get_kind = plain("WeftDevice_GetKind", i32, ptr)
get_ordinal = plain("WeftDevice_GetOrdinal", i32, ptr)
get_flags = plain("WeftArray_GetFlags", u64, ptr)
trim_pool = fallible("WeftDevice_TrimPool", ptr)
reset_pool_peak = fallible("WeftDevice_ResetPoolPeak", ptr)
get_pool_stats = fallible("WeftDevice_GetPoolStats", ptr, ptr, ptr, ptr)
make_empty = fallible("WeftArray_Empty", ptr, i32, ptr, i32, ptr)
make_windows = fallible("WeftArray_SlidingWindow", ptr, i32, i64, ptr)


class Pool(NamedTuple):
    in_use: int
    held: int
    peak: int


def version() -> str:
    return str(get_version().decode())


def is_gpu(device: weft.Device) -> bool:
    return bool(get_kind(device) != DEVICE_KIND_CPU)


def is_contiguous(array: weft.Array) -> bool:
    return bool(get_flags(array) & ARRAY_C_CONTIGUOUS)


def start(device: weft.Device) -> None:
    """Queues what is pending. A result that is released before this is never computed."""
    if HAS_FUSION:
        device.default_stream.flush()


@contextmanager
def fusion_flag(device: weft.Device, flag: weft.Fusion) -> Iterator[None]:
    if not HAS_FUSION:
        yield
        return
    stream = device.default_stream
    usual = stream.fusion_flags
    stream.fusion_flags = usual | flag
    try:
        yield
    finally:
        stream.fusion_flags = usual


def pool(device: weft.Device) -> Pool:
    counts = u64(), u64(), u64()
    get_pool_stats(device, *map(byref, counts))
    return Pool(*(count.value for count in counts))


def empty(device: weft.Device, shape: Sequence[int], dtype: DTypeLike) -> weft.Array:
    stream = device.default_stream
    return weft.Array(make_empty, stream, dtype_constant(dtype), *counted(i64, shape))


def sliding_window(x: weft.Array, width: int) -> weft.Array:
    return weft.Array(make_windows, x, 0, width)
