"""The one clock for every contender: wall time round several calls and one wait for them."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Clock:
    samples: int
    sample_seconds: float  # Enough calls to fill this hide Python's own time behind the queue.
    total_seconds: float  # Slow calls get fewer samples, so that none holds up the run.

    def milliseconds(self, call: Callable[[], Any], wait: Callable[[Any], None]) -> float:
        """The median time of a call that is already warm."""
        estimate = seconds_per_call(call, wait, 1)
        samples = min(self.samples, int(self.total_seconds / estimate))
        if samples < 2:
            return estimate * 1e3
        calls = max(1, int(self.sample_seconds / estimate))
        return statistics.median(seconds_per_call(call, wait, calls) for _ in range(samples)) * 1e3


def seconds_per_call(call: Callable[[], Any], wait: Callable[[Any], None], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls - 1):
        call()
    wait(call())
    return (time.perf_counter() - start) / calls


CAREFUL_GPU = Clock(samples=5, sample_seconds=0.008, total_seconds=0.1)
QUICK_GPU = Clock(samples=3, sample_seconds=0.003, total_seconds=0.04)
CAREFUL_CPU = Clock(samples=7, sample_seconds=0.005, total_seconds=0.5)
QUICK_CPU = Clock(samples=3, sample_seconds=0.001, total_seconds=0.1)
