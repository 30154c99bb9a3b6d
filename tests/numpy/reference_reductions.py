"""What each reduction must give: exactly, or within what summing as a tree allows."""

import math
import warnings

import ml_dtypes
import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from compare import assert_same, assert_where
from dtypes import cast, is_float, result_dtype, widen

# The roundings that one element may go through on its way into a sum, on average.
SUM_DEPTH = 16


def gather(x, axis, keepdims):
    """A matrix with one row for each element of the result, and the result's shape."""
    axes = sorted(normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim))
    kept = [i for i in range(x.ndim) if i not in axes]
    counts = [math.prod(x.shape[i] for i in group) for group in (kept, axes)]
    shape = [1 if i in axes else x.shape[i] for i in (range(x.ndim) if keepdims else kept)]
    return x.transpose(kept + axes).reshape(counts), tuple(shape)


def extreme(name, rows, counted):
    """Min, max, argmin or argmax of the counted elements of each row."""
    if rows.shape[1] == 0:
        raise ValueError("an empty axis has no extreme")
    largest = name.endswith("max")
    if not is_float(rows.dtype):
        return getattr(np, name)(rows, axis=1)
    values = cast(rows, np.float64)
    bound = -np.inf if largest else np.inf
    best = getattr(np, name[-3:])(values, axis=1, where=counted, initial=bound, keepdims=True)
    found = counted & ((values == best) | np.isnan(values))
    if name.startswith("arg"):
        return np.where(found.any(axis=1), found.argmax(axis=1), -1)
    # Among equals only zeros differ, and -0.0 is the less.
    preferred = found & (np.signbit(values) != largest)
    index = np.where(preferred.any(axis=1), preferred.argmax(axis=1), found.argmax(axis=1))
    return rows[np.arange(len(rows)), index]


def accumulate(name, rows, counted, correction, skip_nan):
    """A float reduction in long double, and the error allowed for each ulp of the accumulator."""
    values = widen(rows)
    count = counted.sum(axis=1)
    if name == "prod":
        product = np.prod(values, axis=1, where=counted)
        return product, count * np.abs(product)
    total = np.sum(values, axis=1, where=counted)
    magnitude = SUM_DEPTH * np.sum(np.abs(values), axis=1, where=counted)
    if name == "sum":
        return total, magnitude
    if name == "mean":
        return total / count, magnitude / count

    with warnings.catch_warnings(action="ignore"):
        variance = (np.nanvar if skip_nan else np.var)(values, axis=1, ddof=correction)
    # A large mean may cost digits in proportion to it, but not to its square.
    mean = np.abs(total / count)
    if name == "var":
        return variance, SUM_DEPTH * (variance + mean * np.sqrt(variance))
    return np.sqrt(variance), SUM_DEPTH * (np.sqrt(variance) + mean)


def expect(name, x, axis=None, keepdims=False, skip_nan=False, correction=0, dtype=None):
    """A function that checks a result. It raises instead if the reduction must be refused."""
    rows, shape = gather(x, axis, keepdims)
    counted = rows == rows if skip_nan else np.ones(rows.shape, bool)
    if dtype is None:
        dtype = result_dtype(getattr(np, name), rows)
    elif name in ("mean", "var", "std") and not is_float(dtype):
        raise TypeError(f"{name} needs a float dtype")
    else:
        rows, dtype = cast(rows, dtype), np.dtype(dtype)

    if name in ("min", "max", "argmin", "argmax"):
        exact = extreme(name, rows, counted)
    elif name == "count_nonzero":
        exact = np.count_nonzero(cast(rows, bool) & counted, axis=1)
    elif name in ("all", "any"):
        exact = getattr(np, name)(cast(rows, bool), axis=1, where=counted)
    elif not is_float(dtype):
        exact = getattr(np, name)(rows, axis=1, dtype=dtype, where=counted)
    else:
        precise, slack = accumulate(name, rows, counted, correction, skip_nan)
        return lambda got: assert_near(got, precise.reshape(shape), slack.reshape(shape), dtype)
    return lambda got: assert_same(got, exact.reshape(shape))


def assert_near(got, precise, slack, dtype):
    assert (got.dtype, got.shape) == (dtype, precise.shape)
    info = ml_dtypes.finfo(dtype)
    accumulator_eps = min(widen(info.eps), np.finfo(np.float32).eps)
    rounding = widen(info.eps) * np.abs(precise) + widen(info.smallest_subnormal)
    values, rounded = widen(got), widen(cast(precise, dtype))
    near = np.isfinite(precise) & (np.abs(values - precise) <= rounding + accumulator_eps * slack)
    assert_where(near | (values == rounded) | (np.isnan(values) & np.isnan(precise)), got, precise)
