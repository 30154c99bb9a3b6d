"""Checks and times one row after another, in this process."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import weft

from . import machine, timing
from .check import WrongResultError, compare
from .contenders import CPU_PEERS, GPU_PEERS, Call, Contender, Weft, fusion_flag, judge_of
from .inputs import stored
from .native import NotOfferedError
from .results import Figures, RowResult, Setting
from .work import Form, Forms, Row, Work

TARGET_POWER = 28
# Peers are only held to computing the same thing: some add float32 one element at a time.
PEER_TOLERANCE = 1e-2
# A row that has taken this long gets no more turns.
MOST_SECONDS_FOR_TURNS = 4


@dataclass(frozen=True)
class Request:
    command: str
    power: int
    peers: Sequence[str]


def describe(error: Exception) -> str:
    lines = str(error).strip().splitlines()
    return f"{type(error).__name__}: {lines[0][:300] if lines else ''}"


def as_tuple(result: Any) -> tuple[Any, ...]:
    return tuple(result) if isinstance(result, tuple | list) else (result,)


def widened(x: Any) -> Any:
    wide = {"f": "float64", "c": "complex128"}.get(x.dtype.kind)
    return x.astype(wide) if wide else x


def alternatives(forms: Forms) -> Sequence[Form]:
    return [forms] if callable(forms) else forms or []


def blank_result(row: Row) -> RowResult:
    return RowResult(
        name=row.name,
        kind=row.kind,
        target_t=None,
        allowance=row.allowance,
        peers_ms={},
        failures={},
        seconds=0,
    )


class Bench:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.device = weft.Device()
        self.on_gpu = self.device.kind == "cuda"
        self.weft = Weft(self.device)
        self.peers: dict[str, Contender] = {}
        self.missing_peers: dict[str, str] = {}
        for name in request.peers:
            try:
                self.peers[name] = (GPU_PEERS | CPU_PEERS)[name](self.device)
            except Exception as error:
                self.missing_peers[name] = describe(error)

        self.judge = judge_of(self.device)
        if self.on_gpu:
            clocks = timing.CAREFUL_GPU, timing.QUICK_GPU
        else:
            machine.keep_freed_memory()
            clocks = timing.CAREFUL_CPU, timing.QUICK_CPU
        self.careful_clock = clocks[0]
        self.clock = clocks[request.command == "sweep"]
        self.t_ms = 1.0
        np.seterr(all="ignore")  # Differences in place overflow after a while.

    def calibrate(self) -> Setting:
        source = weft.random.default_rng(0, device=self.device).uniform(
            size=[2**self.request.power], dtype="float32"
        )
        to, one = source.astype("float32"), weft.zeros([1], dtype="float32", device=self.device)
        self.device.synchronize()
        add = self.weft.compile(lambda _, x: weft.add(x, x))

        def best_ms(call: Call) -> float:
            # The first round also brings the device's clocks up.
            return min(self.careful_clock.milliseconds(call, self.weft.wait) for _ in range(3))

        with machine.plain_copy(to, source) as copy:
            self.t_ms = best_ms(copy)
        smallest_call_ms = best_ms(lambda: add(one))

        versions = {"Weft": self.weft.version}
        versions |= {name: peer.version for name, peer in self.peers.items()}
        if self.on_gpu:
            versions["CUDA driver"] = machine.cuda_version()
        return Setting(
            t_ms=self.t_ms,
            smallest_call_ms=smallest_call_ms,
            reference=f"{type(self.judge).__name__} {self.judge.version}",
            versions=versions,
            missing_peers=self.missing_peers,
        )

    def measure(self, row: Row) -> RowResult:
        """Failures are results too."""
        start, result = time.perf_counter(), blank_result(row)
        if self.on_gpu and self.request.power == TARGET_POWER:
            result["target_t"] = row.target
        culprit = "reference"
        try:
            trial = Trial(self, row.make(row.size or 2**self.request.power))
            wanted = trial.reference()
            culprit = "Weft"
            trial.compile_weft()
            turns = []
            for _ in range(self.clock.turns):
                turns.append(trial.figures_of_weft(wanted))
                trial.add_peers(wanted, result)
                if time.perf_counter() - start > MOST_SECONDS_FOR_TURNS:
                    break
        except Exception as error:
            if isinstance(error, weft.Error) and "could not be opened" in str(error):
                result["skipped"] = str(error)
            else:
                result["failures"][culprit] = describe(error)
        else:
            result["weft"] = min(turns, key=lambda figures: figures["ms"])
            if times := result["peers_ms"]:
                result["best_peer"] = min(times, key=times.__getitem__)
                result["ratio_to_best_peer"] = min(times.values()) / result["weft"]["ms"]
        result["seconds"] = time.perf_counter() - start
        return result

    def trim(self, share: float = 1 / 8) -> None:
        for contender in self.weft, self.judge, *self.peers.values():
            contender.trim(int(self.device.global_mem_size * share))


class Trial:
    """One workload on one set of inputs."""

    def __init__(self, bench: Bench, work: Work) -> None:
        self.bench, self.work, self.judge = bench, work, bench.judge

    @cached_property
    def shared_inputs(self) -> list[weft.Array]:
        return stored(self.bench.device, self.work.inputs)

    @cached_property
    def own_inputs(self) -> list[weft.Array]:
        """Weft's, which no peer sees: calls on exported memory are never left pending."""
        return stored(self.bench.device, self.work.inputs)

    def bind(self, contender: Contender, form: Form) -> Call:
        if self.work.in_place:
            inputs = stored(self.bench.device, self.work.inputs)
        else:
            inputs = self.own_inputs if contender is self.bench.weft else self.shared_inputs
        return contender.bind(form, self.work, inputs)

    def comparable(self, result: Any) -> Sequence[Any]:
        arrays = [self.judge.take(array) for array in as_tuple(result)]
        return [self.work.digest(self.judge.library, *arrays)] if self.work.digest else arrays

    def reference(self) -> Sequence[Any]:
        def form(xp: Any, *arrays: Any) -> Any:
            if self.work.widen:
                arrays = tuple(map(widened, arrays))
            return self.work.reference(xp, *arrays)

        wanted = self.comparable(self.bind(self.judge, form)())
        self.judge.wait(wanted)
        self.bench.trim()
        return wanted

    def check(self, result: Any, wanted: Sequence[Any], tolerance: float | None) -> None:
        compare(self.judge.library, self.comparable(result), wanted, tolerance)

    def compile_weft(self) -> None:
        """Later calls are then fused, as those of a loop are once its kernels are ready."""
        call = self.bind(self.bench.weft, self.work.weft)
        with fusion_flag(self.bench.device, weft.Fusion.AT_ONCE):
            self.bench.weft.wait(call())

    def checked_weft(self, call: Call, wanted: Sequence[Any]) -> tuple[int, int]:
        """The bytes of the result, and of the scratch memory on the way to it."""
        device = self.bench.device
        device.synchronize()
        device.reset_pool_peak()
        result = as_tuple(call())
        device.synchronize()
        pool = device.pool_stats()
        if not self.work.digest and len(result) != len(wanted):
            raise WrongResultError(f"there are {len(result)} results, not {len(wanted)}")
        self.check(result, wanted, self.work.tolerance)
        if device.pool_stats().in_use > pool.in_use:
            raise WrongResultError("a result stayed pending, so its work would not be timed")
        return sum(array.nbytes for array in result), pool.peak - pool.in_use

    def figures_of_weft(self, wanted: Sequence[Any]) -> Figures:
        bench, work = self.bench, self.work
        written, scratch = self.checked_weft(self.bind(bench.weft, work.weft), wanted)
        # Bound anew, since the check has shared the memory of a result that is written in place.
        ms = bench.clock.milliseconds(self.bind(bench.weft, work.weft), bench.weft.wait)
        # A copy reads and writes each float32.
        limit_t = ((work.bytes_read or work.input_bytes) + written) / (8 * 2**bench.request.power)
        return Figures(
            ms=ms,
            t=ms / bench.t_ms,
            limit_t=limit_t,
            share_of_limit=limit_t * bench.t_ms / ms,
            scratch_bytes=scratch,
            scratch_limit_bytes=work.scratch_limit_bytes,
        )

    def time_peer(self, peer: Contender, form: Form, wanted: Sequence[Any]) -> float:
        call = self.bind(peer, form)
        is_reference = type(peer) is type(self.judge) and form is self.work.reference
        if self.work.widen or not is_reference or self.bench.on_gpu:
            result = call()
            peer.wait(result)
            self.check(result, wanted, max(PEER_TOLERANCE, self.work.tolerance or 0))
            del result
        return self.bench.clock.milliseconds(call, peer.wait)

    def add_peers(self, wanted: Sequence[Any], result: RowResult) -> None:
        times = result["peers_ms"]
        for name, peer in self.bench.peers.items():
            for form in alternatives(peer.forms(self.work)):
                self.bench.trim()
                try:
                    ms = self.time_peer(peer, form, wanted)
                    times[name] = min(ms, times.get(name, ms))
                except NotOfferedError:
                    pass
                except Exception as error:
                    result["failures"][name] = describe(error)
