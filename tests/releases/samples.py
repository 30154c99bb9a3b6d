"""The arrays that each release's stored files hold. Later releases only add rows of dtypes."""

import math
import struct
from typing import NamedTuple


class Sample(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    data: bytes  # In row-major order.


def packed(code, *values):
    return struct.pack(f"<{len(values)}{code}", *values)


def signed(code, bits):
    return packed(code, -(2 ** (bits - 1)), -1, 0, 1, 100, 2 ** (bits - 1) - 1)


def unsigned(code, bits):
    return packed(code, 0, 1, 2, 100, 2 ** (bits - 1), 2**bits - 1)


def floats(code, least):
    return packed(code, -0.0, 0.1, -2.5, least, math.inf, math.nan)


SIX_ELEMENTS = {
    "bool": packed("?", True, False, False, True, True, False),
    "int8": signed("b", 8),
    "int16": signed("h", 16),
    "int32": signed("i", 32),
    "int64": signed("q", 64),
    "uint8": unsigned("B", 8),
    "uint16": unsigned("H", 16),
    "uint32": unsigned("I", 32),
    "uint64": unsigned("Q", 64),
    "float16": floats("e", 2.0**-24),
    "bfloat16": packed("H", 0x8000, 0x3DCD, 0xC020, 0x0001, 0x7F80, 0x7FC0),
    "float32": floats("f", 2.0**-149),
    "float64": floats("d", 2.0**-1074),
    "complex64": floats("f", 2.0**-149) + packed("f", 1, 2, 3, 4, 5, 6),
    "complex128": floats("d", 2.0**-1074) + packed("d", 1, 2, 3, 4, 5, 6),
}

# It is saved from a column-major array, which .npy keeps in Fortran order.
COLUMN_MAJOR = "column_major"

SAMPLES = {
    **{dtype: Sample(dtype, (2, 3), data) for dtype, data in SIX_ELEMENTS.items()},
    "no_axes": Sample("float64", (), packed("d", -1.25)),
    "empty": Sample("int16", (2, 0, 3), b""),
    COLUMN_MAJOR: Sample("int32", (2, 3), packed("i", 1, 2, 3, 4, 5, 6)),
}

# Names that only members of archives have.
NAMED_SAMPLES = {
    "größe": Sample("uint8", (2,), packed("B", 7, 8)),
    "層.0/重み 🧵": Sample("float32", (1, 1, 2), packed("f", 0.5, -3)),
}
