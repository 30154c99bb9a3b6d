"""Arrays, their views, and numbers as operands."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .library import Handle, constant, counted, i32, i64, lib

SCALAR_WEAK = 1
INT64_MIN, INT64_MAX = -(2**63), 2**63 - 1

Operand: TypeAlias = "Array | bool | int | float | np.generic"


def dtype_constant(dtype: DTypeLike) -> int:
    return constant("DType", np.dtype(dtype).name)


class Array(Handle):
    """A strided view of memory on a device. The methods of Device make one."""

    release = lib.WeftArray_Release

    @property
    def dtype(self) -> np.dtype[Any]:
        name: str = lib.WeftDType_GetName(lib.WeftArray_GetDType(self)).decode()
        return np.dtype(name)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(lib.WeftArray_GetShape(self)[: lib.WeftArray_GetNDim(self)])

    @property
    def nbytes(self) -> int:
        return int(lib.WeftArray_GetNBytes(self))

    def numpy(self) -> NDArray[Any]:
        """Waits, and copies the elements to the host."""
        result = np.empty(self.shape, self.dtype)
        lib.WeftArray_ToHost(self, result.ctypes.data, result.nbytes)
        return result

    def astype(self, dtype: DTypeLike) -> "Array":
        return Array(lib.WeftArray_Cast, self, dtype_constant(dtype))

    def assign(self, value: Operand) -> None:
        """Broadcasts and casts a value into this array."""
        lib.WeftArray_CopyInto(as_array(value), self)

    def reshape(self, shape: Sequence[int]) -> "Array":
        return Array(lib.WeftArray_Reshape, self, *counted(i64, shape))

    def transpose(self, axes: Sequence[int]) -> "Array":
        return Array(lib.WeftArray_Permute, self, *counted(i32, axes))

    def broadcast_to(self, shape: Sequence[int]) -> "Array":
        return Array(lib.WeftArray_BroadcastTo, self, *counted(i64, shape))

    def __getitem__(self, key: int | slice | tuple[int | slice, ...]) -> "Array":
        view, axis = self, 0
        for item in key if isinstance(key, tuple) else (key,):
            if isinstance(item, slice):
                view = Array(lib.WeftArray_Slice, view, axis, *slice_arguments(item))
                axis += 1
            else:
                view = Array(lib.WeftArray_Index, view, axis, item)
        return view


def slice_arguments(item: slice) -> list[int]:
    step = 1 if item.step is None else item.step
    first, last = (INT64_MIN, INT64_MAX) if step > 0 else (INT64_MAX, INT64_MIN)
    start = first if item.start is None else item.start
    stop = last if item.stop is None else item.stop
    # ctypes would wrap a larger integer around in silence.
    return [min(max(value, INT64_MIN), INT64_MAX) for value in (start, stop, step)]


def as_array(operand: Operand) -> Array:
    """As in NumPy 2, a Python number is weak and a NumPy scalar keeps its dtype."""
    if isinstance(operand, Array):
        return operand
    value = np.array(operand)
    if value.ndim > 0:
        raise TypeError("an operand must be a number or on a device: see Device.array")
    flags = 0 if isinstance(operand, np.generic) else SCALAR_WEAK
    return Array(lib.WeftArray_Scalar, dtype_constant(value.dtype), value.ctypes.data, flags)
