"""What the public C headers declare."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

HEADERS = Path(os.environ.get("WEFT_HEADERS", Path(__file__).parents[2] / "capi/include/weft"))


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str  # As written, such as "const int64_t*"; "callback" for a pointer to a function.

    @property
    def pointee(self):
        return self.type.removeprefix("const ").removesuffix("*").removesuffix(" const")

    @property
    def is_handle(self):
        return self.type.endswith("*") and self.pointee in HANDLES

    @property
    def is_result(self):
        """Whether the function stores a handle or a number through it."""
        is_writable = self.type.endswith("*") and not self.type.startswith("const")
        is_tensor = self.type.startswith("struct") and not self.type.endswith("**")
        return is_writable and not (self.is_handle or is_tensor or self.type == "void*")


@dataclass(frozen=True)
class Function:
    name: str
    header: str
    returns: str
    parameters: tuple[Parameter, ...]

    @property
    def can_fail(self):
        return self.returns == "WeftError*"


def parameters_in(text, separator):
    text = re.sub(r"void \(\*(\w+)\)\(void\*\)", r"callback \1", text)
    pairs = [item.strip().rsplit(" ", 1) for item in text.split(separator)]
    return tuple(Parameter(pair[1], pair[0]) for pair in pairs if len(pair) == 2)


def code_of(header):
    text = re.sub(r"/\*.*?\*/|^#.*?$", "", header.read_text(), flags=re.DOTALL | re.MULTILINE)
    return " ".join(text.split())


CODE = {header.name: code_of(header) for header in sorted(HEADERS.glob("*.h"))}
ALL_CODE = " ".join(CODE.values())

HANDLES = set(re.findall(r"typedef struct (\w+) \1;", ALL_CODE))
ENUMERATIONS = set(re.findall(r"typedef int32_t (\w+);", ALL_CODE))
CONSTANTS = {name: int(value) for name, value in re.findall(r"(WEFT_\w+) = (-?\d+)", ALL_CODE)}
STRUCTS = {
    name: parameters_in(fields, ";")
    for name, fields in re.findall(r"typedef struct (\w+) \{(.*?)\}", ALL_CODE)
}
FUNCTIONS = {
    name: Function(name, header, returns, parameters_in(parameters, ","))
    for header, code in CODE.items()
    for returns, name, parameters in re.findall(
        r"WEFT_API (?:WEFT_MUST_USE )?([^(;]+) (Weft\w+)\((.*?)\);", code
    )
}
