"""The command line. WEFT_LIBRARY and WEFT_BIN_DIR say where the build is."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import weft

from . import chart, host, machine, tables
from .catalogue import rows_of
from .child import WorkerLostError
from .console import comma_list, number_list, say
from .contenders import CPU_PEERS, GPU_PEERS
from .measure import TARGET_POWER, Request
from .programs.command import benchmark_programs
from .results import Results, Run, geometric_means, load, save
from .warm import warm_caches
from .work import Row, Topic
from .worker import Worker

CPU_POWER = 24
TOPICS = get_args(Topic)

USAGE = """./run bench [OPTION...] [FILTER...]        the targets, the jobs and the host's costs
       ./run bench sweep [OPTION...] [FILTER...]  other sizes, layouts, dtypes and data; the cliffs
       ./run bench programs [--help]              whole programs, one call an operator
       ./run bench report FILE.json [FILE.svg]    the tables of a run again, and its chart"""
DESCRIPTION = """Checks and times Weft and its peers on the default device, which WEFT_DEVICE
chooses. It fails if a result of Weft's is wrong, and not if a target is missed. To have the GPU's
peers, set PYTHON to an interpreter with CuPy, PyTorch and JAX."""


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("./run bench", USAGE, DESCRIPTION)
    add = parser.add_argument
    add("filters", nargs="*", metavar="FILTER", help="keep the rows whose names contain one")
    add("--skip", action="append", default=[], metavar="TEXT", help="drop those that contain it")
    add(
        "--topics",
        type=comma_list,
        default=[],
        metavar="A,B",
        help=f"keep the rows of a sweep that are in any of {', '.join(TOPICS)}",
    )
    add("--list", action="store_true", help="print the names of the rows, and run none")
    add(
        "--peers",
        type=comma_list,
        metavar="A,B",
        help=f"on a GPU any of {', '.join(GPU_PEERS)}; on the CPU any of {', '.join(CPU_PEERS)};"
        " by default all, but for a sweep PyTorch or NumPy",
    )
    add(
        "--size",
        type=int,
        choices=range(14, 31, 2),
        metavar="N",
        help=f"large arrays have 2^N elements: N is even, {TARGET_POWER} on a GPU and"
        f" {CPU_POWER} on the CPU by default",
    )
    add("--threads", type=number_list, metavar="1,2", help="a run for each, on the CPU")
    add("--patience", type=float, default=120, metavar="SECONDS", help="the most for one row")
    add(
        "--json", type=Path, metavar="FILE", help="by default bench.json or sweep.json in the build"
    )
    return parser


def report(arguments: Sequence[str]) -> int:
    if len(arguments) not in (1, 2):
        make_parser().error("report takes a JSON file, and the SVG file to write if any")
    results = load(Path(arguments[0]))
    print(tables.markdown(results), end="")
    if len(arguments) == 2:
        Path(arguments[1]).write_text(chart.svg(results))
    return 0


def measure_rows(
    worker: Worker, rows: Sequence[Row], run: Run, results: Results, path: Path
) -> None:
    for peer, reason in run["setting"]["missing_peers"].items():
        say(f"{peer} is missing: {reason}")
    results["runs"].append(run)
    for number, row in enumerate(rows, 1):
        run["rows"].append(worker.measure(row))
        run["geometric_means"] = geometric_means(run["rows"])
        save(results, path)
        say(f"{number:3}/{len(rows)} {tables.progress_line(run['rows'][-1])}")


def has_failed(results: Results) -> bool:
    rows = [row for run in results["runs"] for row in run["rows"]]
    host_rows = [name for name in results["host_failures"] if not name.endswith(tuple(GPU_PEERS))]
    return bool(host_rows) or any("weft" not in row and "skipped" not in row for row in rows)


def benchmark(command: str, arguments: Sequence[str]) -> int:
    parser = make_parser()
    options = parser.parse_intermixed_args(arguments)
    device = weft.Device()
    on_gpu = device.kind == "cuda"
    if on_gpu and device.ordinal != 0:
        parser.error("the peers use the first GPU: choose another with CUDA_VISIBLE_DEVICES")

    offered = list(GPU_PEERS if on_gpu else CPU_PEERS)
    peers = options.peers
    if peers is None:
        peers = offered if command != "sweep" else ["PyTorch" if on_gpu else "NumPy"]
    if unknown := set(peers) - set(offered):
        parser.error(f"no peer is named {min(unknown)}; this device has {', '.join(offered)}")
    if options.topics and (command != "sweep" or not set(options.topics) <= set(TOPICS)):
        parser.error(f"--topics is for a sweep, and takes any of {', '.join(TOPICS)}")
    cores = len(os.sched_getaffinity(0))
    threads = options.threads or sorted({1, min(2, cores)})
    if not all(1 <= count <= cores for count in threads):
        parser.error(f"--threads takes numbers from 1 to {cores}")
    request = Request(command, options.size or (TARGET_POWER if on_gpu else CPU_POWER), peers)

    def is_wanted(name: str) -> bool:
        matches = any(text in name for text in options.filters or [""])
        return matches and not any(text in name for text in options.skip)

    rows = [row for row in rows_of(command, request.power) if is_wanted(row.name)]
    if options.topics:
        rows = [row for row in rows if row.topic in options.topics]
    names = [row.name for row in rows]
    host_names = [] if command == "sweep" else list(filter(is_wanted, host.row_names()))
    if not rows and not host_names:
        parser.error("no row has such a name; see --list")
    if options.list:
        print(*names, *host_names, sep="\n")
        return 0

    path = options.json or Path(os.environ["WEFT_BIN_DIR"]).with_name(f"{command}.json")
    results = Results(
        command=command,
        device=device.name,
        on_gpu=on_gpu,
        power=request.power,
        library_bytes=machine.stripped_library_bytes(),
        runs=[],
        host_costs=[],
        host_failures={},
    )
    save(results, path)
    for count in [None] if on_gpu else threads:
        worker = Worker(request, count, options.patience)
        if on_gpu:
            say("compiling kernels")
            warm_caches(request, names, device.global_mem_size)
        run = Run(threads=count, setting=worker.calibrate(), rows=[], geometric_means={})
        say(f"{tables.title_of(results, run)}; T = {tables.figure(run['setting']['t_ms'])} ms")
        measure_rows(worker, rows, run, results, path)
        if host_names and count in (None, threads[-1]):
            for cost in host.measure(host_names, request.power, worker, results):
                save(results, path)
                say(f"{cost['name']}: {tables.duration(cost['seconds'])}; {tables.beside(cost)}")
        worker.stop()

    save(results, path)
    print(tables.markdown(results), end="", flush=True)
    say(f"wrote {path}")
    return int(has_failed(results))


def main(arguments: Sequence[str]) -> int:
    try:
        if arguments and arguments[0] == "report":
            return report(arguments[1:])
        if arguments and arguments[0] == "sweep":
            return benchmark("sweep", arguments[1:])
        if arguments and arguments[0] == "programs":
            return benchmark_programs(arguments[1:])
        return benchmark("bench", arguments)
    except (OSError, ValueError, weft.Error, WorkerLostError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
