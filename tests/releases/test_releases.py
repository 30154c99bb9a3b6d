"""Today's interface holds all of every release's; and each check does notice a break."""

import os
import re
import shutil
import subprocess

import pytest

from declarations import HEADERS
from interface import (
    LIBRARY,
    RECORDED,
    compile_c,
    facts,
    first_releases,
    hollow_library,
    without_new_options,
)

each_release = pytest.mark.parametrize("release", RECORDED, ids=lambda path: path.name)


def lost_facts(release, headers, scratch):
    today = set(facts(headers, scratch))
    return [line for line in (release / "facts.txt").read_text().splitlines() if line not in today]


def abigail_report(release, headers, scratch):
    """Empty if there are only additions."""
    library = hollow_library(without_new_options(headers, release, scratch), scratch)
    command = ["abidiff", "--no-added-syms", "--no-architecture", release / "libweft.abi", library]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode & 3 == 0, result.stderr  # The bits of its own failures.
    return result.stdout if result.returncode else ""


def run_client(release, scratch, **variables):
    link = [LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}"]
    source = (release / "client.c").read_text()
    compile_c(source, release / "include/weft", scratch / "client", "-std=c99", *link)
    environment = {**os.environ, **variables}
    return subprocess.run(
        [scratch / "client"],
        cwd=scratch,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )


def edited_headers(scratch, header, old, new):
    headers = shutil.copytree(RECORDED[0] / "include/weft", scratch / "include/weft")
    text = (headers / header).read_text()
    assert old in text
    (headers / header).write_text(text.replace(old, new, 1))
    return headers


@each_release
def test_every_fact_still_holds(release, tmp_path):
    assert lost_facts(release, HEADERS, tmp_path) == []


@each_release
def test_libabigail_sees_only_additions(release, tmp_path):
    assert abigail_report(release, HEADERS, tmp_path) == ""


@each_release
def test_a_client_built_on_the_old_headers_runs(release, tmp_path):
    result = run_client(release, tmp_path)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("release", RECORDED[1:], ids=lambda path: path.name)
def test_a_later_client_calls_each_function_that_its_release_added(release, tmp_path):
    source = (release / "client.c").read_text()
    compile_c(source, release / "include/weft", tmp_path / "client.o", "-c")
    called = subprocess.check_output(["nm", "--undefined-only", tmp_path / "client.o"], text=True)
    added = {name for name, first in first_releases().items() if first == release}
    assert added
    assert added - set(called.split()) == set()


def test_each_function_has_the_symbol_version_of_its_release():
    symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", LIBRARY], text=True)
    versions = dict(re.findall(r"(\w+)@@WEFT_(\S+)", symbols))
    wanted = {name: release.name for name, release in first_releases().items()}
    assert {name: versions.get(name) for name in wanted} == wanted


@pytest.mark.parametrize(
    ("header", "old", "new", "named", "libabigail_sees_it"),
    [
        ("dtype.h", "WEFT_DTYPE_INT8 = 2", "WEFT_DTYPE_INT8 = 14", "WEFT_DTYPE_INT8", False),
        ("array.h", "int64_t rows, int64_t columns", "int64_t columns, int64_t rows", "Eye", False),
        ("text.h", "uint64_t WeftText_GetLength(", "uint64_t WeftText_Size(", "GetLength", True),
        ("array.h", "int64_t position", "int32_t position", "WeftArray_Index", True),
        ("reduce.h", "double correction;", "int64_t correction;", "correction", True),
        ("reduce.h", "double correction;", "int64_t gap; double correction;", "correction", True),
        ("kernel.h", "} WeftArg;", "uint64_t more; } WeftArg;", "WeftArg", True),
    ],
)
def test_a_break_is_noticed(tmp_path, header, old, new, named, libabigail_sees_it):
    headers = edited_headers(tmp_path, header, old, new)
    assert named in " ".join(lost_facts(RECORDED[0], headers, tmp_path))
    if libabigail_sees_it:
        assert named in abigail_report(RECORDED[0], headers, tmp_path)


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        ("dtype.h", "WEFT_DTYPE_INT8 = 2", "WEFT_DTYPE_INT4 = 14, WEFT_DTYPE_INT8 = 2"),
        ("text.h", "WEFT_END_DECLS", "WEFT_API int32_t WeftText_IsEmpty(void); WEFT_END_DECLS"),
        ("reduce.h", "} WeftReduceOptions;", "uint64_t more; } WeftReduceOptions;"),
    ],
)
def test_an_addition_is_allowed(tmp_path, header, old, new):
    headers = edited_headers(tmp_path, header, old, new)
    assert lost_facts(RECORDED[0], headers, tmp_path) == []
    assert abigail_report(RECORDED[0], headers, tmp_path) == ""


def test_the_client_notices_a_changed_meaning(tmp_path):
    source = "uint64_t WeftArray_GetNBytes(const WeftArray* a) { return WeftArray_GetSize(a); }"
    compile_c(source, HEADERS, tmp_path / "changed.so", "-shared", "-fPIC")
    result = run_client(RECORDED[0], tmp_path, LD_PRELOAD=str(tmp_path / "changed.so"))
    assert result.returncode == 1
    assert "WeftArray_GetNBytes" in result.stderr
