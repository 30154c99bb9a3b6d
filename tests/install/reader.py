"""Does what a page tells its reader to do."""

import os
import subprocess
from pathlib import Path

from blocks import ROOT, blocks_of, line_at

README = ROOT / "README.md"
GETTING_STARTED = ROOT / "docs/getting-started.md"

# What would lead a program to some other copy of Weft, or to CUDA's files.
SEARCH_PATHS = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"}


def run(script, folder, environment=None):
    """Runs shell commands that must all succeed, and gives what they print."""
    inherited = {name: value for name, value in os.environ.items() if name not in SEARCH_PATHS}
    result = subprocess.run(
        ["bash", "-c", "".join(f"{line} || exit\n" for line in script.splitlines())],
        cwd=folder,
        env={**inherited, **(environment or {})},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, f"{script}\n{result.stdout}{result.stderr}"
    return result.stdout


def without_cuda():
    """An environment with the toolkit off the PATH, unless it shares a folder with the compiler."""
    folders = [Path(folder) for folder in os.environ["PATH"].split(":")]
    kept = [f for f in folders if not (f / "nvcc").exists() or (f / "cc").exists()]
    return {"PATH": ":".join(map(str, kept)), "CUDA_HOME": "", "CUDA_PATH": "", "CUDACXX": ""}


def commands_of(page, heading=None):
    """The shell blocks under a heading, or before the first."""
    text = page.read_text()
    start = text.index(f"\n## {heading}\n") + 1 if heading else 0
    lines = range(line_at(text, start), line_at(text, text.index("\n## ", start)))
    blocks = [block for block in blocks_of(page) if block.language == "sh" and block.line in lines]
    assert blocks
    return blocks


def save_files(page, folder):
    for block in blocks_of(page):
        if "file" in block.notes:
            (folder / block.notes["file"]).write_text(block.text)


def follow(commands, folder, prefix=None, environment=None):
    """Types each block, with `prefix` for ~/.local, and holds it to the output that it shows."""
    printed = ""
    for block in commands:
        script = "\n".join(line.partition(" #")[0] for line in block.text.splitlines())
        output = run(script.replace("~/.local", str(prefix)), folder, environment)
        assert block.output is None or output == block.output, str(block)
        printed += output
    return printed
