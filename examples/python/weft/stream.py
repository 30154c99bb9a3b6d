"""Streams: queues of work on one device."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntFlag

from .library import Handle, lib, ptr


class Fusion(IntFlag):
    """The WEFT_FUSION_ flags of <weft/fusion.h>."""

    OFF = 1
    AT_ONCE = 2
    COLLECTED_HANDLES = 4


class Stream(Handle):
    """A new stream of a device. Array.on() brings arrays to it."""

    release = lib.WeftStream_Release

    def __init__(self, device: Handle) -> None:
        super().__init__(lib.WeftStream_Create, device, None)

    @classmethod
    def default_of(cls, device: Handle) -> "Stream":
        stream = cls.__new__(cls)
        stream._as_parameter_ = ptr(lib.WeftDevice_GetDefaultStream(device))
        lib.WeftStream_Retain(stream)
        return stream

    @property
    def native(self) -> int:
        """The CUstream, as torch.cuda.ExternalStream takes it; 0 on the CPU."""
        return int(lib.WeftStream_GetNative(self) or 0)

    @property
    def fusion_flags(self) -> Fusion:
        return Fusion(lib.WeftStream_GetFusionFlags(self))

    @fusion_flags.setter
    def fusion_flags(self, flags: Fusion) -> None:
        lib.WeftStream_SetFusionFlags(self, flags)

    @contextmanager
    def fusion_scope(self) -> Iterator[None]:
        """In it, calls on other libraries' memory may be pending too, so leave that alone."""
        lib.WeftStream_BeginFusion(self)
        try:
            yield
        finally:
            lib.WeftStream_EndFusion(self)

    def flush(self) -> None:
        """Queues the pending work, with no wait."""
        lib.WeftStream_Flush(self)

    def synchronize(self) -> None:
        lib.WeftStream_Synchronize(self)
