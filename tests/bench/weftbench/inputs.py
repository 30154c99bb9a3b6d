"""Descriptions of input arrays. Weft makes them on the device, for every contender."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

import weft
from weft.random import Generator

Shape: TypeAlias = tuple[int, ...]
Values: TypeAlias = Callable[[weft.Device, Generator, Shape, str], weft.Array]


def uniform(device: weft.Device, random: Generator, shape: Shape, dtype: str) -> weft.Array:
    """Floats in [0, 1), complex numbers with such parts, or integers over their whole range."""
    if np.dtype(dtype).kind == "c":
        parts = [random.uniform(size=shape, dtype=np.finfo(dtype).dtype) for _ in range(2)]
        return weft.make_complex(parts[0], parts[1])
    if np.dtype(dtype).kind == "f":
        return random.uniform(size=shape, dtype=dtype)
    if dtype == "uint64":  # The generator's bounds are int64.
        return uniform(device, random, shape, "int64").astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, shape, dtype=dtype, endpoint=True)


def below(bound: int) -> Values:
    return lambda _, random, shape, dtype: random.integers(0, bound, shape, "int32").astype(dtype)


def between(low: float, high: float) -> Values:
    return lambda _, random, shape, dtype: random.uniform(low, high, shape, dtype=dtype)


def all_equal(device: weft.Device, _: Generator, shape: Shape, dtype: str) -> weft.Array:
    return weft.full(shape, 0.5 if np.dtype(dtype).kind == "f" else 7, dtype=dtype, device=device)


def ascending(values: Values) -> Values:
    return lambda *arguments: weft.sort(values(*arguments))


def descending(values: Values) -> Values:
    return lambda *arguments: weft.sort(values(*arguments), descending=True)


def zipf(count: int, scale: float = 1) -> Values:
    """Whole numbers below `count`, k with odds of about 1 / (k + 1), times `scale`."""

    def make(_: weft.Device, random: Generator, shape: Shape, dtype: str) -> weft.Array:
        formula = weft.Expr(f"{dtype}(floor(exp(u) - 1) * scale)", ["u", "scale"])
        return formula(random.uniform(0, math.log(count), shape, dtype="float32"), scale)

    return make


def true_for(share: float) -> Values:
    def make(_: weft.Device, random: Generator, shape: Shape, _dtype: str) -> weft.Array:
        return weft.less(random.uniform(size=shape, dtype="float32"), share)

    return make


def formula_of_position(text: str) -> Values:
    """A formula of the row-major position `i` and of a uniform random number `u`."""

    def make(device: weft.Device, random: Generator, shape: Shape, dtype: str) -> weft.Array:
        positions = weft.arange(0, math.prod(shape), 1, dtype="int64", device=device).reshape(shape)
        formula = weft.Expr(f"{dtype}({text})", ["i", "u"])
        return formula(positions, random.uniform(size=shape, dtype="float64"))

    return make


@dataclass(frozen=True)
class Input:
    """A row-major array and a view of it, which each contender takes in its own way."""

    whole_shape: Shape
    dtype: str = "float32"
    values: Values = uniform
    slices: tuple[slice, ...] = ()
    is_transposed: bool = False

    def __getitem__(self, slices: slice | tuple[slice, ...]) -> "Input":
        return replace(self, slices=slices if isinstance(slices, tuple) else (slices,))

    def transposed(self) -> "Input":
        return replace(self, is_transposed=True)

    def make(self, device: weft.Device, seed: int) -> weft.Array:
        random = weft.random.default_rng(seed, device=device)
        return self.values(device, random, self.whole_shape, self.dtype)

    def view(self, whole: Any) -> Any:
        part = whole[self.slices] if self.slices else whole
        return part.T if self.is_transposed else part

    @property
    def shape(self) -> Shape:
        return tuple(self.view(np.broadcast_to(False, self.whole_shape)).shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        """Of the whole, since the gaps in a view share cache lines with its elements."""
        return math.prod(self.whole_shape) * np.dtype(self.dtype).itemsize


def stored(device: weft.Device, inputs: Sequence[Input]) -> list[weft.Array]:
    """The wait computes them. Left pending, they would be computed by the call that is timed."""
    arrays = [item.make(device, seed) for seed, item in enumerate(inputs, 1)]
    device.synchronize()
    return arrays


# The usual shapes, of about n elements.


def vector(n: int, dtype: str = "float32", values: Values = uniform) -> Input:
    """Wider types get fewer elements, and so the bytes of float32."""
    return Input((n // max(np.dtype(dtype).itemsize // 4, 1),), dtype, values)


def odd_vector(n: int, dtype: str = "float32", values: Values = uniform) -> Input:
    return Input((n * 7 // 8 + 13,), dtype, values)


def misaligned(n: int, offset: int = 1, dtype: str = "float32", values: Values = uniform) -> Input:
    return Input((n + offset,), dtype, values)[offset:]


def square(n: int, dtype: str = "float32", values: Values = uniform) -> Input:
    return Input((math.isqrt(n), math.isqrt(n)), dtype, values)


def uneven_square(n: int, dtype: str = "float32") -> Input:
    """Its side is no power of two, at which caches would behave otherwise: 3000 for 2^24."""
    side = math.isqrt(n) * 3000 // 4096
    return Input((side, side), dtype)


def odd_matrix(n: int, dtype: str = "float32") -> Input:
    return Input((math.isqrt(n) - 1, math.isqrt(n) + 1), dtype)


def tall(n: int, columns: int, dtype: str = "float32") -> Input:
    return Input((max(n // columns, 1), columns), dtype)


def wide(n: int, rows: int) -> Input:
    return Input((rows, n // rows))


# What every family of operations on a vector is tried with.
LAYOUTS: dict[str, Callable[[int], Input]] = {
    "odd size": odd_vector,
    "misaligned": misaligned,
    "reversed": lambda n: vector(n)[::-1],
    "every other": lambda n: vector(n)[::2],
}
SKEWS: dict[str, Callable[[int], Input]] = {
    "all equal": lambda n: vector(n, values=all_equal),
    "sorted": lambda n: vector(n, values=ascending(uniform)),
    "sorted backwards": lambda n: vector(n, values=descending(uniform)),
    "Zipf": lambda n: vector(n, values=zipf(2**20, 2**-20)),
}


def dtypes(*names: str) -> dict[str, Callable[[int], Input]]:
    def of(dtype: str) -> Callable[[int], Input]:
        return lambda n: vector(n, dtype)

    return {name: of(name) for name in names}


def widths(*columns: int, dtype: str = "float32") -> dict[str, Callable[[int], Input]]:
    suffix = "" if dtype == "float32" else f", {dtype}"
    return {f"N x {count}{suffix}": partial(tall, columns=count, dtype=dtype) for count in columns}
