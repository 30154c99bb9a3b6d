"""Weft from Python, through ctypes alone.

    device = weft.Device()
    x = device.array(numpy.load("ecg.npy")).astype("int32")
    print(x.nbytes, weft.reduce("max", weft.diff(x)).numpy())

WEFT_LIBRARY is the path of libweft; without it the system's library folders are searched.
Importing ml_dtypes teaches NumPy the dtype "bfloat16".
"""

from .array import Array, Operand
from .device import Device
from .indexing import (
    gather,
    nonzero,
    repeat,
    scatter,
    scatter_along_axis,
    select,
    take,
    take_along_axis,
)
from .library import Error, op_names, reduction_names
from .linalg import matmul
from .operations import (
    Expr,
    adjacent_difference,
    apply,
    clip,
    concat,
    diff,
    reduce,
    roll,
    stack,
    tile,
    where,
)
from .random import Random
from .search import bincount, histogram, histogram_edges, isin, searchsorted, unique
from .sorting import argsort, lexsort, quantile, sort, top_k

__all__ = [
    "Array",
    "Device",
    "Error",
    "Expr",
    "Operand",
    "Random",
    "adjacent_difference",
    "apply",
    "argsort",
    "bincount",
    "clip",
    "concat",
    "diff",
    "gather",
    "histogram",
    "histogram_edges",
    "isin",
    "lexsort",
    "matmul",
    "nonzero",
    "op_names",
    "quantile",
    "reduce",
    "reduction_names",
    "repeat",
    "roll",
    "scatter",
    "scatter_along_axis",
    "searchsorted",
    "select",
    "sort",
    "stack",
    "take",
    "take_along_axis",
    "tile",
    "top_k",
    "unique",
    "where",
]
