"""Sums, extremes and variances."""

from collections.abc import Callable
from functools import partial
from typing import Any

import weft

from ..inputs import LAYOUTS, SKEWS, Input, dtypes, odd_matrix, square, tall, vector, wide, widths
from ..work import SMALL_SCRATCH, Row, Work, cupy_fused, in_topic, operation_variant, target


def reduce(name: str, x: Input, axis: int | None = None) -> Work:
    def method(_: Any, x: Any) -> Any:
        return getattr(x, name)(axis=axis)

    def reference(xp: Any, x: Any) -> Any:
        """CuPy takes seconds to compile a sum whose result is wider than its input."""
        return method(xp, x.astype("int64") if x.dtype.kind in "iu" and name == "sum" else x)

    def in_torch(torch: Any, x: Any) -> Any:
        if name == "var":
            return torch.var(x, dim=axis, correction=0)
        return getattr(torch, "amax" if name == "max" else name)(x, dim=axis)

    def in_native(library: Any, x: Any) -> Any:
        return library.reduce(name, x) if axis is None else library.along(name, x, axis)

    return Work(
        [x],
        lambda _, x: weft.reduce(name, x, axis),
        reference,
        numpy=method,
        cupy=method,
        torch=in_torch,
        compiled=in_torch,
        jax=method,
        native=in_native,
        widen=name in ("sum", "mean", "var"),
        scratch_limit=SMALL_SCRATCH,
    )


def squared_distance(x: Input) -> Work:
    expression = weft.Expr("(a-b)**2", ["a", "b"])

    def squares(_: Any, a: Any, b: Any) -> Any:
        return (a - b) ** 2

    def total(xp: Any, a: Any, b: Any) -> Any:
        return xp.sum((a - b) ** 2)

    def by_dot(xp: Any, a: Any, b: Any) -> Any:
        difference = a - b
        return xp.dot(difference, difference)

    fused_squares = cupy_fused(squares)
    return Work(
        [x, x],
        lambda _, a, b: expression.reduce("sum", a, b),
        total,
        numpy=[total, by_dot],
        cupy=[cupy_fused(total), lambda cupy, a, b: fused_squares(cupy, a, b).sum()],
        torch=[total, by_dot],
        compiled=total,
        jax=total,
        # Its own sum() uses one thread, and adds in float32 one element at a time.
        numexpr=lambda ne, a, b: ne.evaluate("(a-b)**2", {"a": a, "b": b}).sum(),
        native=lambda library, a, b: library.reduce("squared_distance", a, b),
        widen=True,
        scratch_limit=SMALL_SCRATCH,
    )


def on_both_axes(family: Row, name: str, shapes: dict[str, Callable[[int], Input]]) -> list[Row]:
    return [
        row
        for axis in (0, 1)
        for row in family.variants(
            f"{name} on axis {axis}", partial(reduce, name, axis=axis), shapes
        )
    ]


DISTANCE = target("fused sum of (a-b)**2", 1.03, 1, lambda n: squared_distance(vector(n)))
SUM = target("sum all", 0.53, 0.5, lambda n: reduce("sum", vector(n)))
SUM_COLUMNS = target("sum square, axis 0", 0.53, 0.5, lambda n: reduce("sum", square(n), 0))
SUM_ROWS = target("sum square, axis 1", 0.53, 0.5, lambda n: reduce("sum", square(n), 1))
SUM_NARROW = target("sum N x 4, axis 1", 0.7, 0.625, lambda n: reduce("sum", tall(n, 4), 1))
ARGMAX = target("argmax", 0.53, 0.5, lambda n: reduce("argmax", vector(n)))
VARIANCE = target("variance", 0.55, 0.5, lambda n: reduce("var", vector(n)))

MATRICES: dict[str, Callable[[int], Input]] = {
    "odd matrix": odd_matrix,
    "N x 3": lambda n: tall(n, 3),
    "3 x N": lambda n: wide(n, 3),
    "N x 100": lambda n: tall(n, 100),
    "transposed": lambda n: square(n).transposed(),
    "square uint8": lambda n: square(n, "uint8"),
}
TWO_MATRICES: dict[str, Callable[[int], Input]] = {"square": square, "N x 3": MATRICES["N x 3"]}


def of_short_rows(name: str, shapes: dict[str, Callable[[int], Input]]) -> list[Row]:
    rows = SUM_NARROW.variants(f"{name} on axis 1", partial(reduce, name, axis=1), shapes)
    return in_topic("rows", rows)


AT_EVERY_SIZE = [SUM, SUM_COLUMNS, SUM_ROWS, ARGMAX]
ROWS = [
    DISTANCE,
    SUM,
    SUM_COLUMNS,
    SUM_ROWS,
    target("sum N x 4, axis 0", 0.53, 0.5, lambda n: reduce("sum", tall(n, 4), 0)),
    SUM_NARROW,
    ARGMAX,
    VARIANCE,
    *SUM.variants("sum", partial(reduce, "sum"), LAYOUTS | dtypes("uint8", "int32", "float64")),
    SUM.variant("sum, rows with gaps", lambda n: reduce("sum", square(n)[:, 1:-2])),
    SUM.variant("sum, transposed", lambda n: reduce("sum", square(n).transposed())),
    SUM.variant("mean, float16", lambda n: reduce("mean", vector(n, "float16"))),
    SUM.variant("max", lambda n: reduce("max", vector(n))),
    *SUM.variants("max", partial(reduce, "max"), dtypes("uint8", "float16")),
    *on_both_axes(SUM_NARROW, "sum", MATRICES),
    *of_short_rows("max", widths(2, 3, 5, 7, 10, 12, 17, 24, 31, 33, 48, 63, 65, 77, 100)),
    *of_short_rows("max", widths(17, dtype="uint8") | widths(17, dtype="float16")),
    *of_short_rows("sum", widths(2, 5, 9, 17, 30, 50, 99) | widths(17, dtype="float64")),
    *of_short_rows("argmax", widths(5, 17, 50)),
    *of_short_rows("var", widths(10, 17, 77)),
    *ARGMAX.variants("argmax", partial(reduce, "argmax"), SKEWS | dtypes("uint8", "float64")),
    ARGMAX.variant("argmax, transposed", lambda n: reduce("argmax", square(n).transposed())),
    *on_both_axes(ARGMAX, "argmax", TWO_MATRICES),
    *VARIANCE.variants("variance", partial(reduce, "var"), dtypes("float16", "float64")),
    *on_both_axes(VARIANCE, "var", TWO_MATRICES),
    DISTANCE.variant(f"{DISTANCE.name}, misaligned", lambda n: squared_distance(vector(n)[1:])),
    *in_topic(
        "complex",
        [operation_variant("sum, complex64", lambda n: reduce("sum", Input((n,), "complex64")))],
    ),
]
