"""Measures in a child process, so that a crash, a hang or a spoilt GPU costs only one row."""

import multiprocessing
import os
from multiprocessing.connection import Connection
from typing import Any

from . import host_peers
from .catalogue import rows_of
from .measure import Bench, Request, blank_result
from .results import RowResult, Setting
from .work import Row

THREAD_VARIABLES = ("WEFT_NUM_THREADS", "NUMEXPR_NUM_THREADS", "OPENBLAS_NUM_THREADS")
SECONDS_TO_START = 180


class WorkerLostError(Exception):
    pass


def serve(request: Request, connection: Connection) -> None:
    rows = {row.name: row for row in rows_of(request.command, request.power)}
    bench = Bench(request)
    while True:
        task, name = connection.recv()
        if task == "calibrate":
            connection.send(bench.calibrate())
        elif task == "host":
            connection.send(host_peers.measure(name, bench.peers))
        else:
            result = bench.measure(rows[name])
            try:
                bench.device.synchronize()
                bench.trim()
                is_sound = True
            except Exception:
                is_sound = False
            connection.send((result, is_sound))


class Worker:
    """Starts at once and loads its libraries, but times nothing until it is asked."""

    def __init__(self, request: Request, threads: int | None, patience: float) -> None:
        self.request, self.patience = request, patience
        # Children are ended abruptly. Python clears up after them, and need not say so.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:::multiprocessing.resource_tracker")
        if threads is not None:
            os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(threads)))
        self.start()

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(self.request, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()

    def restart(self) -> None:
        self.stop()
        self.start()
        self.calibrate()

    def ask(self, task: str, name: str, seconds: float) -> Any:
        try:
            self.connection.send((task, name))
            if not self.connection.poll(seconds):
                raise WorkerLostError(f"no answer in {seconds:g} s")
            return self.connection.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            raise WorkerLostError(f"it ended with status {self.process.exitcode}") from None

    def calibrate(self) -> Setting:
        setting: Setting = self.ask("calibrate", "", SECONDS_TO_START)
        return setting

    def measure(self, row: Row) -> RowResult:
        result: RowResult
        try:
            result, is_sound = self.ask("row", row.name, self.patience)
        except WorkerLostError as error:
            result, is_sound = blank_result(row), False
            result["failures"]["the process"] = str(error)
        if not is_sound:
            self.restart()
        return result

    def measure_host_peers(self, name: str) -> host_peers.Outcome:
        try:
            outcome: host_peers.Outcome = self.ask("host", name, SECONDS_TO_START)
        except WorkerLostError as error:
            self.restart()
            return {}, {"the process": str(error)}
        return outcome
