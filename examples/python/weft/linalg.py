"""The matrix product."""

from .array import Array
from .operations import compute


def matmul(a: Array, b: Array, out: Array | None = None) -> Array:
    return compute("WeftArray_MatMul", out, a, b, None)
