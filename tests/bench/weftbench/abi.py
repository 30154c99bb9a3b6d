"""The calls of the C ABI that a benchmark needs and the example binding leaves out."""

import ctypes
from collections.abc import Sequence
from ctypes import byref
from typing import Any, NamedTuple

from numpy.typing import DTypeLike

import weft
from weft.array import dtype_constant
from weft.library import counted, i32, i64, lib, ptr, raise_on_error, text, u64

DEVICE_KIND_CPU = 1
ARRAY_C_CONTIGUOUS = 2


def plain(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((name, lib))


def fallible(name: str, *parameters: Any) -> Any:
    function = plain(name, ptr, *parameters)
    function.errcheck = lambda error, _function, _arguments: raise_on_error(error)
    return function


get_version = plain("Weft_GetVersionString", text)
get_kind = plain("WeftDevice_GetKind", i32, ptr)
get_ordinal = plain("WeftDevice_GetOrdinal", i32, ptr)
get_stream = plain("WeftDevice_GetDefaultStream", ptr, ptr)
get_native = plain("WeftStream_GetNative", ptr, ptr)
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


def native_stream(device: weft.Device) -> int:
    return int(get_native(get_stream(device)))


def pool(device: weft.Device) -> Pool:
    counts = u64(), u64(), u64()
    get_pool_stats(device, *map(byref, counts))
    return Pool(*(count.value for count in counts))


def empty(device: weft.Device, shape: Sequence[int], dtype: DTypeLike) -> weft.Array:
    return weft.Array(make_empty, get_stream(device), dtype_constant(dtype), *counted(i64, shape))


def sliding_window(x: weft.Array, width: int) -> weft.Array:
    return weft.Array(make_windows, x, 0, width)
