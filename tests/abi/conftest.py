"""Runs every test on the device that WEFT_DEVICE names."""

import os

import pytest

import raw

SKIP_STATUS = 77


def pytest_configure():
    # NCCL would otherwise listen on the machine's network.
    os.environ.update(NCCL_SOCKET_IFNAME="lo", NCCL_NET="Socket", NCCL_RAS_ENABLE="0")
    try:
        raw.call("WeftDevice_Open", None)
    except raw.CallError as error:
        if not error.outcome.failed_with("NO_DEVICE"):
            raise
        pytest.exit(f"skipped: {error}", SKIP_STATUS)
