"""Runs clang-tidy on C, C++ and CUDA files, but not on those unchanged since they last passed."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
STAMPS = BUILD / "tidy"
HEADER_SUFFIXES = {".h", ".hpp", ".cuh"}
CLANG_TIDY = "clang-tidy-19"


@dataclass(frozen=True)
class Outcome:
    passed: bool
    files: list[str]  # The file and the project's headers that it includes.


@cache
def cuda_toolkit() -> Path | None:
    for settings in BUILD.glob("CMakeFiles/*/CMakeCUDACompiler.cmake"):
        if found := re.search(r'CUDA_COMPILER_TOOLKIT_ROOT "(.+)"', settings.read_text()):
            return Path(found[1])
    return None


@cache
def cuda_flags() -> list[str]:
    """What clang needs to read CUDA 13 sources."""
    # Clang's own CUDA wrapper includes this header, which CUDA 13 dropped.
    (STAMPS / "include").mkdir(parents=True, exist_ok=True)
    (STAMPS / "include/texture_fetch_functions.h").touch()
    return [
        "-xcuda",
        "-std=c++20",
        "--cuda-host-only",
        "--cuda-gpu-arch=sm_90",
        "-nocudalib",
        "-Wno-unknown-cuda-version",
        f"--cuda-path={cuda_toolkit()}",
        f"-isystem{cuda_toolkit()}/include/cccl",
        f"-isystem{STAMPS}/include",
    ]


def flags_of(command: str, source: Path) -> list[str]:
    """The flags that decide what a source means; those of GCC and nvcc alone are left out."""
    joined = [re.sub(r"^-isystem=", "-isystem", word) for word in shlex.split(command)]
    flags = []
    for word, following in pairwise(joined):
        if word in {"-isystem", "-include"}:
            flags += [word, following]
        elif word.startswith(("-I", "-D", "-isystem", "-std=", "-m")):
            flags.append(word)
    return flags + cuda_flags() if source.suffix == ".cu" else flags


def needs_cuda(header: Path) -> bool:
    parts = header.relative_to(ROOT).parts
    return header.suffix == ".cuh" or "cuda" in parts or "#include <cuda" in header.read_text()


def header_flags(header: Path) -> list[str]:
    """Flags for a header that no source includes, such as one that only NVRTC compiles."""
    includes = [f"-I{ROOT}", *(f"-I{folder}" for folder in sorted(ROOT.glob("*/include")))]
    if cuda_toolkit():
        includes.append(f"-isystem{cuda_toolkit()}/include")
    language = {".h": ["-xc", "-std=c99"], ".hpp": ["-xc++", "-std=c++20"], ".cuh": cuda_flags()}
    return [*includes, *language[header.suffix], "-Wno-pragma-once-outside-header"]


@cache
def tool_version() -> bytes:
    return subprocess.check_output([CLANG_TIDY, "--version"])


def digest(flags: list[str], files: list[str]) -> str:
    configs = {folder / ".clang-tidy" for file in files for folder in Path(file).parents}
    hashed = hashlib.sha256(tool_version() + repr(flags).encode())
    for path in sorted({*map(Path, files), *configs}):
        if path.exists():
            hashed.update(bytes(path) + path.read_bytes())
    return hashed.hexdigest()


def check(source: Path, flags: list[str]) -> Outcome:
    name = source.relative_to(ROOT)
    stamp = STAMPS / f"{name}.json"
    if stamp.exists():
        last = json.loads(stamp.read_text())
        if last["digest"] == digest(flags, last["files"]):
            return Outcome(True, last["files"])

    # -H lists every header on stderr, after a dot for each level of nesting.
    command = [CLANG_TIDY, "--quiet", str(source), "--", *flags, "-H"]
    start = time.time()
    result = subprocess.run(command, capture_output=True, text=True, cwd=BUILD, check=False)
    listed = re.compile(r"^\.+ (.+)\n", re.MULTILINE)
    headers = {(BUILD / header).resolve() for header in listed.findall(result.stderr)}
    files = sorted(str(file) for file in {source, *headers} if file.is_relative_to(ROOT))
    if result.returncode == 0:
        print(f"  passed {name}", flush=True)
        # A file that was edited meanwhile has not been checked as it now is.
        if all(os.path.getmtime(file) < start for file in files):
            stamp.parent.mkdir(parents=True, exist_ok=True)
            stamp.write_text(json.dumps({"digest": digest(flags, files), "files": files}))
    else:
        details = "" if result.stdout else listed.sub("", result.stderr)
        print(f"  FAILED {name}\n{result.stdout}{details}", flush=True)
    return Outcome(result.returncode == 0, files)


def check_all(jobs: dict[Path, list[str]]) -> list[Outcome]:
    workers = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(check, jobs, jobs.values()))


def run_clang_tidy(files: list[Path]) -> bool:
    if not files:
        return True
    print(f"lint: {CLANG_TIDY} on {len(files)} files", flush=True)
    database = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in database}
    outcomes = check_all({f: flags_of(commands[f], f) for f in files if f in commands})

    # Headers are checked as part of the sources that include them, and otherwise alone.
    reached = {Path(file) for outcome in outcomes for file in outcome.files}
    alone = {}
    for file in sorted(set(files) - reached):
        if file.suffix in HEADER_SUFFIXES and (cuda_toolkit() or not needs_cuda(file)):
            alone[file] = header_flags(file)
        else:
            print(f"  skipped {file.relative_to(ROOT)}: not part of this build")
    return all(outcome.passed for outcome in outcomes + check_all(alone))
