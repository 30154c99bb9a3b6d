"""Measures in a child process, so that a crash, a hang or a spoilt GPU costs only one row."""

from multiprocessing.connection import Connection

from . import host_peers
from .catalogue import rows_of
from .child import SECONDS_TO_START, Child, WorkerLostError, set_threads
from .measure import Bench, Request, blank_result
from .results import RowResult, Setting
from .work import Row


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


class Worker(Child):
    """Starts at once and loads its libraries, but times nothing until it is asked."""

    def __init__(self, request: Request, threads: int | None, patience: float) -> None:
        self.patience = patience
        if threads is not None:
            set_threads(threads)
        super().__init__(serve, request)

    def restart(self) -> None:
        self.stop()
        self.start()
        self.calibrate()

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
