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


class Declarations:
    def __init__(self, folder):
        codes = {header.name: code_of(header) for header in sorted(folder.glob("*.h"))}
        whole = " ".join(codes.values())
        self.handles = set(re.findall(r"typedef struct (\w+) \1;", whole))
        self.enumerations = set(re.findall(r"typedef int32_t (\w+);", whole))
        self.constants = dict(re.findall(r"(WEFT_\w+) = ([^,}]+)", whole))  # As written.
        self.structs = {
            name: parameters_in(fields, ";")
            for name, fields in re.findall(r"typedef struct (\w+) \{(.*?)\}", whole)
        }
        self.functions = {
            name: Function(name, header, returns, parameters_in(parameters, ","))
            for header, code in codes.items()
            for returns, name, parameters in re.findall(
                r"WEFT_API (?:WEFT_MUST_USE )?([^(;]+) (Weft\w+)\((.*?)\);", code
            )
        }


CURRENT = Declarations(HEADERS)
HANDLES, ENUMERATIONS = CURRENT.handles, CURRENT.enumerations
STRUCTS, FUNCTIONS = CURRENT.structs, CURRENT.functions
CONSTANTS = {name: int(text) for name, text in CURRENT.constants.items() if name != "WEFT_VERSION"}
