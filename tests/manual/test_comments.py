"""Every exported function's own comment states ownership, errors and whether it waits."""

import os
import re
import subprocess
from functools import cache

from blocks import ROOT

DECLARATION = re.compile(
    r"/\*\*(?P<comment>(?:(?!\*/).)*)\*/\s*WEFT_API (?P<result>[^(;]*?)\s*"
    r"\b(?P<name>Weft\w+)\((?P<parameters>[^;]*)\);",
    re.DOTALL,
)
STATEMENTS = re.compile(
    r"\S.* @ownership (?P<ownership>\S.*) @errors (?P<errors>\S.*) @waits (?P<waits>\S.*)"
)


@cache
def declarations():
    texts = [header.read_text() for header in ROOT.glob("capi/include/weft/*.h")]
    return {found["name"]: found for text in texts for found in DECLARATION.finditer(text)}


def exports():
    command = ["nm", "--dynamic", "--defined-only", os.environ["WEFT_LIBRARY"]]
    return set(re.findall(r" T (\w+)", subprocess.check_output(command, text=True)))


def faults_of(declaration):
    """What the comment lacks, or says against the function's signature."""
    words = [word for word in declaration["comment"].split() if word != "*"]
    stated = STATEMENTS.fullmatch(" ".join(words))
    if not stated:
        yield "it needs a description and then @ownership, @errors and @waits"
        return

    can_fail = declaration["result"].endswith("WeftError*")
    if can_fail == stated["errors"].startswith("None"):
        yield '@errors is "None" exactly if no error is returned'
    for handle in re.findall(r"\*\* (\w+)", declaration["parameters"]):
        if f"`{handle}`" not in stated["ownership"]:
            yield f"@ownership must name `{handle}`"
    lends = not can_fail and declaration["result"].endswith("*")
    if lends and not stated["ownership"].startswith(("Borrowed from", "Static")):
        yield "@ownership must say how long the result lives"
    if not stated["waits"].startswith(("No", "Yes", "Only", "It may")):
        yield '@waits must begin with "No", "Yes", "Only" or "It may"'


def test_exports_are_the_documented_functions():
    assert exports() == set(declarations())


def test_each_comment_makes_the_three_statements():
    faults = [f"{name}: {f}" for name, found in declarations().items() for f in faults_of(found)]
    assert not faults, "\n".join(faults)
