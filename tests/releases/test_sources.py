"""C++, kernels and Python written for each release work with today's, and mean the same."""

import os
import re
import shutil
import subprocess
import sys

import pytest

import raw
from declarations import CONSTANTS, HEADERS
from interface import LIBRARY, RECORDED, RELEASES, WRAPPER
from raw import call

KERNEL_HEADERS = RELEASES.parents[1] / "kernels/include"
PACKAGES = LIBRARY.parents[1] / "python"


def each_client(name):
    clients = sorted(RELEASES.glob(f"*/{name}"))
    return pytest.mark.parametrize("client", clients, ids=lambda path: path.parent.name)


def run_cxx_client(client, wrapper, scratch):
    """What the compiler or the program complains of."""
    folders = [f"-I{folder}" for folder in (HEADERS.parent, wrapper.parent, KERNEL_HEADERS)]
    link = [LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}"]
    for command in (["g++", "-std=c++17", *folders, client, *link, "-o", "client"], ["./client"]):
        result = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            return f"status {result.returncode}: {result.stderr}"
    return ""


@each_client("client.cpp")
def test_a_program_for_the_old_wrapper_builds_and_runs(client, tmp_path):
    assert run_cxx_client(client, WRAPPER, tmp_path) == ""


def test_that_program_notices_a_changed_default(tmp_path):
    wrapper = shutil.copytree(WRAPPER, tmp_path / "include/weft")
    header = wrapper / "sort.hpp"
    header.write_text(header.read_text().replace("axis = -1", "axis = 0"))
    complaint = run_cxx_client(RECORDED[0] / "client.cpp", wrapper, tmp_path)
    assert "no longer true: weft::sort" in complaint


@pytest.mark.parametrize("release", RECORDED, ids=lambda path: path.name)
def test_the_wrapper_has_a_function_for_each_old_op_and_reduction(release):
    """A program cannot cheaply call them all, but one macro defines each kind."""
    facts = (release / "facts.txt").read_text()
    old = re.findall(r"^WEFT_(?:OP|REDUCTION)_(\w+) ", facts, re.MULTILINE)
    code = (WRAPPER / "functions.hpp").read_text() + (WRAPPER / "reduce.hpp").read_text()
    defined = re.findall(r"^WEFT_\w+_FUNCTION\((?:\w+, )?(\w+)\)", code, re.MULTILINE)
    assert old
    assert {name.lower() for name in old} <= set(defined)


def compiled(client):
    options = raw.options("WeftCompileOptions", architecture=75)
    try:
        return call("WeftModule_Compile", None, client.read_bytes(), options)
    except raw.CallError as error:
        if error.outcome.failed_with("UNSUPPORTED"):
            pytest.skip(str(error))
        raise


@each_client("client.cu")
def test_old_kernels_compile(client):
    raw.release("WeftModule", compiled(client))


def test_an_old_kernel_keeps_its_parameters():
    module = compiled(RECORDED[0] / "client.cu")
    kernel = call("WeftModule_GetKernel", module, b"views")
    facts = ("Kind", "DType", "NDim", "Flags")
    assert [call(f"WeftKernel_GetParam{fact}", kernel, 1) for fact in facts] == [
        CONSTANTS["WEFT_PARAM_KIND_VIEW"],
        CONSTANTS["WEFT_DTYPE_BFLOAT16"],
        1,
        CONSTANTS["WEFT_PARAM_CONST"],
    ]
    raw.release("WeftKernel", kernel)
    raw.release("WeftModule", module)


@pytest.mark.skipif(not list(PACKAGES.glob("weft/*.so")), reason="the package is not built")
@each_client("client.py")
def test_a_program_for_the_old_package_runs(client, tmp_path):
    environment = {**os.environ, "PYTHONPATH": str(PACKAGES)}
    subprocess.run([sys.executable, client], cwd=tmp_path, env=environment, check=True)
