"""The public headers keep to the conventions that let any language and compiler use them."""

import re
import subprocess
from collections import Counter

import pytest

from declarations import CURRENT, HEADERS
from interface import WRAPPER

STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror"]
SIZES = {"int32_t": 4, "uint32_t": 4, "int64_t": 8, "uint64_t": 8, "double": 8}


def check_alone(compiler, language, standard, headers):
    """Each is a translation unit of its own."""
    folders = [f"-I{HEADERS.parent}", f"-I{WRAPPER.parent}"]
    for header in headers:
        command = [
            compiler,
            f"-x{language}",
            f"-std={standard}",
            *STRICT,
            *folders,
            "-fsyntax-only",
        ]
        source = f"#include <weft/{header.name}>\n"
        result = subprocess.run(
            [*command, "-"], input=source, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
@pytest.mark.parametrize(("language", "standard"), [("c", "c99"), ("c++", "c++17")])
def test_each_c_header_compiles_alone(compiler, language, standard):
    check_alone(compiler, language, standard, HEADERS.glob("*.h"))


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_each_wrapper_header_compiles_alone(compiler):
    check_alone(compiler, "c++", "c++17", WRAPPER.glob("*.hpp"))


@pytest.mark.parametrize(("folder", "whole"), [(HEADERS, "weft.h"), (WRAPPER, "weft.hpp")])
def test_one_header_includes_all(folder, whole):
    command = ["gcc", "-xc++", f"-I{HEADERS.parent}", f"-I{WRAPPER.parent}", "-MM", folder / whole]
    included = subprocess.check_output(command, text=True).split()
    assert [path for path in folder.glob("*.h*") if str(path) not in included] == []


def test_names_suit_fortran():
    kinds = [CURRENT.functions, CURRENT.constants, CURRENT.structs]
    names = [name for kind in [*kinds, CURRENT.handles, CURRENT.enumerations] for name in kind]
    assert max(map(len, names)) <= 63
    assert [name for name, count in Counter(map(str.lower, names)).items() if count > 1] == []


def test_types_are_those_of_every_ffi():
    pointees = {"void", "char", *CURRENT.handles, *CURRENT.structs}
    for function in CURRENT.functions.values():
        for kind in [function.returns, *(each.type for each in function.parameters)]:
            base = re.sub(r"\bconst\b|\*", "", kind).strip()
            is_number = base in SIZES or base in CURRENT.enumerations
            is_pointer = kind.endswith("*") and (base in pointees or base.startswith("struct DL"))
            assert is_number or is_pointer or kind in ("void", "callback"), function.name


def test_results_come_last():
    for function in CURRENT.functions.values():
        are_results = [each.is_result for each in function.parameters]
        assert are_results == sorted(are_results), function.name


@pytest.mark.parametrize("struct", CURRENT.structs)
def test_structs_have_no_padding(struct):
    offset = 0
    for field in CURRENT.structs[struct]:
        size = 8 if field.type.endswith("*") else SIZES.get(field.type, 4)
        assert offset % size == 0, field.name
        offset += size
    assert offset % 8 == 0
    assert (CURRENT.structs[struct][0].name == "struct_size") == struct.endswith("Options")


def test_the_axis_comes_before_other_numbers():
    """Only the length of a list may come between the arrays and the axis."""
    for function in CURRENT.functions.values():
        names = [each.name for each in function.parameters]
        before = function.parameters[: names.index("axis")] if "axis" in names else []
        assert {each.name for each in before if each.type in SIZES} <= {"count"}, function.name


def test_the_wrapper_reaches_every_function():
    words = {
        word for path in WRAPPER.rglob("*.hpp") for word in re.findall(r"\w+", path.read_text())
    }
    assert set(CURRENT.functions) - words == set()
