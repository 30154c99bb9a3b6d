"""The C demo, on files that NumPy writes."""

import itertools
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import samples
from dtypes import DTYPES

DEMO = Path(os.environ["WEFT_BIN_DIR"]) / "weft-demo"
pytestmark = pytest.mark.skipif(not DEMO.exists(), reason="the examples were not built")


@pytest.fixture
def largest_step(tmp_path):
    def run(x):
        np.save(tmp_path / "signal.npy", x)
        output = subprocess.check_output([DEMO, tmp_path / "signal.npy"], text=True)
        assert f"{x.dtype}, shape {x.shape}\n" in output
        assert f" {x.nbytes:,} bytes\n" in output
        return re.search(r"largest step +(.*)", output)[1]

    return run


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if dtype != "bfloat16"])
def test_any_dtype(largest_step, rng, dtype):
    x = np.asfortranarray(samples.ordinary(rng, dtype, (30, 40)))
    steps = [b - a for a, b in itertools.pairwise(x.ravel().tolist())]
    step = max(steps, key=abs)
    value, place = largest_step(x).split(maxsplit=1)
    assert float(value) == pytest.approx(step)
    assert place == f"at index {steps.index(step) + 1} in row-major order"


@pytest.mark.parametrize(
    ("values", "dtype", "wanted"),
    [
        ([127, -128, 127], "int8", "-255 at index 1"),
        ([0, 1, 2**32 - 1], "uint32", "4294967294 at index 2"),
        ([2**64 - 1, 2**64 - 2, 2**64 - 5], "uint64", "-3 at index 2"),
        ([0, -(2**63), 2**63 - 1], "int64", "1.8446744073709552e+19 at index 2"),
        ([1000, 1001, 1003], "int16", "2 at index 2"),
        ([0, np.nan, 9, 6.5], "float32", "-2.5 at index 3"),
        ([np.nan, 1], "float64", "none: every step is NaN"),
        ([], "int64", "none: a step needs two elements"),
        (5, "uint8", "none: a step needs two elements"),
    ],
)
def test_awkward_signals(largest_step, values, dtype, wanted):
    assert largest_step(np.array(values, dtype)) == wanted


def test_a_bad_file_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("not an array")
    result = subprocess.run([DEMO, tmp_path / "notes.txt"], capture_output=True, text=True)
    assert result.returncode == 1
    assert "notes.txt" in result.stderr
