"""Adjacent difference and diff."""

from typing import Any

import weft

from ..inputs import LAYOUTS, Input, dtypes, misaligned, odd_matrix, square, tall, vector
from ..work import SMALL_SCRATCH, Work, target


def along(axis: int, start: int | None, stop: int | None) -> tuple[slice, ...]:
    return (slice(None),) * axis + (slice(start, stop),)


def adjacent(x: Input, axis: int = 0) -> Work:
    first, later, earlier = along(axis, 0, 1), along(axis, 1, None), along(axis, 0, -1)

    def into_result(xp: Any, x: Any) -> Any:
        out = xp.empty_like(x)
        out[first] = x[first]
        xp.subtract(x[later], x[earlier], out=out[later])
        return out

    def joined(xp: Any, x: Any) -> Any:
        return xp.concatenate([x[first], x[later] - x[earlier]], axis=axis)

    return Work(
        [x],
        lambda _, x: weft.adjacent_difference(x, axis),
        into_result,
        torch=into_result,
        compiled=joined,
        jax=joined,
        native=(lambda library, x: library.adjacent_difference(x)) if axis == 0 else None,
        scratch_limit=SMALL_SCRATCH,
    )


def adjacent_right(x: Input) -> Work:
    return Work(
        [x],
        lambda _, x: weft.adjacent_difference(x, side="right"),
        lambda xp, x: xp.concatenate([x[:-1] - x[1:], x[-1:]]),
        scratch_limit=SMALL_SCRATCH,
    )


def in_place(x: Input, axis: int = 0) -> Work:
    later, earlier = along(axis, 1, None), along(axis, 0, -1)

    def assigned(_: Any, x: Any) -> Any:
        x[later] = x[later] - x[earlier]
        return x

    return Work(
        [x],
        lambda _, x: weft.adjacent_difference(x, axis, out=x),
        assigned,
        torch=assigned,
        native=(lambda library, x: library.adjacent_in_place(x)) if len(x.shape) == 1 else None,
        in_place=True,
        scratch_limit=SMALL_SCRATCH,
    )


def diff(x: Input, axis: int = 0, order: int = 1) -> Work:
    def differences(xp: Any, x: Any) -> Any:
        return xp.diff(x, order, axis)

    def passes(library: Any, x: weft.Array) -> weft.Array:
        for _ in range(order):
            x = library.adjacent_difference(x)
        return x[order:]

    return Work(
        [x],
        lambda _, x: weft.diff(x, order, axis),
        differences,
        torch=differences,
        compiled=differences,
        jax=differences,
        native=passes if axis == 0 else None,
        scratch_limit=SMALL_SCRATCH,
    )


ADJACENT = target("adjacent float32", 1.05, 1, lambda n: adjacent(vector(n)))
IN_PLACE = target("adjacent in place", 1.07, 1, lambda n: in_place(vector(n)))
DIFF_BYTES = target("diff uint8", 0.3, 0.25, lambda n: diff(vector(n, "uint8")))
DIFF_THRICE = target("diff order 3", 1.1, 1, lambda n: diff(vector(n), order=3))

AT_EVERY_SIZE = [ADJACENT]
ROWS = [
    ADJACENT,
    target("adjacent int64", 1.05, 1, lambda n: adjacent(vector(n, "int64"))),
    target("adjacent square, axis 0", 1.05, 1, lambda n: adjacent(square(n))),
    target("adjacent uint8", 0.3, 0.25, lambda n: adjacent(vector(n, "uint8"))),
    IN_PLACE,
    target("diff float32", 1.05, 1, lambda n: diff(vector(n))),
    target("diff int64", 1.05, 1, lambda n: diff(vector(n, "int64"))),
    target("diff square, axis 0", 1.05, 1, lambda n: diff(square(n))),
    DIFF_BYTES,
    DIFF_THRICE,
    *ADJACENT.variants("adjacent", adjacent, LAYOUTS | dtypes("float16", "float64")),
    ADJACENT.variant("adjacent, right", lambda n: adjacent_right(vector(n))),
    ADJACENT.variant("adjacent square, axis 1", lambda n: adjacent(square(n), 1)),
    ADJACENT.variant("adjacent odd matrix, axis 0", lambda n: adjacent(odd_matrix(n))),
    ADJACENT.variant("adjacent transposed", lambda n: adjacent(square(n).transposed())),
    ADJACENT.variant("adjacent N x 3, axis 0", lambda n: adjacent(tall(n, 3))),
    ADJACENT.variant("adjacent N x 3, axis 1", lambda n: adjacent(tall(n, 3), 1)),
    IN_PLACE.variant("adjacent in place, uint8", lambda n: in_place(vector(n, "uint8"))),
    IN_PLACE.variant("adjacent in place, misaligned", lambda n: in_place(misaligned(n))),
    IN_PLACE.variant("adjacent in place, square, axis 0", lambda n: in_place(square(n))),
    IN_PLACE.variant("adjacent in place, square, axis 1", lambda n: in_place(square(n), 1)),
    IN_PLACE.variant("adjacent in place, N x 3, axis 0", lambda n: in_place(tall(n, 3))),
    ADJACENT.variant("diff square, axis 1", lambda n: diff(square(n), 1)),
    DIFF_BYTES.variant("diff misaligned uint8", lambda n: diff(misaligned(n, 3, "uint8"))),
    DIFF_BYTES.variant("diff square uint8, axis 1", lambda n: diff(square(n, "uint8"), 1)),
    DIFF_BYTES.variant("diff odd matrix uint8, axis 0", lambda n: diff(odd_matrix(n, "uint8"))),
    DIFF_THRICE.variant("diff order 3, square, axis 0", lambda n: diff(square(n), order=3)),
    DIFF_THRICE.variant("diff order 8, int64", lambda n: diff(vector(n, "int64"), order=8)),
]
