"""Matrix products. They have no target, and the square ones are limited by arithmetic."""

from typing import Any

import weft

from ..inputs import Input, square
from ..work import Row, Work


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


AT_EVERY_SIZE: list[Row] = []
ROWS = [
    *map(by_transposed, ["float16", "float32", "float64"]),
    Row("matmul, square by a column", by_column, "variant"),
    Row("matmul, batch of 32 x 32 by one", batch_by_one, "variant"),
]
