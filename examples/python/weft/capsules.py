"""The Python capsules in which DLPack tensors travel.

A consumer renames the capsule whose tensor it takes, and the producer deletes any other's tensor.
That is the job of a capsule's destructor, but ctypes cannot supply a sound one: it would swallow
the exception that a consumer raises as it drops the capsule, and be freed too early at exit. So
capsules have none here. They are kept in a list, and swept once nobody else holds them.
"""

import ctypes
import gc
import sys
from collections import deque
from dataclasses import dataclass
from typing import Any

from .library import lib, ptr, text, u64

IS_COPIED = 2
NO_STREAM, LEGACY_STREAM = -1, 1

Deleter = ctypes.CFUNCTYPE(None, ptr)


class VersionedTensor(ctypes.Structure):
    """The start of DLManagedTensorVersioned."""

    _fields_ = (("version", u64), ("manager_ctx", ptr), ("deleter", Deleter), ("flags", u64))


class LegacyTensor(ctypes.Structure):
    """DLManagedTensor."""

    _fields_ = (("dl_tensor", ctypes.c_byte * 48), ("manager_ctx", ptr), ("deleter", Deleter))


def python_function(name: str, result: Any, *parameters: Any) -> Any:
    # A prototype of our own, since every library in the process shares those of ctypes.pythonapi.
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


new_capsule = python_function("PyCapsule_New", ctypes.py_object, ptr, text, ptr)
has_name = python_function("PyCapsule_IsValid", ctypes.c_int, ctypes.py_object, text)
get_pointer = python_function("PyCapsule_GetPointer", ptr, ctypes.py_object, text)
set_name = python_function("PyCapsule_SetName", ctypes.c_int, ctypes.py_object, text)
add_reference = python_function("Py_IncRef", None, ctypes.py_object)


def for_ever(name: bytes) -> bytes:
    """A capsule only points to its name, and may outlive this module."""
    add_reference(name)
    return name


@dataclass(frozen=True)
class Format:
    """One of DLPack's two structs."""

    struct: type[ctypes.Structure]
    name: bytes
    used_name: bytes
    to_tensor: Any
    from_tensor: Any


VERSIONED = Format(
    VersionedTensor,
    for_ever(b"dltensor_versioned"),
    for_ever(b"used_dltensor_versioned"),
    lib.WeftArray_ToDLPack,
    lib.WeftArray_FromDLPack,
)
LEGACY = Format(
    LegacyTensor,
    for_ever(b"dltensor"),
    for_ever(b"used_dltensor"),
    lib.WeftArray_ToDLPackLegacy,
    lib.WeftArray_FromDLPackLegacy,
)


@dataclass(frozen=True)
class Offer:
    capsule: object
    format: Format

    def is_held_elsewhere(self) -> bool:
        return sys.getrefcount(self.capsule) > 2  # This object, and the argument.

    def withdraw(self) -> None:
        if has_name(self.capsule, self.format.name):
            tensor = get_pointer(self.capsule, self.format.name)
            self.format.struct.from_address(tensor).deleter(tensor)


offers: deque[Offer] = deque()


def sweep() -> None:
    """Deletes the tensors of capsules that were dropped unconsumed. Sweeps may overlap."""
    for _ in range(len(offers)):
        try:
            offer = offers.popleft()
        except IndexError:
            return
        if offer.is_held_elsewhere():
            offers.append(offer)
        else:
            offer.withdraw()


gc.callbacks.append(lambda _phase, _details: sweep())


def export(array: object, consumer_stream: int, format: Format, is_copy: bool) -> object:
    sweep()
    tensor = ptr()
    format.to_tensor(array, consumer_stream, ctypes.byref(tensor))
    if is_copy and format is VERSIONED:
        ctypes.cast(tensor, ctypes.POINTER(VersionedTensor)).contents.flags |= IS_COPIED
    capsule = new_capsule(tensor, format.name, None)
    offers.append(Offer(capsule, format))
    return capsule


def format_of(capsule: object) -> Format:
    for format in (VERSIONED, LEGACY):
        if has_name(capsule, format.name):
            return format
    raise BufferError(f"__dlpack__ gave {capsule!r}; it must give an unused DLPack capsule")
