"""Rows that strain sorting and selection, and their stable order."""

import numpy as np

import samples
from dtypes import cast, is_float

# One dtype of each width and kind.
SOME_DTYPES = ["uint8", "int16", "float16", "int32", "float32", "int64", "float64"]


def awkward(rng, dtype, shape):
    """Any values, with many ties, and for floats both zeros and NaNs of any sign and payload."""
    count, dtype = int(np.prod(shape)), np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(shape) < 0.5
    values = rng.integers(0, 256, count * dtype.itemsize, np.uint8).view(dtype)
    tied = rng.choice(samples.edges(dtype), count)
    return np.where(rng.random(count) < 0.3, tied, values).reshape(shape)


def patterns(rng, dtype, length):
    """One row of each kind. They need different digits sorted."""
    spread = samples.any_bits(rng, dtype, length)
    rising = spread[stable_order(spread)]
    rows = [spread, rising, rising[::-1], np.full(length, spread[0]), awkward(rng, dtype, length)]
    rows.append(samples.ordinary(rng, dtype, length))
    ranges = [(0, 2), (-1, 1), (-128, 128), (-129, 128), (200, 300), (65_000, 66_000), (0, 2**20)]
    rows += [cast(rng.integers(low, high, length), dtype) for low, high in ranges]
    rows.append(cast(rng.integers(-50, 50, length) << 16, dtype))
    return np.stack(rows)


def comparable(x, descending):
    """Values that NumPy sorts upwards into the wanted order."""
    if is_float(x.dtype):
        return -x.astype(np.float64) if descending else x.astype(np.float64)
    return ~x if descending else x


def stable_order(x, axis=-1, descending=False):
    return np.argsort(comparable(x, descending), axis, kind="stable")
