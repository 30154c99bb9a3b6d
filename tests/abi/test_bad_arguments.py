"""Every function, with one bad argument at a time."""

import subprocess

import pytest

import raw
from bad_values import trials
from declarations import FUNCTIONS
from raw import bytes_in_use, call
from scene import Scene

REFUSALS = (
    "INVALID_ARGUMENT",
    "OUT_OF_MEMORY",
    "OUT_OF_RANGE",
    "SINGULAR",
    "NO_DEVICE",
    "UNSUPPORTED",
    "COMPILE",
)


def test_the_exports_are_the_declared_functions():
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", raw.LIBRARY_PATH]
    symbols = {line.split("@")[0] for line in subprocess.check_output(command, text=True).split()}
    assert {name for name in symbols if not name.startswith("WEFT_1.")} == set(FUNCTIONS)


def working_arguments(function):
    """Skips the test if this device, or a missing library, rules the function out."""
    with Scene() as scene:
        try:
            arguments = scene.arguments(function)
            outcome = scene.attempt(function, arguments)
        except raw.CallError as error:
            outcome = error.outcome
        if outcome.failed_with("UNSUPPORTED"):
            pytest.skip(outcome.message)
        assert not outcome.code, outcome.message
        return {
            parameter: len(list(trials(scene, function, parameter, arguments[parameter.name])))
            for parameter in function.parameters
        }


def faults_of(function, parameter, number):
    with Scene() as scene:
        arguments = scene.arguments(function)
        trial = list(trials(scene, function, parameter, arguments[parameter.name]))[number]
        before = [raw.contents(array) for array in scene.arrays_made]
        outcome = scene.attempt(function, {**arguments, parameter.name: trial.value})
        where = f"{parameter.name} = {trial.label}"

        if not function.can_fail:
            if trial.must_fail and outcome.returned:
                yield f"{where}: gave {outcome.returned}, not the sentinel"
        elif not outcome.code:
            if trial.must_fail:
                yield f"{where}: accepted"
        else:
            if not outcome.failed_with(*REFUSALS) or trial.label == "longer":
                yield f"{where}: {outcome.message}"
            if not outcome.message.startswith(f"{function.name}: "):
                yield f"{where}: the function is not named in {outcome.message}"
            is_bad_pointer = trial.must_fail and trial.label in ("NULL", "wrong type")
            if is_bad_pointer and parameter.name not in outcome.message:
                yield f"{where}: the parameter is not named in {outcome.message}"
            if any(outcome.results.values()):
                yield f"{where}: an out-parameter is not cleared"
            if before != [raw.contents(array) for array in scene.arrays_made]:
                yield f"{where}: an array changed"
        # A GPU reports a bad index only now.
        raw.attempt(FUNCTIONS["WeftDevice_Synchronize"], {"device": scene.device})


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if not name.endswith("_Release")])
def test_bad_arguments(name):
    function = FUNCTIONS[name]
    counts = working_arguments(function)
    in_use = bytes_in_use()
    faults = [
        fault
        for parameter, count in counts.items()
        for number in range(count)
        for fault in faults_of(function, parameter, number)
    ]
    assert not faults, "\n".join(faults)
    assert bytes_in_use() == in_use or name.endswith("_Retain")


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name.endswith("_Release")])
def test_release_ignores_null_and_other_handles(name):
    with Scene() as scene:
        other = scene.expr if name == "WeftArray_Release" else scene.x
        call(name, None)
        call(name, other)
        if name == "WeftArray_Release":
            assert call("WeftExpr_GetInputCount", other) == 2
        else:
            assert call("WeftArray_GetNBytes", other) == scene.nbytes
