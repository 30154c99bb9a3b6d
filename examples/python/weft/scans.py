"""Scans, segments and runs. Each makes a new array, or writes to `out` and returns that."""

import ctypes
from typing import Any

from numpy.typing import DTypeLike

from .array import Array, Operand, as_array, dtype_constant
from .library import constant, i32, lib, u64
from .operations import compute, reduce_options

SCAN_EXCLUSIVE, SCAN_REVERSED, SCAN_SKIP_NAN = 1, 2, 4


class ScanOptions(ctypes.Structure):
    _fields_ = (("struct_size", u64), ("flags", u64), ("dtype", i32), ("reserved", i32))


def scan_options(
    exclusive: bool = False,
    reverse: bool = False,
    skip_nan: bool = False,
    dtype: DTypeLike | None = None,
) -> object:
    flags = SCAN_EXCLUSIVE * exclusive | SCAN_REVERSED * reverse | SCAN_SKIP_NAN * skip_nan
    wanted = 0 if dtype is None else dtype_constant(dtype)
    return ctypes.byref(ScanOptions(ctypes.sizeof(ScanOptions), flags, wanted))


def scan(
    reduction: str, x: Array, axis: int = -1, out: Array | None = None, **options: Any
) -> Array:
    """The running "sum", "prod", "min" or "max", with the options of scan_options()."""
    kind = constant("Reduction", reduction)
    return compute("WeftArray_Scan", out, kind, x, axis, scan_options(**options))


def linear_scan(
    a: Operand,
    b: Operand,
    initial: "Operand | None" = None,
    axis: int = -1,
    out: Array | None = None,
    **options: Any,
) -> Array:
    """Solves y[i] = a[i] * y[i-1] + b[i]."""
    operands = [None if x is None else as_array(x) for x in (a, b, initial)]
    return compute("WeftArray_LinearScan", out, *operands, axis, scan_options(**options))


def segmented_scan(
    reduction: str,
    x: Array,
    offsets: Array,
    axis: int = -1,
    out: Array | None = None,
    **options: Any,
) -> Array:
    kind = constant("Reduction", reduction)
    return compute("WeftArray_SegmentedScan", out, kind, x, offsets, axis, scan_options(**options))


def segmented_reduce(
    reduction: str,
    x: Array,
    offsets: Array,
    axis: int = -1,
    out: Array | None = None,
    **options: Any,
) -> Array:
    arguments = constant("Reduction", reduction), x, offsets, axis, reduce_options(**options)
    return compute("WeftArray_SegmentedReduce", out, *arguments)


def several_results(count: int, function: Any, *arguments: object) -> list[Array]:
    results = [Array(lambda _out: None) for _ in range(count)]
    function(*arguments, *(ctypes.byref(result._as_parameter_) for result in results))
    return results


def run_length_encode(x: Array) -> list[Array]:
    """The values, counts and offsets of the runs of equal neighbours."""
    return several_results(3, lib.WeftArray_RunLengthEncode, x)


def reduce_by_key(
    reduction: str, x: Array, keys: Array, axis: int = -1, **options: Any
) -> list[Array]:
    """The key of each run of keys, and the reduction of `x` over it."""
    arguments = constant("Reduction", reduction), x, keys, axis, reduce_options(**options)
    return several_results(2, lib.WeftArray_ReduceByKey, *arguments)
