"""Fourier transforms, filters, rolling statistics, interpolation and padding."""

import math
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

import weft

from ..inputs import (
    Input,
    ascending,
    between,
    dtypes,
    formula_of_position,
    misaligned,
    odd_matrix,
    square,
    tall,
    uniform,
    vector,
    widths,
)
from ..work import Row, Work, in_topic, operation, operation_variant, operation_variants

# A low-pass filter: four sections with poles at 0.9, at several angles, and a gain of 1.
SECTIONS = np.array(
    [
        [(1.81 - 1.8 * math.cos(angle)) / 4 * b for b in (1, 2, 1)]
        + [1, -1.8 * math.cos(angle), 0.81]
        for angle in (0.05, 0.1, 0.15, 0.2)
    ]
)


def scipy_of(xp: Any, module: str) -> Any:
    return import_module(("cupyx.scipy." if xp.__name__ == "cupy" else "scipy.") + module)


def kernel(*shape: int, dtype: str = "float32") -> Input:
    return Input(shape, dtype, between(0, 2 / math.prod(shape)))


def transform(kind: str, x: Input, rank: int = 1) -> Work:
    axes, in_weft = tuple(range(-rank, 0)), getattr(weft.fft, f"{kind}n")

    def in_numpy(xp: Any, x: Any) -> Any:
        return getattr(xp.fft, f"{kind}n")(x, axes=axes)

    def at_unit_scale(_: Any, result: Any) -> Any:
        """An element's rounding error follows the size of them all."""
        return result / abs(result).max()

    return Work(
        [x],
        lambda _, x: in_weft(x, axes=axes),
        in_numpy,
        numpy=[in_numpy, lambda xp, x: getattr(scipy_of(xp, "fft"), f"{kind}n")(x, axes=axes)],
        torch=lambda torch, x: getattr(torch.fft, f"{kind}n")(x, dim=axes),
        jax=in_numpy,
        digest=at_unit_scale,
    )


def convolve(x: Input, taps: Input) -> Work:
    def by_blocks(xp: Any, x: Any, taps: Any) -> Any:
        return scipy_of(xp, "signal").oaconvolve(x, taps, "same")

    def plainly(xp: Any, x: Any, taps: Any) -> Any:
        return xp.convolve(x, taps, "same")

    def in_torch(torch: Any, x: Any, taps: Any) -> Any:
        flipped = taps.flip(0)[None, None]
        return torch.nn.functional.conv1d(x[None, None], flipped, padding="same")[0, 0]

    return Work(
        [x, taps],
        lambda _, x, taps: weft.convolve(x, taps, "same"),
        by_blocks,
        numpy=[by_blocks, plainly],
        cupy=[by_blocks, plainly],
        torch=in_torch,
        jax=plainly,
        widen=True,
    )


def correlate(image: Input, taps: Input) -> Work:
    def in_torch(torch: Any, image: Any, taps: Any) -> Any:
        return torch.nn.functional.conv2d(image[None, None], taps[None, None], padding="same")[0, 0]

    return Work(
        [image, taps],
        lambda _, image, taps: weft.correlate(image, taps, "same"),
        lambda xp, image, taps: scipy_of(xp, "ndimage").correlate(image, taps, mode="constant"),
        torch=in_torch,
        jax=lambda _, *both: import_module("jax.scipy.signal").correlate(*both, "same"),
    )


def gaussian(image: Input) -> Work:
    # The formula's divisor is the sum of its 17 values.
    bell = Input((17,), values=formula_of_position("exp(-(i - 8)**2 / 8) / 5.01316839"))
    return Work(
        [image, bell],
        lambda _, image, taps: weft.convolve_separable(image, [taps, taps], "same", edge="reflect"),
        lambda xp, image, _: scipy_of(xp, "ndimage").gaussian_filter(image, 2),
    )


def iir_filter(x: Input) -> Work:
    def in_scipy(xp: Any, x: Any) -> Any:
        return scipy_of(xp, "signal").sosfilt(xp.asarray(SECTIONS, x.dtype), x)

    return Work([x], lambda _, x: weft.sosfilt(SECTIONS, x), in_scipy, widen=True)


