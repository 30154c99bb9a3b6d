"""Streams, their events, and graphs of their calls."""

from __future__ import annotations

import enum
from collections.abc import Iterator
from contextlib import contextmanager

import weft

from . import _c, _core
from ._handles import HandleOwner
from ._waiting import poll


class Fusion(enum.IntFlag):
    """How a stream fuses its calls."""

    OFF = _c.WEFT_FUSION_OFF
    AT_ONCE = _c.WEFT_FUSION_AT_ONCE
    COLLECTED_HANDLES = _c.WEFT_FUSION_COLLECTED_HANDLES
    SHARED_THREADS = _c.WEFT_FUSION_SHARED_THREADS


class Stream(HandleOwner):
    """A new queue of work. Pass it as `device` to make arrays on it, or see `Array.on`."""

    __slots__ = ()

    def __init__(self, device: weft.DeviceLike = None, *, priority: int = 0) -> None:
        self._handle = _c.WeftStream_Create(weft._device.as_device(device)._handle, (priority,))

    @classmethod
    def wrap(cls, native: int, device: weft.DeviceLike = None, *, owner: object = None) -> Stream:
        """Lets Weft use a CUstream of yours. `owner` is kept alive for as long as it does."""
        return cls._of(_core.wrap_stream(weft._device.as_device(device)._handle, native, owner))

    def __repr__(self) -> str:
        return f"<Stream {self.handle:#x} of {self.device}>"

    @property
    def device(self) -> weft.Device:
        return weft.Device._of(_c.WeftStream_GetDevice(self._handle))

    @property
    def native(self) -> int:
        """The CUstream, with all pending work queued on it; 0 on the CPU."""
        return _c.WeftStream_GetNative(self._handle)

    def flush(self) -> None:
        """Queues the pending work, with no wait."""
        _c.WeftStream_Flush(self._handle)

    def query(self) -> bool:
        """Whether all of its work has finished."""
        return bool(_c.WeftStream_Query(self._handle))

    def synchronize(self) -> None:
        poll(self.query)
        _c.WeftStream_Synchronize(self._handle)

    def record(self) -> Event:
        """An event that happens when the work so far has finished."""
        return Event(self)

    def wait(self, event: Event) -> None:
        """Holds later work until the event has happened."""
        _c.WeftStream_WaitEvent(self._handle, event._handle)

    @property
    def fusion_flags(self) -> Fusion:
        return Fusion(_c.WeftStream_GetFusionFlags(self._handle))

    @fusion_flags.setter
    def fusion_flags(self, flags: Fusion | int) -> None:
        _c.WeftStream_SetFusionFlags(self._handle, flags)

    @contextmanager
    def fusion_scope(self) -> Iterator[None]:
        """In it, this thread's calls fuse even on other libraries' memory, so leave that alone."""
        _c.WeftStream_BeginFusion(self._handle)
        try:
            yield
        finally:
            _c.WeftStream_EndFusion(self._handle)

    @property
    def is_capturing(self) -> bool:
        return bool(_c.WeftStream_IsCapturing(self._handle))

    @contextmanager
    def capture(self) -> Iterator[Graph]:
        """Records the stream's calls and does not run them. The graph is ready after the block."""
        graph = Graph()
        _c.WeftStream_BeginCapture(self._handle)
        try:
            yield graph
        except BaseException:
            _c.WeftStream_AbortCapture(self._handle)
            raise
        graph._recorded = _c.WeftStream_EndCapture(self._handle)


class Event(HandleOwner):
    """A point in a stream's work."""

    __slots__ = ()

    def __init__(self, stream: Stream) -> None:
        self._handle = _c.WeftEvent_Record(stream._handle)

    def query(self) -> bool:
        """Whether it has happened."""
        return bool(_c.WeftEvent_Query(self._handle))

    def synchronize(self) -> None:
        poll(self.query)
        _c.WeftEvent_Synchronize(self._handle)

    def seconds_since(self, start: Event) -> float:
        """Waits for both events, which must be of one device."""
        poll(self.query)
        return _c.WeftEvent_GetElapsed(start._handle, self._handle)


class Graph:
    """The calls that `Stream.capture` recorded."""

    __slots__ = ("_recorded",)

    def __init__(self) -> None:
        self._recorded: _core.Handle | None = None

    def _finished(self) -> _core.Handle:
        if self._recorded is None:
            raise RuntimeError("the graph's capture has not ended, or has failed")
        return self._recorded

    @property
    def stream(self) -> Stream:
        """The stream that captured it."""
        return Stream._of(_c.WeftGraph_GetStream(self._finished()))

    def launch(self, stream: Stream | None = None) -> None:
        """Queues the recorded work, by default on the stream that captured it."""
        _c.WeftGraph_Launch(self._finished(), None if stream is None else stream._handle)
