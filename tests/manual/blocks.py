"""Reads the code in the README and the manual. CONTRIBUTING.md says how it is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [
    *(ROOT / name for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md")),
    *sorted(ROOT.glob("docs/*.md")),
]

NOTE = r"^(?:<!-- (?P<key>\w+): (?P<value>[^\n]+?) -->\n+)?"
FENCED = re.compile(
    NOTE + r"```(?P<language>\w*)\n(?P<text>.*?)^```\n(?:\n?```text\n(?P<output>.*?)^```\n)?",
    re.MULTILINE | re.DOTALL,
)
TABLE = re.compile(r"^<!-- run: rows -->\n+(?P<rows>(?:\|.*\n)+)", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str
    notes: dict[str, str] = field(default_factory=dict)  # From the comment before it.
    output: str | None = None  # What the page says it prints.
    reference: str | None = None  # Python that prints the same, for a row of a table.

    def __str__(self) -> str:
        return f"{self.page.name}:{self.line}"

    @property
    def needs_gpu(self) -> bool:
        return self.notes.get("needs") == "gpu"


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def fenced_blocks(page: Path, text: str) -> Iterator[Block]:
    for found in FENCED.finditer(text):
        notes = {found["key"]: found["value"]} if found["key"] else {}
        line = line_at(text, found.start("text"))
        yield Block(page, line, found["language"], found["text"], notes, found["output"])


def cells_of(row: str) -> list[str]:
    return [cell.strip().strip("`") for cell in row.strip("|").split("|")]


def showing(cell: str) -> str:
    """A cell's statements, with the last, an expression, passed to show()."""
    *statements, expression = re.split(r"; (?![^{]*})", cell)  # Not inside a lambda.
    return "; ".join([*statements, f"show({expression})"])


def table_rows(page: Path, text: str) -> Iterator[Block]:
    for found in TABLE.finditer(text):
        heading, _rule, *rows = found["rows"].splitlines()
        for line, row in enumerate(rows, line_at(text, found.start("rows")) + 2):
            cells = dict(zip(cells_of(heading), cells_of(row), strict=True))
            code, reference = showing(cells["C++"]), showing(cells["NumPy"])
            yield Block(page, line, "cpp", f"{code};\n", reference=f"{reference}\n")


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text()
    return sorted([*fenced_blocks(page, text), *table_rows(page, text)], key=lambda b: b.line)


def statements_of(page: Path, language: str, *, on_gpu: bool) -> list[Block]:
    """The blocks that run in order, as one program."""
    return [
        block
        for block in blocks_of(page)
        if block.language == language
        and not block.notes.keys() & {"file", "from"}
        and (on_gpu or not block.needs_gpu)
    ]


def program_name(page: Path, language: str, *, on_gpu: bool) -> str:
    """What weft-manual calls those blocks."""
    blocks = statements_of(page, language, on_gpu=on_gpu)
    suffix = "_gpu" if any(block.needs_gpu for block in blocks) else ""
    return f"{page.stem}_{language}{suffix}".replace("-", "_").lower()
