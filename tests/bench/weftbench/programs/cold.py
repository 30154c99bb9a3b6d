"""What fusion costs where it cannot pay: first runs, and chains that never repeat."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence

import numpy as np

import weft

from ..check import WrongResultError
from ..measure import PEER_TOLERANCE
from .cases import Case
from .processes import Process, RunnerError, side_by_side
from .results import ColdResult
from .runners import FirstRun, compare_all

CACHE_VARIABLES = ("WEFT_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR")
# A first run on the CPU can be shorter than one interruption.
CPU_TRIES = 5
WEFT_FLAGS = {"off": weft.Fusion.OFF, "Weft": weft.Fusion(0)}


@contextlib.contextmanager
def with_empty_cache(contender: str, patience: float) -> Iterator[Process]:
    with tempfile.TemporaryDirectory(prefix="weft-bench-", ignore_cleanup_errors=True) as folder:
        caches = {variable: f"{folder}/{variable}" for variable in CACHE_VARIABLES}
        # NVRTC would otherwise find its earlier work in the driver's own cache.
        process = Process(contender, patience, CUDA_CACHE_DISABLE="1", **caches)
        try:
            yield process
        finally:
            process.stop()


def new_chains(powers: Sequence[int], patience: float) -> Iterator[ColdResult]:
    with with_empty_cache("Weft", patience) as process:
        for power in powers:
            row = ColdResult(name="chains that never repeat", power=power, ms={}, failures={})
            try:
                row["ms"]["Weft"], row["ms"]["off"] = process.call("time_new_chains", power)
            except RunnerError as error:
                row["failures"]["Weft"] = str(error)
            yield row


def total_ms(runs: Sequence[FirstRun]) -> float:
    return sum(run.ms for run in runs)


def check_first_run(contender: str, run: FirstRun, unfused: FirstRun) -> None:
    compare_all(np, run.samples, unfused.samples, PEER_TOLERANCE)
    if contender == "Weft" and not all(map(np.array_equal, run.samples, unfused.samples)):
        raise WrongResultError("the results differ from those with fusion off")


def first_runs(
    names: Sequence[str], powers: Sequence[int], peers: Sequence[str], on_gpu: bool, patience: float
) -> Iterator[ColdResult]:
    """A process for each contender and size runs the programs once, one after another. On a GPU
    they mostly wait for a compiler, and so run side by side."""
    contenders = [*WEFT_FLAGS, *peers]
    jobs = [(contender, power) for power in powers for contender in contenders]

    def run(job: tuple[str, int]) -> list[FirstRun] | str:
        contender, power = job
        flags = [WEFT_FLAGS[contender]] if contender in WEFT_FLAGS else []
        with with_empty_cache("Weft" if flags else contender, patience) as process:
            try:
                cases = [Case(name, power) for name in names]
                runs: list[FirstRun] = process.call("first_runs", cases, *flags)
            except RunnerError as error:
                return str(error)
            return runs

    def quickest(job: tuple[str, int]) -> list[FirstRun] | str:
        tries = [run(job) for _ in range(CPU_TRIES)]
        return min(tries, key=lambda runs: 0 if isinstance(runs, str) else total_ms(runs))

    outcomes = side_by_side(run, jobs) if on_gpu else map(quickest, jobs)
    answers = dict(zip(jobs, outcomes, strict=True))
    for power in powers:
        row = ColdResult(
            name=f"first run of {len(names)} programs", power=power, ms={}, failures={}
        )
        unfused = answers["off", power]
        for contender in contenders:
            runs = answers[contender, power]
            if isinstance(runs, str):
                row["failures"][contender] = runs
                continue
            try:
                if not isinstance(unfused, str):
                    for ours, theirs in zip(runs, unfused, strict=True):
                        check_first_run(contender, ours, theirs)
                row["ms"][contender] = total_ms(runs)
            except WrongResultError as error:
                row["failures"][contender] = str(error)
        yield row
