"""A child process that answers questions, and whose crash or hang the parent survives."""

import multiprocessing
import os
from collections.abc import Callable
from typing import Any

THREAD_VARIABLES = ("WEFT_NUM_THREADS", "NUMEXPR_NUM_THREADS", "OPENBLAS_NUM_THREADS")
SECONDS_TO_START = 180


class WorkerLostError(Exception):
    pass


def set_threads(count: int) -> None:
    """Of the children that start from now on."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(count)))


class Child:
    """Calls `serve` with the arguments and its end of a pipe."""

    def __init__(self, serve: Callable[..., None], *arguments: object) -> None:
        self.serve, self.arguments = serve, arguments
        # Children are ended abruptly. Python clears up after them, and need not say so.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:::multiprocessing.resource_tracker")
        self.start()

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        arguments = (*self.arguments, theirs)
        self.process = context.Process(target=self.serve, args=arguments, daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()

    def ask(self, task: str, subject: Any, seconds: float) -> Any:
        try:
            self.connection.send((task, subject))
            if not self.connection.poll(seconds):
                raise WorkerLostError(f"no answer in {seconds:g} s")
            return self.connection.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            raise WorkerLostError(f"it ended with status {self.process.exitcode}") from None
