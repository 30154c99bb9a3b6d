"""Stacking and concatenating many arrays."""

from collections.abc import Sequence
from typing import Any

import weft

from ..inputs import Input, tall
from ..work import Row, Work, in_topic
from .elementwise import TRANSPOSE


def stack(parts: Sequence[Input], axis: int) -> Work:
    def stacked(xp: Any, *parts: Any) -> Any:
        return xp.stack(parts, axis)

    return Work(
        parts, lambda _, *parts: weft.stack(parts, axis=axis), stacked, torch=stacked, jax=stacked
    )


def concat(parts: Sequence[Input], axis: int = 0) -> Work:
    def joined(xp: Any, *parts: Any) -> Any:
        return xp.concatenate(parts, axis)

    return Work(
        parts, lambda _, *parts: weft.concat(parts, axis=axis), joined, torch=joined, jax=joined
    )


def equal_parts(n: int, count: int, dtype: str = "float32") -> list[Input]:
    return [Input((n // count,), dtype)] * count


def unequal_parts(n: int, count: int) -> list[Input]:
    return [Input((n * (2 * number + 1) // count**2 + 1,)) for number in range(count)]


def columns(count: int, dtype: str = "float32") -> Row:
    name = f"stack {count} columns" + f", {dtype}" * (dtype != "float32")
    return TRANSPOSE.variant(name, lambda n: stack(equal_parts(n, count, dtype), 1))


AT_EVERY_SIZE: list[Row] = []
ROWS = in_topic(
    "operands",
    [
        *map(columns, (2, 3, 8, 17, 64, 300)),
        columns(64, "uint8"),
        columns(17, "float64"),
        TRANSPOSE.variant(
            "stack 64 columns, odd size", lambda n: stack(equal_parts(n - 64, 64), 1)
        ),
        TRANSPOSE.variant("stack 64 rows", lambda n: stack(equal_parts(n, 64), 0)),
        TRANSPOSE.variant("concat 64 unequal vectors", lambda n: concat(unequal_parts(n, 64))),
        TRANSPOSE.variant("concat 300 unequal vectors", lambda n: concat(unequal_parts(n, 300))),
        TRANSPOSE.variant(
            "concat 16 of N x 3, axis 1", lambda n: concat([tall(n // 16, 3)] * 16, 1)
        ),
        # These are bound by the host, and so are judged only by their peers.
        Row("stack 300 columns of 100", lambda _: stack([Input((100,))] * 300, 1), "variant"),
        Row("concat 300 vectors of 100", lambda _: concat([Input((100,))] * 300), "variant"),
    ],
)
