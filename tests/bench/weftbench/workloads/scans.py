"""Scans, segments and runs."""

from collections.abc import Callable
from typing import Any

import weft

from ..inputs import (
    LAYOUTS,
    Input,
    dtypes,
    formula_of_position,
    odd_matrix,
    square,
    tall,
    vector,
    wide,
    widths,
)
from ..work import SMALL_SCRATCH, Row, Work, in_topic, target

# PyTorch gives each column, or each row, to one thread or block, and needs seconds for long ones.
LONGEST_LINE_FOR_TORCH = 2**16


def cumulative_sum(x: Input, axis: int = 0) -> Work:
    def running(xp: Any, x: Any) -> Any:
        return xp.cumsum(x, axis)

    is_vector = len(x.shape) == 1
    return Work(
        [x],
        lambda _, x: weft.scan("sum", x, axis),
        running,
        cupy=(lambda _, x: x.cumsum()) if is_vector else None,  # It uses CUB only with no axis.
        torch=running if is_vector or x.shape[axis] <= LONGEST_LINE_FOR_TORCH else None,
        compiled=running,
        jax=running,
        native=lambda library, x: library.along("cumsum", x, axis),
        widen=True,
        scratch_limit=SMALL_SCRATCH,
    )


def solve_recurrence(a: Any, b: Any) -> Any:
    """y[i] = a[i] * y[i-1] + b[i], by doubling the reach of each element. It overwrites both."""
    reach = 1
    while reach < b.size and a[reach:].max() > 1e-20:
        b[reach:] += a[reach:] * b[:-reach]
        a[reach:] = a[reach:] * a[:-reach]
        reach *= 2
    return b


def moving_average(x: Input) -> Work:
    factor = 0.5
    return Work(
        [x],
        lambda _, x: weft.linear_scan(factor, x),
        lambda xp, x: solve_recurrence(xp.full_like(x, factor), x.copy()),
        scratch_limit=SMALL_SCRATCH,
    )


def even_offsets(n: int, length: int) -> Input:
    return Input(
        (-(-n // length) + 1,), "int64", formula_of_position(f"minimum(i * {length}, {n})")
    )


def uneven_offsets(n: int) -> Input:
    """Most segments are short or empty, and the last few hold most of the elements."""
    count = n // 1000
    skewed = f"where(i == {count}, {n}, minimum(i + {n} / ({count} + 1 - i), {n}) * (i > 0))"
    return Input((count + 1,), "int64", formula_of_position(skewed))


def totals_before(xp: Any, x: Any) -> Any:
    totals = xp.zeros(x.size + 1)
    totals[1:] = xp.cumsum(x, dtype="float64")
    return totals


def segmented_sum(x: Input, offsets: Input) -> Work:
    return Work(
        [x, offsets],
        lambda _, x, offsets: weft.segmented_reduce("sum", x, offsets),
        lambda xp, x, offsets: xp.diff(totals_before(xp, x)[offsets]),
        scratch_limit=SMALL_SCRATCH,
    )


def segmented_scan(x: Input, offsets: Input) -> Work:
    def reference(xp: Any, x: Any, offsets: Any) -> Any:
        totals = totals_before(xp, x)
        segments = xp.searchsorted(offsets, xp.arange(x.size), "right") - 1
        return totals[1:] - totals[offsets][segments]

    return Work(
        [x, offsets],
        lambda _, x, offsets: weft.segmented_scan("sum", x, offsets),
        reference,
        native=lambda library, x, offsets: library.segmented_scan(x, offsets),
        scratch_limit=SMALL_SCRATCH,
    )


def run_offsets(xp: Any, keys: Any) -> Any:
    is_edge = xp.ones(keys.size + 1, bool)
    is_edge[1:-1] = keys[1:] != keys[:-1]
    return xp.flatnonzero(is_edge)


def sum_by_key(keys: Input) -> Work:
    def reference(xp: Any, x: Any, keys: Any) -> Any:
        offsets = run_offsets(xp, keys)
        return keys[offsets[:-1]], xp.diff(totals_before(xp, x)[offsets])

    return Work(
        [Input(keys.shape), keys], lambda _, x, keys: weft.reduce_by_key("sum", x, keys), reference
    )


def run_lengths(keys: Input) -> Work:
    def reference(xp: Any, keys: Any) -> Any:
        offsets = run_offsets(xp, keys)
        return keys[offsets[:-1]], xp.diff(offsets), offsets

    return Work(
        [keys],
        lambda _, keys: weft.run_length_encode(keys),
        reference,
        torch=lambda torch, keys: torch.unique_consecutive(keys, return_counts=True),
    )


def segment_rows(name: str, workload: Callable[[Input, Input], Work]) -> list[Row]:
    return [
        CUMSUM.variant(f"{name}, 10 each", lambda n: workload(vector(n), even_offsets(n, 10))),
        CUMSUM.variant(f"{name}, 1000 each", lambda n: workload(vector(n), even_offsets(n, 1000))),
        CUMSUM.variant(f"{name}, uneven", lambda n: workload(vector(n), uneven_offsets(n))),
    ]


CUMSUM = target("cumulative sum", 1.55, 1, lambda n: cumulative_sum(vector(n)))
DOWN = target("cumulative sum, square, axis 0", 1.3, 1, lambda n: cumulative_sum(square(n)))
ACROSS = target("cumulative sum, square, axis 1", 1.2, 1, lambda n: cumulative_sum(square(n), 1))

MATRICES: dict[str, Callable[[int], Input]] = {
    "odd matrix": odd_matrix,
    "N x 4": lambda n: tall(n, 4),
    "N x 64": lambda n: tall(n, 64),
    "4 x N": lambda n: wide(n, 4),
}
KEYS: dict[str, Callable[[int], Input]] = {
    "10 each": lambda n: vector(n, "int32", formula_of_position("i // 10")),
    "1000 each": lambda n: vector(n, "int32", formula_of_position("i // 1000")),
    "uneven": lambda n: vector(n, "int32", formula_of_position(f"{n} // (i + 1)")),
}

AT_EVERY_SIZE = [CUMSUM, DOWN, ACROSS]
ROWS = [
    CUMSUM,
    DOWN,
    ACROSS,
    *CUMSUM.variants(CUMSUM.name, cumulative_sum, LAYOUTS | dtypes("uint8", "int64", "float64")),
    *DOWN.variants("cumulative sum on axis 0", cumulative_sum, MATRICES),
    *ACROSS.variants("cumulative sum on axis 1", lambda x: cumulative_sum(x, 1), MATRICES),
    *in_topic(
        "rows",
        ACROSS.variants(
            "cumulative sum on axis 1", lambda x: cumulative_sum(x, 1), widths(7, 17, 100)
        ),
    ),
    CUMSUM.variant("linear scan, one factor", lambda n: moving_average(vector(n))),
    *segment_rows("segmented sum", segmented_sum),
    *segment_rows("segmented scan", segmented_scan),
    *CUMSUM.variants("sum by key", sum_by_key, KEYS),
    *CUMSUM.variants("run lengths", run_lengths, KEYS),
]
