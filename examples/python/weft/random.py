"""Random numbers. Each method makes a new array, and its _into form fills one that exists."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .array import Array, dtype_constant
from .device import Device
from .library import Handle, counted, i64, lib


def bounds(low: int, high: int, endpoint: bool) -> list[int]:
    exact: list[int] = np.array([low, high], np.int64).tolist()  # Raises rather than wraps.
    return [*exact, int(endpoint)]


class Random(Handle):
    """A generator on a device's default stream."""

    release = lib.WeftRandom_Release

    def __init__(self, device: Device, seed: int) -> None:
        stream = lib.WeftDevice_GetDefaultStream(device)
        super().__init__(lib.WeftRandom_Create, stream, int(np.uint64(seed)))

    @property
    def counter(self) -> Array:
        """The counter itself: read it to save the state, assign to it to restore that."""
        # A view of the borrowed handle is ours to release.
        return Array(lib.WeftArray_Reshape, lib.WeftRandom_GetCounter(self), None, 0)

    def uniform(
        self, shape: Sequence[int], dtype: DTypeLike, low: float = 0, high: float = 1
    ) -> Array:
        return self._make(lib.WeftRandom_Uniform, shape, dtype, low, high)

    def uniform_into(self, out: Array, low: float = 0, high: float = 1) -> None:
        lib.WeftRandom_UniformInto(self, low, high, out)

    def normal(
        self, shape: Sequence[int], dtype: DTypeLike, mean: float = 0, stddev: float = 1
    ) -> Array:
        return self._make(lib.WeftRandom_Normal, shape, dtype, mean, stddev)

    def normal_into(self, out: Array, mean: float = 0, stddev: float = 1) -> None:
        lib.WeftRandom_NormalInto(self, mean, stddev, out)

    def integers(
        self, shape: Sequence[int], dtype: DTypeLike, low: int, high: int, endpoint: bool = False
    ) -> Array:
        return self._make(lib.WeftRandom_Integers, shape, dtype, *bounds(low, high, endpoint))

    def integers_into(self, out: Array, low: int, high: int, endpoint: bool = False) -> None:
        lib.WeftRandom_IntegersInto(self, *bounds(low, high, endpoint), out)

    def permutation(self, count: int) -> Array:
        return Array(lib.WeftRandom_Permutation, self, count)

    def permutation_into(self, out: Array) -> None:
        lib.WeftRandom_PermutationInto(self, out)

    def _make(self, function: Any, shape: Sequence[int], dtype: DTypeLike, *rest: object) -> Array:
        return Array(function, self, dtype_constant(dtype), *counted(i64, shape), *rest)
