"""Fills the compilers' caches on disk, in several processes, before anything is timed."""

import contextlib
import multiprocessing
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .catalogue import rows_of
from .measure import Bench, Request, Trial, alternatives
from .work import Row

MOST_PROCESSES = 15
BYTES_PER_PROCESS = 5 * 2**30
MOST_SECONDS = 120
# Weft and CuPy compile nearly the same kernels for this size as for any larger one.
LARGEST_SIZE = 2**26


def warm_row(bench: Bench, row: Row) -> None:
    size = row.size or 2**bench.request.power
    is_for_torch = "compiled" in bench.peers
    work = row.make(size if is_for_torch else min(size, LARGEST_SIZE))
    if is_for_torch and not work.compiled:
        return
    trial = Trial(bench, work)
    if not is_for_torch:
        trial.compile_weft()
        trial.checked_weft(trial.bind(bench.weft, work.weft), trial.reference())
    for peer in bench.peers.values():
        for form in alternatives(peer.forms(work)):
            peer.wait(trial.bind(peer, form)())


def work_through(request: Request, names: Sequence[str], next_index: Any) -> None:
    rows = {row.name: row for row in rows_of(request.command, request.power)}
    bench = Bench(request)
    while True:
        with next_index.get_lock():
            index = next_index.value
            next_index.value += 1
        if index >= len(names):
            os._exit(0)  # Unloading the libraries would take seconds.
        # What fails here fails again when it is measured, and is reported then.
        with contextlib.suppress(Exception):
            warm_row(bench, rows[names[index]])
        bench.trim(0)


def warm_caches(request: Request, names: Sequence[str], device_bytes: int) -> None:
    room = min(len(os.sched_getaffinity(0)) - 1, device_bytes // BYTES_PER_PROCESS, MOST_PROCESSES)
    teams = [[peer for peer in request.peers if peer == "CuPy"]]
    if "compiled" in request.peers:
        teams.append(["compiled"])

    context = multiprocessing.get_context("spawn")
    counters = [context.Value("i", 0) for _ in teams]
    processes = [
        # The last rows are the slowest to compile, so they go first.
        context.Process(target=work_through, args=(replace(request, peers=peers), names[::-1], at))
        for peers, at in zip(teams, counters, strict=True)
        for _ in range(min(room // len(teams), len(names)))
    ]
    deadline = time.monotonic() + MOST_SECONDS
    for process in processes:
        process.start()
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
        process.join()
