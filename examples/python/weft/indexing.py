"""Selecting by a mask, and reading and writing through arrays of indices."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from .array import Array, Operand, as_array
from .library import i32, i64, lib, ptr, raise_on_error, u64
from .operations import compute, handle_list

NONZERO_FLAT, INDEX_REPEATABLE, INDEX_UNIQUE = 1, 4, 8
MODES = {"raise": 0, "clip": 1, "wrap": 2}
SCATTERS = {"set": 1, "add": 2, "min": 3, "max": 4}

Mode: TypeAlias = Literal["raise", "clip", "wrap"]
How: TypeAlias = Literal["set", "add", "min", "max"]

SIGNATURES: dict[str, tuple[Any, ...]] = {
    "WeftArray_Select": (ptr, ptr, ptr),
    "WeftArray_SelectInto": (ptr, ptr, ptr, ptr),
    "WeftArray_NonZero": (ptr, u64, ptr),
    "WeftArray_NonZeroInto": (ptr, u64, ptr, ptr),
    "WeftArray_Take": (ptr, ptr, i32, u64, ptr),
    "WeftArray_TakeInto": (ptr, ptr, i32, u64, ptr),
    "WeftArray_TakeAlongAxis": (ptr, ptr, i32, u64, ptr),
    "WeftArray_TakeAlongAxisInto": (ptr, ptr, i32, u64, ptr),
    "WeftArray_Gather": (ptr, ptr, i32, i32, u64, ptr),
    "WeftArray_GatherInto": (ptr, ptr, i32, i32, u64, ptr),
    "WeftArray_ScatterInto": (i32, ptr, ptr, i32, i32, u64, ptr),
    "WeftArray_ScatterAlongAxisInto": (i32, ptr, ptr, i32, u64, ptr),
    "WeftArray_Repeat": (ptr, ptr, i32, i64, ptr),
    "WeftArray_RepeatInto": (ptr, ptr, i32, ptr),
}
for name, types in SIGNATURES.items():
    function = getattr(lib, name)
    function.restype, function.argtypes = ptr, types
    function.errcheck = lambda error, _function, _arguments: raise_on_error(error)


def select(x: Array, mask: Array, out: Array | None = None, count: Array | None = None) -> Array:
    """x[mask]. With `out` it does not wait, and the 0-d `count` is told how many were true."""
    if out is None:
        return Array(lib.WeftArray_Select, x, mask)
    lib.WeftArray_SelectInto(x, mask, out, count)
    return out


def nonzero(
    x: Array, out: Array | None = None, count: Array | None = None, *, flat: bool = False
) -> Array:
    """One row of coordinates for each axis, or row-major positions. `out` is as for select."""
    flags = NONZERO_FLAT if flat else 0
    if out is None:
        return Array(lib.WeftArray_NonZero, x, flags)
    lib.WeftArray_NonZeroInto(x, flags, out, count)
    return out


def take(
    x: Array, indices: Operand, axis: int = 0, mode: Mode = "raise", out: Array | None = None
) -> Array:
    return compute("WeftArray_Take", out, x, as_array(indices), axis, MODES[mode])


def take_along_axis(
    x: Array, indices: Array, axis: int = -1, mode: Mode = "raise", out: Array | None = None
) -> Array:
    return compute("WeftArray_TakeAlongAxis", out, x, indices, axis, MODES[mode])


def gather(
    x: Array,
    indices: Sequence[Operand],
    axis: int = 0,
    mode: Mode = "raise",
    out: Array | None = None,
) -> Array:
    """x[i, j] for indices (i, j); with axis 1, x[:, i, j]."""
    return compute("WeftArray_Gather", out, x, *handle_list(indices), axis, MODES[mode])


def scatter_flags(mode: Mode, repeatable: bool, unique: bool) -> int:
    return MODES[mode] | (INDEX_REPEATABLE if repeatable else 0) | (INDEX_UNIQUE if unique else 0)


def scatter(
    how: How,
    values: Operand,
    indices: Sequence[Operand],
    out: Array,
    *,
    axis: int = 0,
    mode: Mode = "raise",
    repeatable: bool = False,
    unique: bool = False,
) -> None:
    """Sends values to the elements of `out` that gather would read. `unique`: all differ."""
    flags = scatter_flags(mode, repeatable, unique)
    lib.WeftArray_ScatterInto(
        SCATTERS[how], as_array(values), *handle_list(indices), axis, flags, out
    )


def scatter_along_axis(
    how: How,
    values: Operand,
    indices: Array,
    out: Array,
    *,
    axis: int = -1,
    mode: Mode = "raise",
    repeatable: bool = False,
    unique: bool = False,
) -> None:
    """Sends values to the elements of `out` that take_along_axis would read."""
    flags = scatter_flags(mode, repeatable, unique)
    lib.WeftArray_ScatterAlongAxisInto(SCATTERS[how], as_array(values), indices, axis, flags, out)


def repeat(
    x: Array, counts: Operand, axis: int = 0, length: int = -1, out: Array | None = None
) -> Array:
    """Cut or padded with 0 to `length`, or to fit `out`. The length -1 is the sum of the counts."""
    if out is None:
        return Array(lib.WeftArray_Repeat, x, as_array(counts), axis, length)
    lib.WeftArray_RepeatInto(x, as_array(counts), axis, out)
    return out
