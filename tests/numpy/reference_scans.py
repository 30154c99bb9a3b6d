"""What scans must give: exactly, or within what summing as a tree allows."""

import itertools

import numpy as np

from compare import assert_same
from dtypes import cast, is_float, result_dtype, widen
from reference_reductions import SUM_DEPTH, assert_near

UFUNCS = {"sum": np.add, "prod": np.multiply, "min": np.minimum, "max": np.maximum}


def identity(name, dtype):
    if name in ("sum", "prod"):
        return cast(np.float64(name == "prod"), dtype)
    if np.dtype(dtype).kind == "b":
        return np.array(name == "min")
    return cast(np.float64(np.inf if name == "min" else -np.inf), dtype)


def accumulate(ufunc, x, first, offsets, exclusive, reverse):
    """Along axis 0. `first` is what an exclusive scan starts with."""
    result = np.empty_like(x)
    for start, stop in itertools.pairwise(np.unique([0, *offsets, len(x)]).tolist()):
        step = -1 if reverse else 1
        piece = ufunc.accumulate(x[start:stop][::step], axis=0, dtype=x.dtype)
        if exclusive:
            piece[1:], piece[0] = piece[:-1].copy(), first
        result[start:stop] = piece[::step]
    return result


def expect_scan(
    name, x, axis, offsets=(), exclusive=False, reverse=False, skip_nan=False, dtype=None
):
    """A function that checks a result."""
    dtype = np.dtype(dtype or result_dtype(getattr(np, name), x))
    ufunc, first = UFUNCS[name], identity(name, dtype)
    if skip_nan and name in ("min", "max"):
        ufunc = getattr(np, f"f{name}")
    elif skip_nan:
        x = np.where(x == x, x, identity(name, x.dtype))
    x = np.moveaxis(cast(x, dtype), axis, 0)

    def run(ufunc, values, first):
        return np.moveaxis(accumulate(ufunc, values, first, offsets, exclusive, reverse), 0, axis)

    if not is_float(dtype):
        return lambda got: assert_same(got, run(ufunc, x, first))
    precise = run(ufunc, widen(x), widen(first))
    if name == "sum":
        slack = SUM_DEPTH * run(np.add, np.abs(widen(x)), 0)
    else:
        slack = (len(x) if name == "prod" else 0) * np.abs(precise)
    return lambda got: assert_near(got, precise, slack, dtype)


def recurrence(a, b, initial, axis, reverse):
    """y[i] = a[i] * y[i-1] + b[i], a step at a time, in the dtype of the operands."""
    a, b = (np.moveaxis(x, axis, 0)[:: -1 if reverse else 1] for x in np.broadcast_arrays(a, b))
    result, y = np.empty_like(b), initial
    for i in range(len(b)):
        result[i] = y = b[i] if y is None else a[i] * y + b[i]
    return np.moveaxis(result[:: -1 if reverse else 1], 0, axis)
