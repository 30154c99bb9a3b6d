"""Sums into slots by fractions, and values whose partial sums overflow."""

import collections
from fractions import Fraction

import ml_dtypes
import numpy as np

from dtypes import cast


def largest(dtype):
    return float(ml_dtypes.finfo(dtype).max)


def rounded(exact, dtype):
    """The value of the dtype that is nearest to a sum of floats, with ties to even."""
    info = ml_dtypes.finfo(dtype)
    exponent = abs(exact.numerator).bit_length() - exact.denominator.bit_length()
    ulp = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    nearest = round(exact / ulp) * ulp
    if abs(nearest) > largest(dtype):
        return np.inf if nearest > 0 else -np.inf
    return float(nearest)


def exact_sums(table, indices, values):
    totals = collections.defaultdict(Fraction)
    for index, value in zip(indices, values, strict=True):
        totals[index] += Fraction(float(value))
    sums = table.copy()
    for index, total in totals.items():
        sums[index] = rounded(total + Fraction(float(table[index])), table.dtype)
    return sums


def cancelling(rng, table, count):
    """Indices, values near the end of the range, and the sums. All but 100 or so cancel."""
    pairs = count // 2 - 50
    slots = rng.choice(np.append(rng.integers(len(table), size=count // 8), len(table) - 1), count)
    sizes = rng.uniform(0.1, 1, count) * rng.choice([-1, 1], count)
    values = cast(sizes * largest(table.dtype), table.dtype)
    slots[:pairs], values[:pairs] = slots[pairs : 2 * pairs], -values[pairs : 2 * pairs]
    order = rng.permutation(count)
    return slots[order], values[order], exact_sums(table, slots[2 * pairs :], values[2 * pairs :])
