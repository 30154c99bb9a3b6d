"""Elementwise operations, copies, casts and fused expressions."""

import operator
from collections.abc import Callable
from typing import Any

import weft

from ..inputs import (
    LAYOUTS,
    Input,
    dtypes,
    misaligned,
    odd_matrix,
    square,
    tall,
    uneven_square,
    vector,
    wide,
)
from ..work import (
    SMALL_SCRATCH,
    Row,
    Work,
    cupy_fused,
    in_topic,
    operation,
    operation_variant,
    target,
)


def add(a: Input, b: Input | None = None) -> Work:
    def plus(_: Any, a: Any, b: Any) -> Any:
        return a + b

    return Work(
        [a, b or a],
        lambda _, a, b: weft.add(a, b),
        plus,
        torch=plus,
        compiled=plus,
        jax=plus,
        native=None if b else lambda library, a, b: library.transform("add", a, b),
        scratch_limit=SMALL_SCRATCH,
    )


def multiply(x: Input) -> Work:
    def times(_: Any, a: Any, b: Any) -> Any:
        return a * b

    return Work([x, x], times, times, torch=times, jax=times, scratch_limit=SMALL_SCRATCH)


def divide(x: Input) -> Work:
    def over(_: Any, a: Any, b: Any) -> Any:
        return a / b

    return Work([x, x], over, over, torch=over, jax=over, scratch_limit=SMALL_SCRATCH)


def add_row(matrix: Input) -> Work:
    return add(matrix, Input(matrix.shape[1:], matrix.dtype))


def add_column(matrix: Input) -> Work:
    return add(matrix, Input((matrix.shape[0], 1), matrix.dtype))


def add_into(a: Input, out: Input) -> Work:
    def plus(xp: Any, a: Any, b: Any, out: Any) -> Any:
        return xp.add(a, b, out=out)

    return Work(
        [a, a, out],
        lambda _, a, b, out: weft.add(a, b, out=out),
        plus,
        torch=plus,
        in_place=True,
        bytes_read=2 * a.nbytes,
        scratch_limit=SMALL_SCRATCH,
    )


def copy(x: Input) -> Work:
    def contiguous(_: Any, x: Any) -> Any:
        return x.contiguous()

    return Work(
        [x],
        lambda _, x: x.astype(x.dtype),
        lambda _, x: x.copy(order="C"),
        torch=contiguous,
        compiled=contiguous,
        jax=lambda _, x: x.copy(),
        scratch_limit=SMALL_SCRATCH,
    )


def with_number(op: Callable[[Any, Any], Any], x: Input, number: float) -> Work:
    def function(_: Any, x: Any) -> Any:
        return op(x, number)

    return Work(
        [x],
        function,
        function,
        torch=None if x.dtype in ("uint32", "uint64") else function,  # It cannot divide these.
        jax=function,
        scratch_limit=SMALL_SCRATCH,
    )


def cast(x: Input, dtype: str) -> Work:
    def as_type(_: Any, x: Any) -> Any:
        return x.astype(dtype)

    def to_type(torch: Any, x: Any) -> Any:
        return x.to(getattr(torch, dtype))

    return Work(
        [x],
        as_type,
        as_type,
        torch=to_type,
        compiled=to_type,
        jax=as_type,
        native=lambda library, x: library.transform(f"to_{dtype}", x, dtype=dtype),
        scratch_limit=SMALL_SCRATCH,
    )


def unary(op: str, x: Input) -> Work:
    def function(xp: Any, x: Any) -> Any:
        return getattr(xp, op)(x)

    return Work(
        [x], lambda _, x: weft.apply(op, x), function, torch=function, scratch_limit=SMALL_SCRATCH
    )