def rolled(name: str, xp: Any, x: Any, width: int) -> Any:
    """By the filter of that name in ndimage."""
    centred = getattr(scipy_of(xp, "ndimage"), f"{name}_filter")(x, width)
    return centred[width // 2 :][: x.size - width + 1]


def rolled_std(xp: Any, x: Any, width: int) -> Any:
    return xp.sqrt(rolled("uniform", xp, x * x, width) - rolled("uniform", xp, x, width) ** 2)


def rolling(reduction: str, width: int, dtype: str = "float32") -> Callable[[int], Work]:
    def in_weft(_: Any, x: weft.Array) -> weft.Array:
        windows = weft.sliding_window_view(x, width)
        if reduction == "median":
            return weft.median(windows, -1)
        return weft.reduce(reduction, windows, -1)

    def in_scipy(xp: Any, x: Any) -> Any:
        if reduction == "std":
            return rolled_std(xp, x, width)
        return rolled({"mean": "uniform", "max": "maximum"}.get(reduction, reduction), xp, x, width)

    def in_torch(_: Any, x: Any) -> Any:
        windows = x.unfold(0, width, 1)
        if reduction == "median":
            return windows.median(-1).values
        options = {"correction": 0} if reduction == "std" else {}
        return getattr(windows, reduction.replace("max", "amax"))(-1, **options)

    rounds = reduction in ("mean", "std")
    return lambda n: Work([vector(n, dtype)], in_weft, in_scipy, torch=in_torch, widen=rounds)


def interpolate(n: int) -> Work:
    def in_numpy(xp: Any, *arrays: Any) -> Any:
        return xp.interp(*arrays)

    knots = Input((min(2**16, n),), values=ascending(uniform))
    return Work(
        [vector(n), knots, Input(knots.shape)],
        lambda _, x, xp, fp: weft.interp(x, xp, fp, dtype="float32"),
        in_numpy,
        jax=in_numpy,
        widen=True,
    )


def pad(x: Input) -> Work:
    def in_numpy(xp: Any, x: Any) -> Any:
        return xp.pad(x, 16, "reflect")

    return Work(
        [x],
        lambda _, x: weft.pad(x, 16, "reflect"),
        in_numpy,
        torch=lambda torch, x: torch.nn.functional.pad(x[None], (16,) * 4, "reflect")[0],
        jax=in_numpy,
    )


def gradient(n: int) -> Work:
    def in_numpy(xp: Any, x: Any) -> Any:
        return xp.gradient(x)

    return Work([vector(n)], lambda _, x: weft.gradient(x), in_numpy, jax=in_numpy)


def shift(n: int) -> Work:
    def in_numpy(xp: Any, x: Any) -> Any:
        return xp.fft.fftshift(x)

    return Work(
        [square(n)], lambda _, x: weft.fft.fftshift(x), in_numpy, torch=in_numpy, jax=in_numpy
    )


def frequencies(n: int) -> Work:
    return Work(
        [],
        lambda device: weft.fft.fftfreq(2 * n, device=device),
        lambda xp: xp.fft.fftfreq(2 * n),
    )


def with_taps(count: int, dtype: str = "float32") -> Row:
    return operation_variant(
        f"convolve, {count} taps, {dtype}",
        lambda n: convolve(vector(n, dtype), kernel(count, dtype=dtype)),
    )


def over_window(reduction: str, width: int, dtype: str = "float32") -> Row:
    # PyTorch copies every window for a median.
    share = 16 if reduction == "median" else 1
    return operation_variant(
        f"rolling {reduction} over {width}, {dtype}",
        lambda n: rolling(reduction, width, dtype)(n // share),
    )


TRANSFORMS = [
    *operation_variants(
        "FFT of rows",
        partial(transform, "fft"),
        widths(8, 64, 100, 1000, 1009, 4096, 65536, dtype="complex64")
        | widths(1024, dtype="complex128"),
    ),
    *operation_variants("real FFT of rows", partial(transform, "rfft"), widths(64, 1000, 1025)),
    operation_variant(
        "FFT of columns", lambda n: transform("fft", square(n, "complex64").transposed())
    ),
    operation_variant("real 2-d FFT", lambda n: transform("rfft", square(n), 2)),
    operation_variant(
        "2-d FFT of each 32 x 32",
        lambda n: transform("fft", Input((n // 1024, 32, 32), "complex64"), 2),
    ),
]
FILTERS = [
    *map(with_taps, (3, 9, 127, 301, 2049)),
    with_taps(31, "float64"),
    operation_variant(
        "convolve, 31 taps, misaligned", lambda n: convolve(misaligned(n), kernel(31))
    ),
    operation_variant("correlate, 3 x 3", lambda n: correlate(square(n), kernel(3, 3))),
    operation_variant("correlate, 11 x 11", lambda n: correlate(square(n), kernel(11, 11))),
    operation_variant(
        "correlate, 5 x 5, odd matrix", lambda n: correlate(odd_matrix(n), kernel(5, 5))
    ),
    operation_variant("Gaussian, 17 taps, odd matrix", lambda n: gaussian(odd_matrix(n))),
    *operation_variants("IIR filter", iir_filter, dtypes("float64") | widths(1000)),
    *(over_window(reduction, width) for reduction in ("mean", "max") for width in (3, 10, 101)),
    over_window("mean", 100, "float64"),
    over_window("max", 100, "uint8"),
    over_window("std", 10),
    over_window("std", 1000),
    over_window("median", 5),
    over_window("median", 101),
]

AT_EVERY_SIZE: list[Row] = []
ROWS = [
    operation("FFT of rows of 1024", 0.53, lambda n: transform("fft", tall(n, 1024, "complex64"))),
    operation("inverse FFT of rows", 0.59, lambda n: transform("ifft", tall(n, 1024, "complex64"))),
    operation("real FFT", 1.28, lambda n: transform("rfft", vector(n))),
    operation("2-d FFT", 1.62, lambda n: transform("fft", square(n, "complex64"), 2)),
    operation("convolve, 31 taps", 0.39, lambda n: convolve(vector(n), kernel(31))),
    operation("convolve, 1025 taps", 2.95, lambda n: convolve(vector(n), kernel(1025))),
    operation("correlate, 5 x 5", 0.39, lambda n: correlate(square(n), kernel(5, 5))),
    operation("Gaussian, 17 taps", 0.69, lambda n: gaussian(square(n))),
    operation("IIR filter, 4 sections", 2.95, lambda n: iir_filter(vector(n))),
    operation("rolling mean over 1000", 0.59, rolling("mean", 1000)),
    operation("rolling max over 1000", 0.59, rolling("max", 1000)),
    operation("rolling std over 100", 0.98, rolling("std", 100)),
    operation("rolling median over 31", 5.9, rolling("median", 31)),
    operation("interpolate", 1.57, interpolate),
    operation("pad by reflection", 0.28, lambda n: pad(square(n))),
    *in_topic("batches", TRANSFORMS),
    *in_topic("filters", FILTERS),
    operation_variant("gradient", gradient),
    operation_variant("fftshift", shift),
    operation_variant("fftfreq", frequencies),
]
