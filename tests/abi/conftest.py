"""Runs every test on the device that WEFT_DEVICE names."""

import pytest

import raw

SKIP_STATUS = 77


def pytest_configure():
    try:
        raw.call("WeftDevice_Open", None)
    except raw.CallError as error:
        if not error.outcome.failed_with("NO_DEVICE"):
            raise
        pytest.exit(f"skipped: {error}", SKIP_STATUS)
