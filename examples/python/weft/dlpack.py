"""Taking the arrays of other libraries. Array.__dlpack__ is the other direction."""

from typing import Any

from . import capsules
from .array import Array
from .dlpack_devices import DeviceType, default_stream_of
from .library import Error, lib
from .stream import Stream


def from_dlpack(x: Any, /, *, stream: Stream | None = None) -> Array:
    """An array over the memory of `x`, with no copy, ordered after the work queued on `x`.

    It belongs to `stream`; by default, to the default stream of the device that `x` is on.
    """
    device = x.__dlpack_device__()
    try:
        target = stream or default_stream_of(device)
        native = None
        if device[0] in (DeviceType.CUDA, DeviceType.CUDA_MANAGED):
            native = lib.WeftStream_GetNative(target) or capsules.LEGACY_STREAM
        try:
            capsule = x.__dlpack__(stream=native, max_version=(1, 0))
        except TypeError:  # A producer from before DLPack 1.
            capsule = x.__dlpack__(stream=native)
        return consume(capsule, target)
    except Error as error:
        raise BufferError(str(error)) from error


def consume(capsule: object, stream: object) -> Array:
    format = capsules.format_of(capsule)
    tensor = capsules.get_pointer(capsule, format.name)
    # Renamed first, so that an interruption cannot leave the tensor with two owners.
    capsules.set_name(capsule, format.used_name)
    try:
        return Array(format.from_tensor, stream, tensor)
    except Error:
        capsules.set_name(capsule, format.name)
        raise
