"""Sorts, top-k and medians."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import weft

from ..inputs import LAYOUTS, SKEWS, Input, below, dtypes, square, tall, vector
from ..work import SMALL_SCRATCH, Work, target


def sort(x: Input, axis: int = -1) -> Work:
    def ordered(xp: Any, x: Any) -> Any:
        return xp.sort(x, axis=axis)

    return Work(
        [x],
        lambda _, x: weft.sort(x, axis),
        ordered,
        torch=lambda torch, x: torch.sort(x, dim=axis).values,
        jax=[ordered, lambda jnp, x: jnp.sort(x, axis=axis, stable=False)],
        native=lambda library, x: library.along("sort", x, axis),
        scratch_limit=1 + SMALL_SCRATCH,
    )


def argsort(x: Input) -> Work:
    def stable(xp: Any, x: Any) -> Any:
        return xp.argsort(x, stable=True)

    def with_narrow_indices(jnp: Any, x: Any) -> Any:
        """As JAX sorts by default. Its fast sort does not take 64-bit indices."""
        lax = import_module("jax.lax")
        return lax.sort_key_val(x, lax.broadcasted_iota(jnp.int32, x.shape, x.ndim - 1))[1]

    def in_cub(library: Any, x: Any) -> Any:
        return library.transform("argsort", x, dtype="int64")

    return Work(
        [x],
        lambda _, x: weft.argsort(x),
        lambda xp, x: xp.argsort(x, kind="stable"),
        torch=stable,
        jax=with_narrow_indices,
        native=in_cub if len(x.shape) == 1 else None,
        scratch_limit=1 + 8 * x.size / x.nbytes + SMALL_SCRATCH,
    )


def top(x: Input, k: int = 100) -> Work:
    def by_partition(xp: Any, x: Any) -> Any:
        least = xp.partition(x, x.size - k)[x.size - k]
        # Backwards, so that reversing the ascending order leaves ties to the lower index.
        candidates = xp.flatnonzero(x >= least)[::-1]
        indices = candidates[xp.argsort(x[candidates], kind="stable")[::-1][:k]]
        return x[indices], indices

    # The peers promise no order of ties, so only their values are compared.
    return Work(
        [x],
        lambda _, x: weft.top_k(x, k),
        by_partition,
        torch=lambda torch, x: torch.topk(x, k).values,
        jax=lambda _, x: import_module("jax.lax").top_k(x, k)[0],
        native=lambda library, x: library.top(x, k),
    )


def median(x: Input) -> Work:
    def middle(xp: Any, x: Any) -> Any:
        return xp.median(x, axis=-1)

    # PyTorch gives the lower of the two middle elements, which is close enough in a long vector.
    return Work(
        [x],
        lambda _, x: weft.median(x, -1),
        middle,
        torch=(lambda torch, x: torch.median(x)) if len(x.shape) == 1 else None,
        jax=middle,
    )


def rows_of(*lengths: int) -> dict[str, Callable[[int], Input]]:
    def of(length: int) -> Callable[[int], Input]:
        return lambda n: tall(n, min(length, n))

    return {f"rows of {length}": of(length) for length in lengths}


SORT = target("sort", 11.8, 1, lambda n: sort(vector(n)))
SORT_WIDE = target("sort int64", 16.5, 1, lambda n: sort(vector(n, "int64")))
ARGSORT = target("argsort", 17, 1.5, lambda n: argsort(vector(n)))
SORT_ROWS = target("sort rows of 1024", 6, 1, lambda n: sort(tall(n, 1024)))
SORT_SHORT_ROWS = target("sort rows of 32", 2.6, 1, lambda n: sort(tall(n, 32)))
TOP = target("top 100", 1.6, 0.5, lambda n: top(vector(n)))
MEDIAN = target("median", 2.5, 0.5, lambda n: median(vector(n)))

AT_EVERY_SIZE = [SORT, ARGSORT, SORT_ROWS, TOP, MEDIAN]
ROWS = [
    SORT,
    SORT_WIDE,
    target("sort int32 below 2^20", 9.8, 1, lambda n: sort(vector(n, "int32", below(2**20)))),
    ARGSORT,
    SORT_ROWS,
    SORT_SHORT_ROWS,
    TOP,
    MEDIAN,
    *SORT.variants("sort", sort, LAYOUTS | SKEWS | dtypes("uint8", "int16")),
    SORT_WIDE.variant("sort, float64", lambda n: sort(vector(n, "float64"))),
    SORT.variant("sort square, axis 0", lambda n: sort(square(n), 0)),
    *SORT.variants("sort", sort, rows_of(4096, 5000, 16384, 2**20)),
    *SORT_ROWS.variants("sort", sort, rows_of(100, 1025)),
    *SORT_SHORT_ROWS.variants("sort", sort, rows_of(3, 33)),
    *ARGSORT.variants("argsort", argsort, SKEWS | dtypes("uint8", "int64")),
    *SORT_ROWS.variants("argsort", argsort, rows_of(32, 1024)),
    *TOP.variants("top 100", top, LAYOUTS | SKEWS | dtypes("int64")),
    ARGSORT.variant("top quarter", lambda n: top(vector(n), n // 4)),
    *MEDIAN.variants("median", median, SKEWS | dtypes("float64") | rows_of(9, 1024, 16384)),
]
