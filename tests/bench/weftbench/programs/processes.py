"""Each contender's processes. They compile side by side, keep what they compiled, and are then
asked for their times one at a time, so that each has the device to itself."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from ..child import SECONDS_TO_START, Child, WorkerLostError
from ..measure import describe
from .cases import Case
from .runners import PeerRunner, Samples, WeftRunner

# Of 16 cores, by how long each compiles. Weft's processes also compile the reference.
SHARES = {"Weft": 3, "CuPy": 1, "PyTorch": 1, "compiled": 8, "JAX": 3}
# With cores to spare. More would only wait for each other to open the GPU.
MOST_PROCESSES = {"Weft": 6, "CuPy": 2, "PyTorch": 1, "compiled": 12, "JAX": 5}
BYTES_PER_PROCESS = 4 * 2**30

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class RunnerError(Exception):
    pass


def serve(contender: str, environment: Mapping[str, str], connection: Connection) -> None:
    """Answers with a value, why there is none, and whether the process can go on."""
    os.environ.update(environment)
    try:
        runner = WeftRunner() if contender == "Weft" else PeerRunner(contender)
    except Exception as error:
        while connection.recv():
            connection.send((None, describe(error), True))
        return
    while True:
        method, arguments = connection.recv()
        value, failure, is_sound = None, None, True
        try:
            value = getattr(runner, method)(*arguments)
        except Exception as error:
            failure = describe(error)
        try:
            runner.settle()
        except Exception as error:
            failure, is_sound = failure or describe(error), False
        connection.send((value, failure, is_sound))


class Process(Child):
    """A runner in a process of its own, which is started again if it is lost."""

    def __init__(self, contender: str, patience: float, **environment: str) -> None:
        self.contender, self.patience = contender, patience
        super().__init__(serve, contender, environment)

    def call(self, method: str, *arguments: object) -> Any:
        seconds = SECONDS_TO_START if method == "version" else self.patience
        try:
            value, failure, is_sound = self.ask(method, arguments, seconds)
        except WorkerLostError as error:
            value, failure, is_sound = None, str(error), False
        if not is_sound:
            self.stop()
            self.start()
        if failure is not None:
            raise RunnerError(failure)
        return value


def side_by_side(function: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    with ThreadPoolExecutor(max(len(items), 1)) as threads:
        return list(threads.map(function, items))


def process_counts(contenders: Iterable[str], device_bytes: int) -> dict[str, int]:
    """On a GPU."""
    room = min(len(os.sched_getaffinity(0)), device_bytes // BYTES_PER_PROCESS)
    shares = {name: SHARES[name] for name in contenders}
    return {
        name: min(max(room * share // sum(shares.values()), 1), MOST_PROCESSES[name])
        for name, share in shares.items()
    }


class Team:
    """The processes of one contender, and what came of preparing each case."""

    def __init__(self, contender: str, count: int, patience: float) -> None:
        self.contender = contender
        self.processes = [Process(contender, patience) for _ in range(count)]
        self.version: str | None = None
        self.why_missing = ""
        self.owners: dict[Case, Process] = {}
        self.samples: dict[Case, Samples] = {}
        self.failures: dict[Case, str] = {}

    def prepare(self, cases: Sequence[Case], deadline: float) -> None:
        waiting = deque(cases)

        def work_through(process: Process) -> None:
            try:
                self.version = process.call("version")
            except RunnerError as error:
                self.why_missing = str(error)
                return
            while time.monotonic() < deadline:
                try:
                    case = waiting.popleft()
                except IndexError:
                    return
                try:
                    self.samples[case] = process.call("prepare", case)
                    self.owners[case] = process
                except RunnerError as error:
                    self.failures[case] = str(error)

        side_by_side(work_through, self.processes)
        self.failures |= dict.fromkeys(waiting, self.why_missing or "it was not compiled in time")

    def time(self, case: Case) -> Any:
        if case in self.failures:
            raise RunnerError(self.failures[case])
        return self.owners[case].call("time", case)

    def stop(self) -> None:
        side_by_side(Process.stop, self.processes)
