"""The programs' results as they are kept in JSON."""

from collections.abc import Callable, Iterable
from typing import NotRequired, TypeAlias, TypedDict

Average: TypeAlias = Callable[[list[float]], float]


class WeftFigures(TypedDict):
    ms: float
    kernels: int
    off_ms: float  # With fusion off.
    off_kernels: int
    least_bytes: int | None  # That must be read and written; None where arithmetic is the limit.


class RowResult(TypedDict):
    name: str
    power: int
    is_in_table: bool
    weft: NotRequired[WeftFigures]  # Absent if Weft failed.
    limit_ms: float | None
    target_ms: float | None
    peers_ms: dict[str, float]
    failures: dict[str, str]  # By contender.


class ColdResult(TypedDict):
    """Of a first run, or of chains that never repeat."""

    name: str
    power: int
    ms: dict[str, float]  # By contender, of which "off" is Weft with fusion off.
    failures: dict[str, str]


class Results(TypedDict):
    device: str
    threads: int | None  # Of the CPU device.
    powers: list[int]  # That the geometric means are over.
    copy_ms: float | None  # Of 1 GiB.
    versions: dict[str, str]
    missing_peers: dict[str, str]  # With the reason.
    rows: list[RowResult]
    first_runs: list[ColdResult]
    new_chains: list[ColdResult]


def speed_ups(row: RowResult) -> dict[str, float]:
    """Weft's, over itself with fusion off, over each peer, and over the best peer."""
    if "weft" not in row:
        return {}
    others = {"off": row["weft"]["off_ms"], **row["peers_ms"]}
    if row["peers_ms"]:
        others["best peer"] = min(row["peers_ms"].values())
    return {name: ms / row["weft"]["ms"] for name, ms in others.items()}


def averages(rows: Iterable[RowResult], average: Average) -> dict[str, float]:
    """Each is over the rows that have that speed-up."""
    ratios: dict[str, list[float]] = {}
    for row in rows:
        for name, ratio in speed_ups(row).items():
            ratios.setdefault(name, []).append(ratio)
    return {name: average(values) for name, values in ratios.items()}


def has_failed(results: Results) -> bool:
    """A peer's failure does not count."""
    cold = results["first_runs"] + results["new_chains"]
    return any("weft" not in row for row in results["rows"]) or any(
        {"Weft", "off"} & row["failures"].keys() for row in cold
    )
