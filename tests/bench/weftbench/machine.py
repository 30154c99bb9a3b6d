"""What is measured without Weft: the plain copy that defines T, and facts about the machine."""

import ctypes
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from ctypes import byref, c_int, c_size_t, c_void_p
from functools import cache
from pathlib import Path

import weft

from . import abi

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


@cache
def driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def call_driver(name: str, *arguments: object) -> None:
    if status := getattr(driver(), name)(*arguments):
        raise RuntimeError(f"{name} gave error {status}")


def plain_copy(device: weft.Device, to: weft.Array, source: weft.Array) -> Callable[[], object]:
    """cuMemcpyAsync on the device's default stream, or memmove."""
    if not abi.is_gpu(device):
        return lambda: ctypes.memmove(to.address, source.address, source.nbytes)
    arguments = c_void_p(to.address), c_void_p(source.address), c_size_t(source.nbytes)
    context, stream = c_void_p(), c_void_p(device.default_stream.native)
    call_driver("cuDevicePrimaryCtxRetain", byref(context), 0)
    call_driver("cuCtxSetCurrent", context)
    return lambda: call_driver("cuMemcpyAsync", *arguments, stream)


def cuda_version() -> str:
    number = c_int()
    call_driver("cuDriverGetVersion", byref(number))
    return f"{number.value // 1000}.{number.value % 1000 // 10}"


def keep_freed_memory() -> None:
    """Makes malloc a warm pool, so that NumPy does not pay for fresh pages where Weft does not."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_MMAP_MAX, 0)
    mallopt(M_TRIM_THRESHOLD, -1)


def stripped_library_bytes() -> int | None:
    """None on a machine without strip."""
    if shutil.which("strip") is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        stripped = Path(folder) / "libweft.so"
        subprocess.run(["strip", "-o", stripped, os.environ["WEFT_LIBRARY"]], check=True)
        return stripped.stat().st_size
