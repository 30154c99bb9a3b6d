"""Fails each allocation of one function in turn, and prints what goes wrong.

test_out_of_memory.py runs it, with the library of faults.cpp preloaded.
"""

import ctypes
import itertools
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import raw
from declarations import FUNCTIONS
from raw import library
from scene import Scene

# Short and long rows take different algorithms, and transposed ones need copies.
SCENES = [(4, 6, False), (3, 7000, True)]
ALL_LATER = 2**40
# Their elements are not set.
UNPREDICTABLE = "WeftArray_Empty"

library.faults_start.argtypes = [ctypes.c_int32, ctypes.c_int64, ctypes.c_int64]
library.faults_live_blocks.restype = ctypes.c_int64


class Failure:
    def __init__(self, on_device, successes, failures):
        self.plan = (on_device, successes, failures)
        self.happened = False

    def __str__(self):
        on_device, successes, failures = self.plan
        later = " and all later" if failures > 1 else ""
        return f"{'device' if on_device else 'host'} allocation {successes}{later}"

    def __call__(self, invoke):
        library.faults_start(*self.plan)
        returned = invoke()
        self.happened = bool(library.faults_stop())
        return returned


def on_new_thread(action, *arguments, **options):
    """A thread keeps spare handles until it ends: they would hide allocations, or seem leaked."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(action, *arguments, **options).result()


def state(scene, outcome=None):
    results = outcome.results if outcome else {}
    made = [value for each, value in results.items() if each.pointee == "WeftArray*"]
    return [raw.contents(array) for array in scene.arrays_made + made]


def try_once(function, layout, failure):
    """Gives the state after a call that worked: this one, or else the one after it."""
    with Scene(*layout) as scene:
        arguments = scene.arguments(function)
        before = state(scene)
        outcome = on_new_thread(scene.attempt, function, arguments, around=failure)
        if outcome.code:
            if not failure.happened:
                raise raw.CallError(outcome)
            assert outcome.failed_with("OUT_OF_MEMORY"), outcome.message
            assert not any(outcome.results.values()), "an out-parameter is not cleared"
            assert state(scene) == before, "an array changed"
            if function.name == "WeftStream_EndCapture":  # It ends even so.
                arguments["stream"] = scene.begin_capture()
            if "comm" in arguments:  # A failure half-way ends it.
                del scene.id, scene.comm
                arguments["comm"] = scene.comm
            outcome = scene.attempt(function, arguments)
            if outcome.failed_with("UNSUPPORTED"):
                raise raw.CallError(outcome)
            assert not outcome.code, f"the next call gave {outcome.message}"
        return None if function.name.startswith(UNPREDICTABLE) else state(scene, outcome)


def sweep(function, layout, on_device, failures):
    states = []
    for successes in itertools.count():
        failure = Failure(on_device, successes, failures)
        try:
            states.append(on_new_thread(try_once, function, layout, failure))
        except AssertionError as error:
            print(f"{function.name}, {layout}, {failure}: {error}")
            break
        if not failure.happened:
            break
    if any(each != states[-1] for each in states):
        print(f"{function.name}, {layout}: a failure changed a later result")
    return successes


def memory_in_use():
    return raw.bytes_in_use(), library.faults_live_blocks()


def has_grown_past(before):
    # A thread frees its spare handles only after it has been joined, and one that closes a GPU's
    # communicator keeps three blocks for as long as NCCL takes: seconds, on a busy machine.
    deadline = time.monotonic() + 30
    while any(now > then for now, then in zip(memory_in_use(), before, strict=True)):
        if time.monotonic() > deadline:
            return True
        time.sleep(0.01)
    return False


def exhaust(function):
    failed = 0
    for layout in SCENES:
        for on_device in (False, True):
            failed += sweep(function, layout, on_device, failures=ALL_LATER)
            before = memory_in_use()  # The first sweep has filled the caches.
            sweep(function, layout, on_device, failures=1)
            if has_grown_past(before):
                print(f"{function.name}, {layout}: {memory_in_use()} in use, after {before}")
    return failed


if __name__ == "__main__":
    failed = 0
    for name in sys.argv[1:]:
        print(name, file=sys.stderr, flush=True)
        try:
            failed += exhaust(FUNCTIONS[name])
        except raw.CallError as error:
            if not error.outcome.failed_with("UNSUPPORTED"):
                raise
            print(f"skipped: {error}", file=sys.stderr)
    print(f"{failed} allocations failed", file=sys.stderr)
