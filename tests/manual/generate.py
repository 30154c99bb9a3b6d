"""Writes pages.c and pages.cpp, the manual's code, in the folder given. See pages.h."""

import sys
from pathlib import Path

from blocks import PAGES, Block, program_name, statements_of

HEADERS = {"c": "tests/manual/given.h", "cpp": "tests/manual/given.hpp"}
OPENINGS = {
    "c": "static void {name}(const WeftDevice* device, const WeftStream* stream) {{\n",
    "cpp": """static void {name}(const WeftDevice* c_device, const WeftStream* c_stream) {{
const auto device = weft::Device::retain(c_device);
const auto stream = weft::Stream::retain(c_stream);
""",
}


def function_of(name: str, language: str, blocks: list[Block]) -> str:
    body = "".join(f'#line {b.line} "{b.page.name}"\n{b.text}end_block();\n' for b in blocks)
    # In the inner scope a page may declare a device of its own.
    return OPENINGS[language].format(name=name) + "{\n" + body + "}\n}\n"


def source_of(language: str) -> str:
    functions = {}
    for page in PAGES:
        for on_gpu in False, True:
            if blocks := statements_of(page, language, on_gpu=on_gpu):
                name = program_name(page, language, on_gpu=on_gpu)
                functions[name] = function_of(name, language, blocks)
    rows = "".join(f'{{"{name}", {name}}},\n' for name in functions)
    table = f"const Page k_{language}_pages[] = {{\n{rows}{{NULL, NULL}}}};\n"
    return "\n".join([f'#include "{HEADERS[language]}"', *functions.values(), table])


def main(folder: Path) -> None:
    for language in HEADERS:
        path, source = folder / f"pages.{language}", source_of(language)
        if not path.exists() or path.read_text() != source:
            path.write_text(source)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
