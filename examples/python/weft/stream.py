"""Streams: queues of work on one device."""

from .library import Handle, lib


class Stream(Handle):
    """A new stream of a device. Array.on() brings arrays to it."""

    release = lib.WeftStream_Release

    def __init__(self, device: Handle) -> None:
        super().__init__(lib.WeftStream_Create, device, None)

    @property
    def native(self) -> int:
        """The CUstream, as torch.cuda.ExternalStream takes it; 0 on the CPU."""
        return int(lib.WeftStream_GetNative(self) or 0)

    def synchronize(self) -> None:
        lib.WeftStream_Synchronize(self)
