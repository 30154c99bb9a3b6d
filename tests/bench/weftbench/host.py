"""The host's costs. Python would swamp them, so the C++ program weft-bench measures them."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .results import HostCost, Results
from .worker import Worker


def run_program(*arguments: str) -> list[str]:
    program = Path(os.environ["WEFT_BIN_DIR"]) / "weft-bench"
    finished = subprocess.run([program, *arguments], stdout=subprocess.PIPE, text=True, check=False)
    lines = finished.stdout.splitlines()
    if finished.returncode != 0 and not any('"failure"' in line for line in lines):
        lines.append(json.dumps({"name": program.name, "failure": f"status {finished.returncode}"}))
    return lines


def row_names() -> list[str]:
    return run_program("--list")


def measure(
    names: Sequence[str], power: int, worker: Worker, results: Results
) -> Iterator[HostCost]:
    """Adds each cost to `results`, with its peers, and then gives it."""
    for line in run_program("--json", f"--size={power}", *names):
        record: Any = json.loads(line)
        if "failure" in record:
            results["host_failures"][record["name"]] = record["failure"]
            continue
        cost: HostCost = record
        seconds, failures = worker.measure_host_peers(cost["name"])
        cost["beside"] |= seconds
        for peer, reason in failures.items():
            results["host_failures"][f"{cost['name']}, {peer}"] = reason
        results["host_costs"].append(cost)
        yield cost
