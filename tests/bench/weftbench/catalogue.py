"""Every row, and which of them each command runs."""

from .jobs.heartbeat import heartbeat
from .jobs.heat import heat
from .jobs.kmeans import kmeans
from .jobs.ticks import ticks
from .work import Row
from .workloads import (
    differences,
    elementwise,
    factors,
    indexing,
    joining,
    products,
    random_numbers,
    reductions,
    scans,
    search,
    signal,
    sorting,
)

FAMILIES = (differences, elementwise, joining, reductions, scans, sorting, indexing, search)
MODULES = (*FAMILIES, random_numbers, signal, products, factors)

ROWS: list[Row] = [row for module in MODULES for row in module.ROWS]
TARGETS = [row for row in ROWS if row.kind == "target"]
OPERATIONS = [row for row in ROWS if row.kind == "operation"]
JOBS = [
    Row("heartbeat job", heartbeat, "job"),
    Row("ticks job", ticks, "job"),
    Row("k-means job", kmeans, "job"),
    Row("heat job", heat, "job"),
]

POWERS = (10, 14, 18, 20, 22, 24, 26, 28, 30)


def rows_of(command: str, power: int) -> list[Row]:
    """For a run whose large arrays have 2^power elements. A sweep goes to four times that."""
    if command != "sweep":
        return TARGETS + OPERATIONS + JOBS
    return ROWS + [
        row.at_size(other)
        for other in POWERS
        if other != power and other <= power + 2
        for module in MODULES
        for row in module.AT_EVERY_SIZE
    ]
