"""Histograms, searches and distinct values."""

from ctypes import byref, c_void_p
from typing import Literal, NamedTuple

from .array import Array, Operand, as_array
from .library import lib, ptr
from .operations import SIDES, compute

ISIN_INVERT = 1


class Unique(NamedTuple):
    """What was not asked for is None."""

    values: Array | None
    first: Array | None
    inverse: Array | None
    counts: Array | None


def optional(operand: "Operand | None") -> Array | None:
    return None if operand is None else as_array(operand)


def histogram(
    x: Array,
    bins: int,
    limits: tuple[float, float],
    weights: "Operand | None" = None,
    out: Array | None = None,
) -> Array:
    return compute("WeftArray_Histogram", out, x, bins, *limits, optional(weights))


def histogram_edges(
    x: Array, edges: Array, weights: "Operand | None" = None, out: Array | None = None
) -> Array:
    return compute("WeftArray_HistogramEdges", out, x, edges, optional(weights))


def bincount(
    x: Array, length: int = -1, weights: "Operand | None" = None, out: Array | None = None
) -> Array:
    """`out`, if given, decides the length."""
    lengths = [length] if out is None else []
    return compute("WeftArray_BinCount", out, x, *lengths, optional(weights))


def searchsorted(
    ordered: Array,
    values: Operand,
    side: Literal["left", "right"] = "left",
    out: Array | None = None,
) -> Array:
    return compute("WeftArray_SearchSorted", out, ordered, as_array(values), SIDES[side])


def isin(x: Array, members: Array, *, invert: bool = False, out: Array | None = None) -> Array:
    return compute("WeftArray_IsIn", out, x, members, ISIN_INVERT if invert else 0)


def unique(
    x: Array,
    *,
    values: bool = True,
    first: bool = False,
    inverse: bool = False,
    counts: bool = False,
) -> Unique:
    handles = [ptr() if wanted else None for wanted in (values, first, inverse, counts)]
    lib.WeftArray_Unique(x, *(None if handle is None else byref(handle) for handle in handles))
    return Unique(*(None if handle is None else adopt(handle) for handle in handles))


def adopt(handle: c_void_p) -> Array:
    array = Array.__new__(Array)
    array._as_parameter_ = handle
    return array
