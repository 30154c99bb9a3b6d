"""The results as Markdown, whose columns are padded so that it also reads well in a terminal."""

import statistics
from collections.abc import Iterator, Sequence

from .cliffs import ranked_cliffs, takes_too_much_scratch
from .results import PARTS, HostCost, Results, RowResult, Run, speed_ups

LIBRARY_LIMIT_BYTES = 30 * 10**6


def figure(value: float) -> str:
    """Three digits, or all that stand before the point."""
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    for unit, scale in ("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3):
        if seconds < 1000 * scale:
            return f"{figure(seconds / scale)} {unit}"
    return f"{figure(seconds)} s"


def amount(nbytes: int) -> str:
    if nbytes < 2**20:
        return f"{nbytes / 2**10:.0f} KiB" if nbytes >= 2**10 else f"{nbytes} B"
    return f"{nbytes / 2**20:.0f} MiB" if nbytes >= 10 * 2**20 else f"{nbytes / 2**20:.1f} MiB"


def times(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.2f}"


def bold_if(misses: bool, text: str) -> str:
    return f"**{text}**" if misses else text


def label(name: str) -> str:
    return name.replace("*", "\\*")


def table(header: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    """Leaves out the columns that are empty."""
    columns = [column for column in zip(header, *lines, strict=True) if any(column[1:])]
    padded = []
    for number, (title, *cells) in enumerate(columns):
        width = max(2, len(title), *map(len, cells))
        rule, pad = (
            ("-" * width, str.ljust) if number == 0 else ("-" * (width - 1) + ":", str.rjust)
        )
        padded.append([pad(title, width), rule, *(pad(cell, width) for cell in cells)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in zip(*padded, strict=True))


def misses_target(row: RowResult) -> bool:
    return row["target_t"] is not None and ("weft" not in row or row["weft"]["t"] > row["target_t"])


def scratch(row: RowResult) -> str:
    used, limit = row["weft"]["scratch_bytes"], row["weft"]["scratch_limit_bytes"]
    text = bold_if(takes_too_much_scratch(row), amount(used))
    return text if limit is None else f"{text} of {amount(limit)}"


def speed_table(rows: Sequence[RowResult], peers: Sequence[str]) -> str:
    def cells(row: RowResult) -> list[str]:
        peer_cells = [
            figure(row["peers_ms"][peer])
            if peer in row["peers_ms"]
            else "failed" * (peer in row["failures"])
            for peer in peers
        ]
        if "weft" not in row:
            return ["skipped" if "skipped" in row else "failed", "", "", "", *peer_cells, "", ""]
        ours, is_job = row["weft"], row["kind"] == "job"
        return [
            figure(ours["ms"]),
            "" if is_job else bold_if(misses_target(row), figure(ours["t"])),
            "" if row["target_t"] is None else f"{row['target_t']:g}",
            "" if is_job else f"{ours['share_of_limit']:.0%}",
            *peer_cells,
            times(row.get("ratio_to_best_peer")),
            scratch(row),
        ]

    header = ["Workload", "Weft, ms", "T", "Target", "Of limit", *peers, "Speed-up", "Scratch"]
    return table(header, [[label(row["name"]), *cells(row)] for row in rows])


def mean_table(ratios: dict[str, list[float]]) -> str:
    """The median shows where a few rows carry the mean."""
    lines = [
        [
            name,
            str(len(values)),
            times(statistics.geometric_mean(values)),
            times(statistics.median(values)),
        ]
        for name, values in ratios.items()
    ]
    return table(["Speed-up over", "Rows", "Geometric mean", "Median"], lines)


def cliff_table(results: Results, run: Run) -> str:
    lines = [
        [
            label(cliff.row["name"]),
            figure(cliff.row["weft"]["ms"]),
            *map(times, (cliff.over_limit, cliff.over_target, cliff.over_peer)),
            cliff.row.get("best_peer", ""),
        ]
        for cliff in ranked_cliffs(results, run)
    ]
    header = ["Cliff", "ms", "x limit", "x family's target", "x peer", "Peer"]
    return table(header, lines) if lines else "No cliffs."


def beside(cost: HostCost) -> str:
    return "; ".join(f"{duration(seconds)} {name}" for name, seconds in cost["beside"].items())


def host_table(costs: Sequence[HostCost]) -> str:
    def cells(cost: HostCost) -> list[str]:
        ours = bold_if(cost["seconds"] > cost["target_seconds"], duration(cost["seconds"]))
        return [cost["name"], ours, duration(cost["target_seconds"]), beside(cost)]

    return table(["Host cost", "Weft", "Target", "Beside it"], list(map(cells, costs)))


def title_of(results: Results, run: Run) -> str:
    threads = run["threads"]
    return results["device"] + (f", {threads} thread{'s' * (threads > 1)}" if threads else "")


def part_of_run(rows: Sequence[RowResult], main_kind: str, peers: Sequence[str]) -> Iterator[str]:
    yield speed_table(rows, peers)
    if ratios := speed_ups(rows, main_kind):
        yield mean_table(ratios)
    if targets := [row for row in rows if row["target_t"] is not None]:
        yield f"{sum(not misses_target(row) for row in targets)} of {len(targets)} targets are met."


def remarks(run: Run) -> Iterator[str]:
    rows = run["rows"]
    if greedy := [label(row["name"]) for row in rows if takes_too_much_scratch(row)]:
        yield f"Over the limit of scratch memory: {'; '.join(greedy)}."
    for row in rows:
        if "skipped" in row:
            yield f"{label(row['name'])} was skipped: {row['skipped']}"
        for culprit, reason in row["failures"].items():
            yield f"{label(row['name'])}: {culprit} FAILED: {reason}"
    for peer, reason in run["setting"]["missing_peers"].items():
        yield f"{peer} is missing: {reason}"


def sections(results: Results) -> Iterator[str]:
    for run in results["runs"]:
        setting, rows = run["setting"], run["rows"]
        versions = ", ".join(f"{name} {version}" for name, version in setting["versions"].items())
        yield f"## {title_of(results, run)}"
        yield (
            f"Large arrays have 2^{results['power']} elements, and T is"
            f" {figure(setting['t_ms'])} ms. Checked against {setting['reference']}.\n{versions}."
        )
        peers = [name for name in setting["versions"] if name not in ("Weft", "CUDA driver")]
        for title, kinds in PARTS.items():
            if part := [row for row in rows if row["kind"] in kinds]:
                yield f"### {title}"
                yield from part_of_run(part, kinds[0], peers)
        if lines := [f"- {remark}" for remark in remarks(run)]:
            yield "### Remarks"
            yield "\n".join(lines)
        if results["command"] == "sweep":
            yield "### Cliffs"
            yield cliff_table(results, run)

    if results["host_costs"] or results["host_failures"]:
        yield "## On the host"
    if results["host_costs"]:
        yield host_table(results["host_costs"])
    for name, reason in results["host_failures"].items():
        yield f"- {name} FAILED: {reason}"
    if (nbytes := results["library_bytes"]) and results["command"] != "sweep":
        size = bold_if(nbytes > LIBRARY_LIMIT_BYTES, f"{nbytes / 1e6:.1f} MB")
        yield f"The stripped library has {size}; the limit for one GPU architecture is 30 MB."


def markdown(results: Results) -> str:
    return "\n\n".join(sections(results)) + "\n"


def progress_line(row: RowResult) -> str:
    parts = [f"{culprit} FAILED: {reason}" for culprit, reason in row["failures"].items()]
    if "weft" in row:
        peers = [f"{peer} {figure(ms)}" for peer, ms in row["peers_ms"].items()]
        parts[:0] = [f"{figure(row['weft']['ms']):>8} ms", *peers]
    return f"{row['name']:44} {', '.join(parts) or 'skipped'}"