def fused(x: Input) -> Work:
    text = "a*b + c*sin(d)"
    expression = weft.Expr(text, list("abcd"))

    def formula(xp: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
        return a * b + c * xp.sin(d)

    return Work(
        [x] * 4,
        lambda _, *arrays: expression(*arrays),
        formula,
        cupy=cupy_fused(formula),
        torch=formula,
        compiled=formula,
        jax=formula,
        numexpr=lambda ne, *arrays: ne.evaluate(text, dict(zip("abcd", arrays, strict=True))),
        native=lambda library, *arrays: library.transform("formula", *arrays),
        scratch_limit=SMALL_SCRATCH,
    )


ADD = target("add float32", 1.5, 1.5, lambda n: add(vector(n)))
ADD_BYTES = target("add uint8", 0.4, 0.375, lambda n: add(vector(n, "uint8")))
ADD_ROW = target("add square + row", 1.1, 1, lambda n: add_row(square(n)))
TRANSPOSE = target("copy transposed", 1.2, 1, lambda n: copy(square(n).transposed()))
CAST = target("cast to float16", 0.78, 0.75, lambda n: cast(vector(n), "float16"))
FUSED = target("fused a*b + c*sin(d)", 2.5, 2.5, lambda n: fused(vector(n)))


def of_transposed(name: str, workload: Callable[[Input], Work], dtype: str = "float32") -> Row:
    return TRANSPOSE.variant(
        f"{name}, uneven {dtype}", lambda n: workload(uneven_square(n, dtype).transposed())
    )


def with_constant(name: str, dtype: str, number: float) -> Row:
    op = {"quotient by": operator.floordiv, "remainder by": operator.mod, "power of": operator.pow}
    return FUSED.variant(
        f"{name} {number}, {dtype}", lambda n: with_number(op[name], vector(n, dtype), number)
    )


TRANSPOSED = [
    TRANSPOSE.variant("add, both transposed", lambda n: add(square(n).transposed())),
    *(
        of_transposed("add, both transposed", add, dtype)
        for dtype in ("float32", "float64", "uint8")
    ),
    of_transposed("add, one transposed", lambda x: add(x, Input(x.shape))),
    of_transposed("add transposed + row", add_row),
    of_transposed("copy transposed", copy),
    of_transposed("double transposed", lambda x: with_number(operator.mul, x, 2)),
    of_transposed("exp of transposed", lambda x: unary("exp", x)),
    of_transposed("cast transposed to float64", lambda x: cast(x, "float64")),
    of_transposed("fused, all transposed", fused),
]
WITH_CONSTANTS = [
    *(
        with_constant(name, dtype, number)
        for name in ("quotient by", "remainder by")
        for dtype, numbers in {
            "int32": (1000, -7, 1024),
            "uint32": (1000, 7),
            "int64": (1000, -7, 1024, 10**12 + 39),
            "uint64": (1000, 7),
        }.items()
        for number in numbers
    ),
    *(
        with_constant("power of", dtype, number)
        for dtype in ("float32", "float64")
        for number in (2.5, 2, 3, 0.5, -1.5)
    ),
    with_constant("power of", "int32", 3),
]
COMPLEX = [
    operation_variant("multiply, complex128", lambda n: multiply(Input((n,), "complex128"))),
    operation_variant("abs, complex128", lambda n: unary("abs", Input((n,), "complex128"))),
    operation_variant("divide, complex64", lambda n: divide(Input((n,), "complex64"))),
    operation_variant("divide, complex128", lambda n: divide(Input((n,), "complex128"))),
    operation_variant("exp, complex64", lambda n: unary("exp", Input((n,), "complex64"))),
    operation_variant("sqrt, complex64", lambda n: unary("sqrt", Input((n,), "complex64"))),
    operation_variant(
        "add complex64 + float32", lambda n: add(Input((n,), "complex64"), vector(n))
    ),
    operation_variant(
        "copy transposed, complex64", lambda n: copy(square(n, "complex64").transposed())
    ),
]

AT_EVERY_SIZE = [ADD, TRANSPOSE, FUSED]
ROWS = [
    ADD,
    ADD_BYTES,
    ADD_ROW,
    target("add square + transposed", 1.6, 1.5, lambda n: add(square(n), square(n).transposed())),
    TRANSPOSE,
    CAST,
    FUSED,
    *ADD.variants("add", add, LAYOUTS | dtypes("int16", "float16", "float64")),
    ADD.variant("add float32 + uint8", lambda n: add(vector(n), vector(n, "uint8"))),
    ADD.variant("add, two misalignments", lambda n: add(misaligned(n, 1), misaligned(n, 2))),
    ADD.variant("add into misaligned", lambda n: add_into(vector(n), misaligned(n))),
    ADD.variant("add, one reversed", lambda n: add(vector(n), vector(n)[::-1])),
    ADD.variant("add interiors", lambda n: add(square(n)[1:-1, 1:-1])),
    ADD_BYTES.variant(
        "add misaligned uint8", lambda n: add(misaligned(n, 1, "uint8"), misaligned(n, 6, "uint8"))
    ),
    ADD_ROW.variant("add odd matrix + row", lambda n: add_row(odd_matrix(n))),
    ADD_ROW.variant("add square + column", lambda n: add_column(square(n))),
    ADD_ROW.variant("add N x 3 + row", lambda n: add_row(tall(n, 3))),
    ADD_ROW.variant("add N x 3 + column", lambda n: add_column(tall(n, 3))),
    CAST.variant("copy every other", lambda n: copy(vector(n)[::2])),
    *TRANSPOSE.variants(
        "copy transposed",
        lambda x: copy(x.transposed()),
        {
            "odd matrix": odd_matrix,
            "uint8": lambda n: square(n, "uint8"),
            "float64": lambda n: square(n // 2, "float64"),
            "N x 3": lambda n: tall(n, 3),
            "3 x N": lambda n: wide(n, 3),
        },
    ),
    *in_topic("transposed", TRANSPOSED),
    *in_topic("constants", WITH_CONSTANTS),
    CAST.variant("cast uint8 to float32", lambda n: cast(vector(n, "uint8"), "float32")),
    operation("multiply, complex64", 0.75, lambda n: multiply(Input((n,), "complex64"))),
    operation("abs, complex64", 0.41, lambda n: unary("abs", Input((n,), "complex64"))),
    *in_topic("complex", COMPLEX),
    FUSED.variant("exp", lambda n: unary("exp", vector(n))),
    FUSED.variant("tanh, float16", lambda n: unary("tanh", vector(n, "float16"))),
    *FUSED.variants(FUSED.name, fused, dtypes("float16", "float64")),
]
