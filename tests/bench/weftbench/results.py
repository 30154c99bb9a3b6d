"""The results as they are kept in JSON."""

import json
import statistics
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NotRequired, TypedDict

NATIVE_PEERS = {"CUB", "Thrust"}
# What reports keep apart, with the kinds of row in each. A part's means are of its first kind.
PARTS = {
    "Single calls": ("target", "variant", "size"),
    "Complex numbers, signals and linear algebra": ("operation", "operation variant"),
    "Jobs": ("job",),
}


class Figures(TypedDict):
    ms: float
    t: float
    limit_t: float  # The time in T that the bytes of the inputs and the result alone would take.
    share_of_limit: float
    scratch_bytes: int
    scratch_limit_bytes: int | None


class RowResult(TypedDict):
    name: str
    kind: str
    target_t: float | None  # Only on a GPU, at the size that the targets are stated for.
    allowance: float | None  # As in work.Row.
    weft: NotRequired[Figures]  # Absent if Weft failed, or the row was skipped.
    skipped: NotRequired[str]
    peers_ms: dict[str, float]
    best_peer: NotRequired[str]
    ratio_to_best_peer: NotRequired[float]  # Above 1 where Weft is faster.
    failures: dict[str, str]  # By contender.
    seconds: float  # What the row took in all, with its inputs, checks and compiling.


class Setting(TypedDict):
    t_ms: float
    smallest_call_ms: float  # Adding two 1-element arrays from Python.
    reference: str
    versions: dict[str, str]
    missing_peers: dict[str, str]  # With the reason.


class Run(TypedDict):
    threads: int | None  # Of the CPU device.
    setting: Setting
    rows: list[RowResult]
    geometric_means: dict[str, float]  # Of the ratios to peers, over the rows with targets.


class HostCost(TypedDict):
    name: str
    seconds: float
    target_seconds: float
    beside: dict[str, float]  # Floors and peers, in seconds.


class Results(TypedDict):
    command: str
    device: str
    on_gpu: bool
    power: int  # Large arrays have 2^power elements.
    library_bytes: int | None
    runs: list[Run]
    host_costs: list[HostCost]
    host_failures: dict[str, str]


def speed_ups(rows: Iterable[RowResult], kind: str) -> dict[str, list[float]]:
    """Of the rows of a kind: over each peer in those that it has, and over the best of several."""
    compared = [row for row in rows if row["kind"] == kind and "ratio_to_best_peer" in row]
    peers = list(dict.fromkeys(peer for row in compared for peer in row["peers_ms"]))
    teams = {peer: {peer} for peer in peers} | {"the best peer": set(peers)}
    if NATIVE_PEERS & set(peers):
        teams["the best but CUB and Thrust"] = set(peers) - NATIVE_PEERS

    return {
        name: [
            min(row["peers_ms"][peer] for peer in present) / row["weft"]["ms"]
            for row in compared
            if (present := team & row["peers_ms"].keys())
        ]
        for name, team in teams.items()
        if team
    }


def geometric_means(rows: Iterable[RowResult], kind: str = "target") -> dict[str, float]:
    ratios = speed_ups(rows, kind)
    return {name: statistics.geometric_mean(values) for name, values in ratios.items()}


def save(results: Mapping[str, object], path: Path) -> None:
    """By renaming, so that a run that is stopped leaves a whole file."""
    partial = path.with_name(path.name + ".part")
    partial.write_text(json.dumps(results) + "\n")
    partial.replace(path)


def load(path: Path) -> Results:
    results: Results = json.loads(path.read_text())
    if not isinstance(results, dict) or results.keys() != Results.__required_keys__:
        raise ValueError(f"{path} does not hold the results of a run")
    return results
