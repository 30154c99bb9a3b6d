"""Devices as DLPack names them: a type and an ordinal."""

import ctypes
from enum import IntEnum
from typing import TypeAlias

from .library import lib, ptr

DEVICE_KIND_CUDA = 2


class DeviceType(IntEnum):
    CPU = 1
    CUDA = 2
    CUDA_HOST = 3
    CUDA_MANAGED = 13


DLDevice: TypeAlias = tuple[int, int]


def dl_device_of(array: object) -> DLDevice:
    device = lib.WeftArray_GetDevice(array)
    on_gpu = lib.WeftDevice_GetKind(device) == DEVICE_KIND_CUDA
    return DeviceType.CUDA if on_gpu else DeviceType.CPU, lib.WeftDevice_GetOrdinal(device)


def default_stream_of(dl_device: DLDevice) -> ctypes.c_void_p:
    """It needs no owner, since a device and its default stream live until exit."""
    match dl_device:
        case (DeviceType.CPU | DeviceType.CUDA_HOST, _):
            selector = "cpu"
        case (DeviceType.CUDA | DeviceType.CUDA_MANAGED, ordinal):
            selector = f"cuda:{ordinal}"
        case _:
            raise BufferError(f"Weft has no device like DLPack's {dl_device}")
    device = ptr()
    lib.WeftDevice_Open(selector.encode(), ctypes.byref(device))
    stream = ptr(lib.WeftDevice_GetDefaultStream(device))
    lib.WeftDevice_Release(device)
    return stream
