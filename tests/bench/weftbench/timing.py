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
    turns: int = 1  # A processor's speed drifts, so contenders take turns, and each keeps its best.
    is_queued: bool = True  # Whether calls return before their work is done.

    def milliseconds(self, call: Callable[[], Any], wait: Callable[[Any], None]) -> float:
        """What one more call adds to a run of them. The call must be warm."""
        return self.milliseconds_in_runs(lambda calls: seconds_for(calls, call, wait))

    def milliseconds_in_runs(self, seconds_of: Callable[[int], float]) -> float:
        """Likewise, given what times a run of so many calls and its wait."""
        first = seconds_of(1)
        samples = min(self.samples, int(self.total_seconds / first))
        if samples < 2:
            return first * 1e3
        alone = statistics.median(seconds_of(1) for _ in range(samples))
        more = round(self.sample_seconds / alone)
        if more == 0:
            return alone * 1e3
        together = statistics.median(seconds_of(1 + more) for _ in range(samples))
        if not self.is_queued:
            return together / (1 + more) * 1e3
        # A lone call also pays for starting and waiting, which differs between libraries.
        # On a busy machine the difference could be next to nothing, so it has a floor.
        return max((together - alone) / more, together / (1 + more) / 2) * 1e3


def seconds_for(calls: int, call: Callable[[], Any], wait: Callable[[Any], None]) -> float:
    start = time.perf_counter()
    for _ in range(calls - 1):
        call()
    wait(call())
    return time.perf_counter() - start


# A lone call in JAX takes about 0.4 ms more than its kernel, and varies, which short runs show.
CAREFUL_GPU = Clock(samples=5, sample_seconds=0.02, total_seconds=0.1)
QUICK_GPU = Clock(samples=3, sample_seconds=0.003, total_seconds=0.04)
CAREFUL_CPU = Clock(samples=7, sample_seconds=0.005, total_seconds=0.5, turns=7, is_queued=False)
QUICK_CPU = Clock(samples=3, sample_seconds=0.001, total_seconds=0.1, is_queued=False)
