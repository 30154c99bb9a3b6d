"""Describes the C interface in a folder of headers. Run as a program, it records a release."""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from declarations import CONSTANTS, HEADERS, Declarations

RELEASES = Path(__file__).parent
RECORDED = sorted(
    (path.parent for path in RELEASES.glob("*/facts.txt")),
    key=lambda release: [int(number) for number in release.name.split(".")],
)
THIS_RELEASE = RELEASES / f"{CONSTANTS['WEFT_VERSION_MAJOR']}.{CONSTANTS['WEFT_VERSION_MINOR']}"
LIBRARY = Path(os.environ.get("WEFT_LIBRARY", RELEASES.parents[1] / "build/lib/libweft.so"))
WRAPPER = RELEASES.parents[1] / "cxx/include/weft"
VERSION_SCRIPT = RELEASES.parents[1] / "capi/exports.map"
CHANGING_CONSTANTS = {"WEFT_VERSION", "WEFT_VERSION_MINOR", "WEFT_VERSION_PATCH"}


def declared_in(release):
    return Declarations(release / "include/weft")


def first_releases():
    """For each function on record, the release that added it."""
    return {
        name: release for release in reversed(RECORDED) for name in declared_in(release).functions
    }


def compile_c(source, headers, output, *options):
    output.with_suffix(".c").write_text(f"#include <weft/weft.h>\n{source}")
    command = ["gcc", f"-I{headers.parent}", f"{output.stem}.c", "-o", output.name, *options]
    subprocess.run(command, cwd=output.parent, check=True)


def prototype(function):
    parameters = [
        f"void (*{each.name})(void*)" if each.type == "callback" else f"{each.type} {each.name}"
        for each in function.parameters
    ]
    return f"{function.returns} {function.name}({', '.join(parameters) or 'void'})"


def facts(headers, scratch):
    """A line for each constant, field and function, with the compiler's own values and offsets.

    An options struct may grow, so its size is no fact.
    """
    declared = Declarations(headers)
    measures = {name: name for name in declared.constants if name not in CHANGING_CONSTANTS}
    for struct, fields in declared.structs.items():
        for field in fields:
            measures[f"{field.type} {struct}.{field.name} at"] = f"offsetof({struct}, {field.name})"
        if not struct.endswith("Options"):
            measures[f"sizeof({struct})"] = f"sizeof({struct})"
    prints = [f'printf("{name} %lld\\n", (long long){code});' for name, code in measures.items()]
    source = "#include <stddef.h>\n#include <stdio.h>\nint main(void) {" + "\n".join(prints) + "}"
    compile_c(source, headers, scratch / "facts")
    measured = subprocess.check_output([scratch / "facts"], text=True).splitlines()
    return measured + [prototype(function) for function in declared.functions.values()]


def without_new_options(headers, release, scratch):
    """A copy of the headers whose options structs have no more fields than in the release.

    A suppression would do, but in libabigail 2.2 it hides every other change to those structs too.
    """
    older = declared_in(release).structs

    def trimmed(struct):
        name, fields = struct[1], struct[2].split(";")[:-1]
        return f"typedef struct {name} {{{';'.join(fields[: len(older.get(name, fields))])};}}"

    copy = scratch / "trimmed/weft"
    copy.mkdir(parents=True)
    for header in headers.glob("*.h"):
        code = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
        code = re.sub(r"typedef struct (\w+Options) \{(.*?)\}", trimmed, code, flags=re.DOTALL)
        (copy / header.name).write_text(code)
    return copy


def hollow_library(headers, scratch):
    """The declared functions with empty bodies and debug information, for libabigail to read.

    The real library must export the same, which tests/abi holds; but it has no debug information.
    """
    functions = Declarations(headers).functions.values()
    source = "\n".join(f"{prototype(function)} {{}}" for function in functions)
    link = f"-Wl,-soname,libweft.so.1,--version-script={VERSION_SCRIPT}"
    compile_c(source, headers, scratch / "hollow.so", "-g", "-shared", "-fPIC", "-nostdlib", link)
    return scratch / "hollow.so"


def record(release):
    """Leaves the release's clients alone."""
    shutil.rmtree(release / "include", ignore_errors=True)
    shutil.copytree(HEADERS, release / "include/weft")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (release / "facts.txt").write_text("\n".join(facts(HEADERS, scratch)) + "\n")
        portable = ["--no-architecture", "--no-comp-dir-path", "--no-corpus-path", "--no-show-locs"]
        library = hollow_library(HEADERS, scratch)
        command = ["abidw", *portable, "--out-file", release / "libweft.abi", library]
        subprocess.run(command, check=True)


def main():
    parser = argparse.ArgumentParser(description="Records the release that version.h names.")
    parser.add_argument("--again", action="store_true", help="replace a record before its release")
    if not parser.parse_args().again and THIS_RELEASE in RECORDED:
        parser.error(f"{THIS_RELEASE.name} is on record already")
    record(THIS_RELEASE)


if __name__ == "__main__":
    main()
