"""Holds what the pages quote, name and link against the sources."""

import re
from functools import cache

import pytest

from blocks import PAGES, ROOT, blocks_of

SOURCE_FOLDERS = ["capi", "cxx", "kernels", "examples", "tests/support", "tests/bench"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def words_of_sources():
    files = [file for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*")]
    files.append(ROOT / "CMakeLists.txt")
    texts = [file.read_text(errors="ignore") for file in files if file.is_file()]
    return set(re.findall(r"\w+", " ".join(texts)))


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


def squeezed(text):
    return "".join(f"\n{line.strip()}" for line in text.splitlines() if line.strip())


@each_page
def test_no_block_escapes_the_tests(page):
    blocks = blocks_of(page)
    for block in blocks:
        assert block.notes.keys() <= {"file", "from"} or block.needs_gpu, str(block)
        is_run = block.language in {"c", "cpp", "python"} or "from" in block.notes
        assert is_run or "file" in block.notes or block.language in {"sh", "text"}, str(block)
        # tests/install follows these two pages, and no others.
        assert "file" not in block.notes or page.stem in {"README", "getting-started"}, str(block)
    assert not re.search(r"^ +```", page.read_text(), re.MULTILINE), "a block is indented"


@each_page
def test_excerpts_stand_in_their_files(page):
    for block in blocks_of(page):
        if "from" in block.notes:
            rest = squeezed((ROOT / block.notes["from"]).read_text())
            for part in squeezed(block.text).split("\n..."):
                assert part in rest, f"{block}: not in {block.notes['from']}:{part}"
                rest = rest[rest.index(part) + len(part) :]


@each_page
def test_names_exist(page):
    names = re.findall(r"\b(?:Weft[A-Z_]|WEFT_)\w*|(?<=weft::)\w+", page.read_text())
    words = words_of_sources()
    # A name that ends in an underscore stands for all that begin so.
    unknown = [
        name
        for name in names
        if name not in words and not (name.endswith("_") and any(w.startswith(name) for w in words))
    ]
    assert unknown == []


@each_page
def test_paths_exist(page):
    """FAMILY in a path stands for any family's name."""
    paths = re.findall(r"`((?:\.ci|capi|cxx|docs|kernels|tests)/[\w./-]*)`", page.read_text())
    assert [path for path in paths if not any(ROOT.glob(path.replace("FAMILY", "*")))] == []


@each_page
def test_commands_of_run_exist(page):
    commands = set(re.findall(r"^run_([\w-]+)\(\)", (ROOT / "run").read_text(), re.MULTILINE))
    assert set(re.findall(r"\./run ([a-z][\w-]*)", page.read_text())) <= {*commands, "help"}


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_readme_lists_every_page_once():
    """In its tables, from which the site takes its order."""
    readme, *manual = PAGES
    rows = re.findall(r"^\| \[[^]]+\]\(([^)]+)\)", readme.read_text(), re.MULTILINE)
    listed = [ROOT / path for path in rows]
    assert [page.name for page in manual if listed.count(page) != 1] == []
