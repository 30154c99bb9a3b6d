"""Solving and factoring: batches of small matrices, and large ones."""

import math
from collections.abc import Callable
from importlib import import_module
from typing import Any

import weft
from weft.random import Generator

from ..inputs import Input, Shape, uniform
from ..work import Form, Row, Work, in_topic, operation, operation_variant

TOLERANCE = 1e-3


def definite(device: weft.Device, random: Generator, shape: Shape, dtype: str) -> weft.Array:
    """Symmetric, with a dominant diagonal."""
    x = uniform(device, random, shape, dtype)
    return (x + x.mT) * (1 / shape[-1]) + weft.eye(shape[-1], dtype=dtype, device=device) * 2


def matrices(count: int, side: int, dtype: str = "float32") -> Input:
    return Input((max(count, 1), side, side), dtype, definite)


def large(n: int) -> Input:
    return Input((math.isqrt(n),) * 2, values=definite)


def in_linalg(name: str, inputs: list[Input], ours: Form, result: int | None = None) -> Work:
    """Of several results only one is compared: the others have signs that libraries choose."""

    def theirs(xp: Any, *arrays: Any) -> Any:
        return getattr(xp.linalg, name)(*arrays)

    def one(_: Any, *results: Any) -> Any:
        return abs(results[result or 0])

    return Work(
        inputs,
        lambda _, *arrays: ours(*arrays),
        theirs,
        torch=theirs,
        jax=theirs,
        digest=None if result is None else one,
        tolerance=TOLERANCE,
    )


def solve(a: Input) -> Work:
    return in_linalg("solve", [a, Input((*a.shape[:-1], 1), a.dtype)], weft.linalg.solve)


def invert(a: Input) -> Work:
    return in_linalg("inv", [a], weft.linalg.inv)


def cholesky(a: Input) -> Work:
    return in_linalg("cholesky", [a], weft.linalg.cholesky)


def determinant(a: Input) -> Work:
    return in_linalg("det", [a], weft.linalg.det)


def qr(a: Input) -> Work:
    return in_linalg("qr", [a], weft.linalg.qr, 1)


def svd(a: Input) -> Work:
    return in_linalg("svd", [a], weft.linalg.svd, 1)


def eigh(a: Input) -> Work:
    return in_linalg("eigh", [a], weft.linalg.eigh, 0)


def lu(n: int) -> Work:
    def upper(xp: Any, a: Any) -> Any:
        return xp.triu(
            import_module(
                "cupyx.scipy.linalg" if xp.__name__ == "cupy" else "scipy.linalg"
            ).lu_factor(a)[0]
        )

    return Work([large(n // 16)], lambda _, a: weft.linalg.lu(a).U, upper, tolerance=TOLERANCE)


def least_squares(n: int) -> Work:
    rows = n // 256
    return Work(
        [Input((rows, 32)), Input((rows,))],
        lambda _, a, b: weft.linalg.lstsq(a, b, 1e-6).solution,
        lambda xp, a, b: xp.linalg.lstsq(a, b, 1e-6)[0],
        tolerance=TOLERANCE,
    )


def batches(
    name: str, workload: Callable[[Input], Work], share: int, **sides: tuple[int, ...]
) -> list[Row]:
    """For the sides of each dtype. The rows of a batch's matrices number n / share."""

    def row(side: int, dtype: str) -> Row:
        return operation_variant(
            f"{name} each {side} x {side}, {dtype}",
            lambda n: workload(matrices(n // (share * side), side, dtype)),
        )

    return in_topic("batches", [row(side, dtype) for dtype in sides for side in sides[dtype]])


AT_EVERY_SIZE: list[Row] = []
ROWS = [
    operation("solve each 4 x 4", 0.12, lambda n: solve(matrices(n // 64, 4))),
    operation("invert each 3 x 3", 0.2, lambda n: invert(matrices(n // 16, 3))),
    operation("Cholesky of each 8 x 8", 0.2, lambda n: cholesky(matrices(n // 256, 8))),
    operation("eigh of each 3 x 3", 0.06, lambda n: eigh(matrices(n // 4096, 3))),
    operation("solve, large", 24.8, lambda n: solve(large(n // 4))),
    operation("eigh, large", 59, lambda n: eigh(large(n // 16))),
    *batches("solve", solve, 64, float32=(2, 6, 9, 16, 33), float64=(4, 8), complex64=(4,)),
    *batches("invert", invert, 64, float32=(2, 5, 8, 16, 32), float64=(3,)),
    *batches("Cholesky of", cholesky, 64, float32=(3, 12, 32), float64=(8,)),
    *batches("det of", determinant, 64, float32=(4, 10)),
    # The peers take long for these.
    *batches("eigh of", eigh, 2048, float32=(2, 6, 16), float64=(3,)),
    *batches("QR of", qr, 2048, float32=(8,)),
    *batches("SVD of", svd, 2048, float32=(3, 8)),
    operation_variant("LU, large", lu),
    operation_variant("least squares, 32 columns", least_squares),
]
