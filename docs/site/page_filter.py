"""Prints a Markdown page as Doxygen should read it, with every line in its place.

The pages are written for a repository browser, whose anchors and links Doxygen does not know.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"

FENCED = re.compile(r"(^```.*?^```$)", re.MULTILINE | re.DOTALL)
COMMENT = re.compile(r"^<!-- .* -->$", re.MULTILINE)
HEADING = re.compile(r"^(#+) (.+)", re.MULTILINE)
PAGE_IN_TABLE = re.compile(r"^\| \[([^]]+)\]\(([\w/-]+\.md)\)", re.MULTILINE)
C_FUNCTION = re.compile(r"(?<!\[)`(Weft\w*_[A-Z]\w+)`")
CODE_OR_LINK = re.compile(r"`[^`]*`|(?<!!)\[([^]]+)\]\((?!https?:)([\w./#-]+)\)")


def label_of(page: Path, anchor: str = "") -> str:
    if page == README:
        return "index"
    return f"{page.stem}-{anchor}" if anchor else f"manual-{page.stem}"


def heading(page: Path, marks: str, title: str) -> str:
    if page == README:  # With no labels, its sections stay out of the tree of pages.
        return f"{marks} {title}"
    if marks == "#":
        return f"# {title} {{#{label_of(page)}}}"
    anchor = re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
    # Doxygen takes the page's title for the level above its sections.
    return f"{marks[1:]} {title} {{#{label_of(page, anchor)}}}"


def link(page: Path, text: str, address: str) -> str:
    path, _, anchor = address.partition("#")
    target = (page.parent / path).resolve() if path else page
    name = target.relative_to(ROOT)
    if target.suffix == ".md":
        return f"[{text}](@ref {label_of(target, anchor)})"
    if "include" in name.parts:
        return f"[{text.strip('`')}](@ref {name.name})"
    # Other sources are not on the site, so the reader is told where they are.
    return f"`{name}`" if text.strip("`") in str(name) else f"{text} (`{name}`)"


def prose(page: Path, text: str) -> str:
    text = COMMENT.sub("", text)
    text = HEADING.sub(lambda found: heading(page, found[1], found[2]), text)
    if page == README:  # Its tables of pages give the site its order.
        text = PAGE_IN_TABLE.sub(lambda f: f'| @subpage {label_of(ROOT / f[2])} "{f[1]}"', text)
    text = CODE_OR_LINK.sub(lambda f: link(page, f[1], f[2]) if f[2] else f[0], text)
    return C_FUNCTION.sub(r"<tt>@ref \1</tt>", text)


def code(block: str) -> str:
    """Doxygen would colour a language that it does not know as C++."""
    return re.sub(r"\A```(?!(c|cpp)\n)\w*", "```unparsed", block)


def main(page: Path) -> None:
    for part in FENCED.split(page.read_text()):
        sys.stdout.write(code(part) if part.startswith("```") else prose(page, part))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
