"""Matrix products. The large square ones are limited by arithmetic."""

from typing import Any

import weft

from ..inputs import Input, below, square
from ..work import Row, Work, in_topic, operation, operation_variant


def product(a: Input, b: Input) -> Work:
    def times(_: Any, a: Any, b: Any) -> Any:
        return a @ b

    return Work([a, b], lambda _, a, b: weft.matmul(a, b), times, torch=times, widen=True)


def by_transposed(dtype: str) -> Row:
    def make(n: int) -> Work:
        return product(square(n // 16, dtype), square(n // 16, dtype).transposed())

    return Row(f"matmul, {dtype}", make, "variant")


def by_column(n: int) -> Work:
    return product(square(n), Input((square(n).shape[1], 1)))


def batch_by_one(n: int) -> Work:
    return product(Input((n // 1024, 32, 32)), Input((32, 32)))


def squares(n: int) -> Work:
    def times_itself(_: Any, a: Any) -> Any:
        return a @ a

    a = Input((n // 16, 3, 3))
    return Work(
        [a], lambda _, a: weft.matmul(a, a), times_itself, torch=times_itself, jax=times_itself
    )


def of_batch(side: int, dtype: str = "float32", columns: int | None = None) -> Row:
    def make(n: int) -> Work:
        count = n // (4 * side**2)
        return product(
            Input((count, side, side), dtype), Input((count, side, columns or side), dtype)
        )

    return operation_variant(f"each {side} x {side} by {side} x {columns or side}, {dtype}", make)


def of_integers(n: int) -> Work:
    a = square(n // 256, "int32", below(100))
    return Work([a, a], lambda _, a, b: weft.matmul(a, b), lambda _, a, b: a @ b)


def chain(n: int) -> Work:
    def in_numpy(xp: Any, *arrays: Any) -> Any:
        return xp.einsum("ij,jk,kl->il", *arrays, optimize=True)

    a = square(n // 16)
    return Work(
        [a, a, Input((a.shape[0], 32))],
        lambda _, *arrays: weft.einsum("ij,jk,kl->il", *arrays),
        in_numpy,
        torch=lambda torch, *arrays: torch.einsum("ij,jk,kl->il", *arrays),
        widen=True,
    )


AT_EVERY_SIZE: list[Row] = []
ROWS = [
    *map(by_transposed, ["float16", "float32", "float64"]),
    Row("matmul, square by a column", by_column, "variant"),
    Row("matmul, batch of 32 x 32 by one", batch_by_one, "variant"),
    Row("matmul, int32", of_integers, "variant"),
    Row("einsum of three matrices", chain, "variant"),
    operation("square each 3 x 3", 0.2, squares),
    *in_topic(
        "batches",
        [
            *map(of_batch, (2, 4, 5, 8, 12, 16, 32)),
            *(of_batch(side, dtype) for dtype in ("float64", "complex64") for side in (3, 8)),
            of_batch(4, "float16"),
            of_batch(3, columns=1),
            of_batch(16, columns=1),
        ],
    ),
]
