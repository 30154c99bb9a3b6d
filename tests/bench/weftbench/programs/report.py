"""The programs' results as Markdown, and as lines of progress."""

import statistics
from collections.abc import Iterator, Sequence

from ..tables import bold_if, figure, table, times
from .results import Average, ColdResult, Results, RowResult, averages, speed_ups

MOST_COLD_SLOWDOWN = 1.1  # Against fusion off.
AVERAGES: dict[str, Average] = {
    "Geometric mean": statistics.geometric_mean,
    "Median": statistics.median,
}


def title(row: RowResult | ColdResult) -> str:
    return f"{row['name']} @2^{row['power']}"


def microseconds(ms: float | None) -> str:
    return "" if ms is None else figure(ms * 1e3)


def misses_target(row: RowResult) -> bool:
    target = row["target_ms"]
    return target is not None and ("weft" not in row or row["weft"]["ms"] > target)


def row_cells(row: RowResult, peers: Sequence[str]) -> dict[str, str]:
    ours = row.get("weft")
    return {
        "Weft, µs": bold_if(misses_target(row), microseconds(ours["ms"])) if ours else "failed",
        "Off": microseconds(ours["off_ms"]) if ours else "",
        "Kernels": f"{ours['kernels']} of {ours['off_kernels']}" if ours else "",
        "Limit": microseconds(row["limit_ms"]),
        "Target": microseconds(row["target_ms"]),
        **{
            peer: microseconds(row["peers_ms"].get(peer)) or "failed" * (peer in row["failures"])
            for peer in peers
        },
        "Speed-up": times(speed_ups(row).get("best peer")),
    }


def cold_cells(row: ColdResult) -> dict[str, str]:
    ms = row["ms"]

    def shown(contender: str) -> str:
        return (
            figure(ms[contender]) if contender in ms else "failed" * (contender in row["failures"])
        )

    def ratio(above: str, below: str) -> float | None:
        return ms[above] / ms[below] if above in ms and below in ms else None

    slowdown = ratio("Weft", "off")
    return {
        "Weft, ms": shown("Weft"),
        "Off": shown("off"),
        "On / off": bold_if((slowdown or 0) > MOST_COLD_SLOWDOWN, times(slowdown)),
        "compiled": shown("compiled"),
        "Speed-up": times(ratio("compiled", "Weft")),
    }


def failures_of(row: RowResult | ColdResult) -> list[str]:
    return [f"{culprit} FAILED: {reason}" for culprit, reason in row["failures"].items()]


def progress_line(row: RowResult | ColdResult, cells: dict[str, str]) -> str:
    parts = [f"{column} {cell}" for column, cell in cells.items() if cell not in ("", "failed")]
    return f"{title(row):32} {'; '.join(parts + failures_of(row))}"


def table_of(first_column: str, lines: dict[str, dict[str, str]]) -> str:
    columns = list(dict.fromkeys(column for cells in lines.values() for column in cells))
    body = [[name, *(cells.get(column, "") for column in columns)] for name, cells in lines.items()]
    return table([first_column, *columns], body)


def average_lines(results: Results, average: Average) -> dict[str, dict[str, str]]:
    powers = results["powers"]
    groups = {f"2^{power}": [power] for power in powers} | {"all sizes": powers}
    lines = {}
    for kind, is_in_table in ("with targets", True), ("others", False):
        for name, group in groups.items():
            rows = [
                row
                for row in results["rows"]
                if row["is_in_table"] == is_in_table and row["power"] in group
            ]
            if means := averages(rows, average):
                lines[f"{kind}, {name}"] = {over: times(mean) for over, mean in means.items()}
    return lines


def sections(results: Results) -> Iterator[str]:
    threads, rows = results["threads"], results["rows"]
    cold = results["new_chains"] + results["first_runs"]
    yield f"## Whole programs on {results['device']}" + (f", threads: {threads}" if threads else "")
    if results["copy_ms"] is not None:
        versions = ", ".join(f"{name} {version}" for name, version in results["versions"].items())
        yield f"A copy of 1 GiB takes {figure(results['copy_ms'])} ms. {versions}."
    peers = [name for name in results["versions"] if name != "Weft"]
    if rows:
        yield table_of("Program", {title(row): row_cells(row, peers) for row in rows})
    for name, average in AVERAGES.items():
        if lines := average_lines(results, average):
            yield table_of(f"{name} of the speed-up over", lines)
    if cold:
        yield table_of("With an empty cache", {title(row): cold_cells(row) for row in cold})

    remarks = [f"{title(row)}: {failure}" for row in rows for failure in failures_of(row)]
    remarks += [f"{title(row)}: {failure}" for row in cold for failure in failures_of(row)]
    remarks += [f"{peer} is missing: {why}" for peer, why in results["missing_peers"].items()]
    if targets := [row for row in rows if row["target_ms"] is not None]:
        met = sum(not misses_target(row) for row in targets)
        remarks.insert(0, f"{met} of {len(targets)} targets are met.")
    if remarks:
        yield "\n".join(f"- {remark}" for remark in remarks)


def markdown(results: Results) -> str:
    return "\n\n".join(sections(results)) + "\n"
