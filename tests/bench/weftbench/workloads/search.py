"""Histograms, searches and distinct values."""

from functools import partial
from typing import Any

import weft

from ..inputs import (
    LAYOUTS,
    SKEWS,
    Input,
    all_equal,
    ascending,
    below,
    dtypes,
    formula_of_position,
    uniform,
    vector,
    zipf,
)
from ..work import Work, target

MILLION = 2**20


def histogram(x: Input, bins: int = 256, high: float = 1) -> Work:
    def counts(xp: Any, x: Any) -> Any:
        return xp.histogram(x, bins, (0, high))[0]

    return Work(
        [x],
        lambda _, x: weft.histogram(x, bins, (0, high)).hist,
        counts,
        torch=(lambda torch, x: torch.histc(x, bins, 0, high)) if "float" in x.dtype else None,
        jax=counts,
        native=lambda library, x: library.histogram(x, bins),
    )


def weighted_histogram(x: Input) -> Work:
    return Work(
        [x, x],
        lambda _, x, weights: weft.histogram(x, 256, (0, 1), weights=weights).hist,
        lambda xp, x, weights: xp.histogram(x, 256, (0, 1), weights=weights)[0],
        widen=True,
    )


def histogram_with_edges(x: Input) -> Work:
    return Work(
        [x, Input((257,), values=formula_of_position("(i / 256) ** 2"))],
        lambda _, x, edges: weft.histogram(x, edges).hist,
        lambda xp, x, edges: xp.histogram(x, edges)[0],
    )


def searchsorted(x: Input, edges: int = MILLION) -> Work:
    def positions(xp: Any, edges: Any, x: Any) -> Any:
        return xp.searchsorted(edges, x)

    def in_native(library: Any, edges: Any, x: Any) -> Any:
        return library.transform("searchsorted", edges, x, like=x, dtype="int64")

    return Work(
        [Input((min(edges, x.size),), x.dtype, ascending(uniform)), x],
        lambda _, edges, x: weft.searchsorted(edges, x),
        positions,
        torch=positions,
        compiled=positions,
        jax=[positions, lambda jnp, edges, x: jnp.searchsorted(edges, x, method="scan_unrolled")],
        native=in_native,
    )


def unique(x: Input) -> Work:
    def distinct(xp: Any, x: Any) -> Any:
        return xp.unique(x)

    def by_sorting(np: Any, x: Any) -> Any:
        """Asking for the counts makes NumPy sort, where it would otherwise hash."""
        return np.unique(x, return_counts=True)[0]

    return Work(
        [x],
        lambda _, x: weft.unique(x),
        by_sorting,
        numpy=[by_sorting, distinct],
        cupy=distinct,
        torch=distinct,
    )


def unique_with_counts(x: Input) -> Work:
    def counted(xp: Any, x: Any) -> Any:
        return xp.unique(x, return_counts=True)

    return Work([x], lambda _, x: counted(weft, x), counted, torch=counted)


def isin(x: Input) -> Work:
    return Work(
        [x, Input((1000,), x.dtype, x.values)],
        lambda _, x, members: weft.isin(x, members),
        lambda xp, x, members: xp.isin(x, members),
    )


def keys(n: int, dtype: str = "int32") -> Input:
    return vector(n, dtype, below(MILLION))


HISTOGRAM = target("histogram, 256 bins", 0.7, 0.5, lambda n: histogram(vector(n)))
SEARCH = target("searchsorted in 2^20 edges", 15, 1.5, lambda n: searchsorted(vector(n)))
UNIQUE = target("unique, int32 below 2^20", 4, 0.5, lambda n: unique(keys(n)))

AT_EVERY_SIZE = [HISTOGRAM, SEARCH, UNIQUE]
ROWS = [
    HISTOGRAM,
    SEARCH,
    UNIQUE,
    *HISTOGRAM.variants("histogram", histogram, LAYOUTS | SKEWS | dtypes("float64")),
    HISTOGRAM.variant("histogram, uint8", lambda n: histogram(vector(n, "uint8"), high=256)),
    HISTOGRAM.variant("histogram, 2^15 bins", lambda n: histogram(vector(n), 2**15)),
    *HISTOGRAM.variants(
        "histogram, 2^20 bins", partial(histogram, bins=MILLION), {"uniform": vector} | SKEWS
    ),
    HISTOGRAM.variant("histogram, weighted", lambda n: weighted_histogram(vector(n))),
    HISTOGRAM.variant("histogram, 257 given edges", lambda n: histogram_with_edges(vector(n))),
    *SEARCH.variants("searchsorted", searchsorted, SKEWS | dtypes("int64", "float64")),
    SEARCH.variant("searchsorted in 256 edges", lambda n: searchsorted(vector(n), 256)),
    SEARCH.variant("isin, 1000 members", lambda n: isin(keys(n))),
    UNIQUE.variant("unique with counts", lambda n: unique_with_counts(keys(n))),
    *UNIQUE.variants(
        "unique",
        unique,
        {
            "int64": lambda n: keys(n, "int64"),
            "float32": lambda n: keys(n, "float32"),
            "1000 float32 values": lambda n: vector(n, "float32", below(1000)),
            "uniform float32": vector,
            "all equal": lambda n: vector(n, "int32", all_equal),
            "sorted": lambda n: vector(n, "int32", ascending(below(MILLION))),
            "Zipf": lambda n: vector(n, "int32", zipf(MILLION)),
        },
    ),
]
