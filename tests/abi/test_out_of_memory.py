"""Each host and device allocation of every function fails in turn: see exhaust.py."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import raw
from declarations import FUNCTIONS

FAULTY_LIBRARY = str(Path(raw.LIBRARY_PATH).resolve().with_name("libweft-faults.so"))
# Plans and kernels that were made only once their calls repeat would seem to be leaked.
SETTINGS = {"LD_PRELOAD": FAULTY_LIBRARY, "WEFT_LIBRARY": FAULTY_LIBRARY, "WEFT_FUSION": "always"}
FALLIBLE = [function for function in FUNCTIONS.values() if function.can_fail]
# Their functions allocate only in order to refuse.
FRUGAL_HEADERS = {"dtype.h", "op.h", "side.h"}


@pytest.mark.parametrize("header", sorted({each.header for each in FALLIBLE} - FRUGAL_HEADERS))
def test_out_of_memory(header):
    names = [function.name for function in FALLIBLE if function.header == header]
    result = subprocess.run(
        [sys.executable, Path(__file__).with_name("exhaust.py"), *names],
        env={**os.environ, **SETTINGS},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode, result.stdout) == (0, ""), result.stdout + result.stderr[-2000:]
    if result.stderr.count("skipped: ") == len(names):
        pytest.skip(result.stderr.splitlines()[1])
    assert re.search(r"^[1-9]\d* allocations failed$", result.stderr, re.MULTILINE)
