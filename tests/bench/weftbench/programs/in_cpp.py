"""Weft's side, which the library that tests/bench/programs builds runs and times."""

import ctypes
import os
from collections.abc import Sequence
from ctypes import byref
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import weft
from weft.library import constant, f64, i32, i64, ptr, text
from weft.operations import handle_list

from .program import Program

# An op's name, and the input that is its second operand or else -1.
Chain: TypeAlias = Sequence[tuple[str, int]]


class Run(ctypes.Structure):
    """As in programs/entry.cpp."""

    _fields_ = (
        ("inputs", ptr),
        ("input_count", i64),
        ("calls", i64),
        ("results", ptr * 4),
        ("seconds", f64),
    )


class Outcome(NamedTuple):
    seconds: float  # Of all the calls, each with its flush, and one wait.
    results: list[weft.Array]  # Of the last call.


@cache
def library() -> ctypes.CDLL:
    folder = Path(os.environ["WEFT_BIN_DIR"]).with_name("lib")
    loaded = ctypes.CDLL(str(folder / "libweft-bench-programs.so"))
    loaded.run_program.restype = loaded.run_chains.restype = text
    return loaded


def adopt(handle: int) -> weft.Array:
    def store(out: Any) -> None:
        ctypes.cast(out, ctypes.POINTER(ptr))[0] = handle

    return weft.Array(store)


def run(function: Any, inputs: Sequence[weft.Array], calls: int, *arguments: object) -> Outcome:
    handles, count = handle_list(inputs)
    record = Run(ctypes.addressof(handles), count, calls)
    if message := function(byref(record), *arguments):
        raise RuntimeError(message.decode())
    return Outcome(record.seconds, [adopt(handle) for handle in record.results if handle])


def run_program(program: Program, inputs: Sequence[weft.Array], calls: int = 1) -> Outcome:
    return run(library().run_program, inputs, calls, program.form.__name__.encode())


def run_chains(chains: Sequence[Chain], inputs: Sequence[weft.Array]) -> Outcome:
    """They must have one length."""
    words = [
        word for chain in chains for op, other in chain for word in (constant("Op", op), other)
    ]
    steps = (i32 * len(words))(*words)
    return run(library().run_chains, inputs, len(chains), steps, i64(len(chains[0])))
