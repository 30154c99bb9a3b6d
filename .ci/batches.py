"""Joins sources, so that clang-tidy reads the headers that they share only once.

The sources are pasted together, not included, since some checks look at the main file alone.
"""

import re
from dataclasses import dataclass
from pathlib import Path

MOST_SOURCES = 20
JOINED = "-and-others"  # Ends the name of a joined file.
# A change of macros makes readability-duplicate-include forget what it has seen.
SEPARATOR = "\n#define WEFT_NEXT_SOURCE\n#undef WEFT_NEXT_SOURCE\n"

# Formatted code declares what a whole file sees in the first column. The name is the last word
# before a bracket, a value, a base class or the end.
DECLARED_NAME = re.compile(
    r"^(?!(?:using )?namespace|TEST_CASE|TEMPLATE_|static_assert|template)[\w\[][^(={;\n]*?"
    r"(?<![\w:])([\w:]+)(?:\[\w*\])?(?: final)?(?: ?[({;]| [=:](?=\s))",
    re.MULTILINE,
)
PRIVATE_PART = re.compile(
    r"^namespace \{$.*?^\}  // namespace$|^(?:using|static|extern|int main)\b[^\n]*",
    re.MULTILINE | re.DOTALL,
)


def settings_of(source: Path) -> list[Path]:
    """The files that choose the checks, nearest first."""
    return [file for folder in source.parents if (file := folder / ".clang-tidy").exists()]


def leaves_macros(text: str) -> bool:
    """They would change the meaning of the sources that follow."""
    last_directive = {name: verb for verb, name in re.findall(r"#(define|undef) (\w+)", text)}
    return "define" in last_directive.values()


@dataclass(frozen=True)
class Source:
    path: Path
    kind: tuple[object, ...]  # Only sources of one kind can be joined.
    names: set[str]
    private_names: set[str]
    borrowed_names: set[str]  # By using-declarations, which another's words could make seem used.
    words: set[str]

    @classmethod
    def read(cls, path: Path, flags: list[str]) -> "Source":
        text = path.read_text()
        is_alone = path.suffix not in {".cpp", ".cu"} or leaves_macros(text)
        return cls(
            path,
            kind=(path,) if is_alone else (path.suffix, settings_of(path), flags),
            names=set(DECLARED_NAME.findall(text)),
            private_names=set(DECLARED_NAME.findall("\n".join(PRIVATE_PART.findall(text)))),
            borrowed_names=set(re.findall(r"^ *using [\w:]+::(\w+);", text, re.MULTILINE)),
            words=set(re.findall(r"\w+", text)),
        )

    def can_follow(self, other: "Source") -> bool:
        return (
            self.kind == other.kind
            and self.private_names.isdisjoint(other.names)
            and other.private_names.isdisjoint(self.names)
            and other.borrowed_names.isdisjoint(self.words)
        )


def make_batches(jobs: dict[Path, list[str]]) -> list[list[Path]]:
    batches: list[list[Source]] = []
    for source in map(Source.read, jobs, jobs.values()):
        for batch in batches:
            if len(batch) < MOST_SOURCES and all(map(source.can_follow, batch)):
                batch.append(source)
                break
        else:
            batches.append([source])
    return [[source.path for source in batch] for batch in batches]


def joined_text(sources: list[Path]) -> str:
    return "".join(source.read_text() + SEPARATOR for source in sources)


def with_true_places(report: str, sources: list[Path]) -> str:
    """Turns each line number of the joined text into a source and a line of that."""
    places = [
        f"{source}:{line + 1}"
        for source in sources
        for line in range(joined_text([source]).count("\n"))
    ]
    return re.sub(rf"\S+{JOINED}\.\w+:(\d+)", lambda found: places[int(found[1]) - 1], report)


def split(sources: list[Path], files_with_errors: list[str]) -> tuple[list[Path], list[Path]]:
    """Parts the sources with errors from the rest, or failing that, one half from the other."""
    blamed = [source for source in sources if str(source) in files_with_errors]
    if not 0 < len(blamed) < len(sources):
        blamed = sources[len(sources) // 2 :]
    return [source for source in sources if source not in blamed], blamed
