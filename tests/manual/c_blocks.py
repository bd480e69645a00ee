"""Makes one program of a page's C blocks, and runs it.

Includes, typedefs and statics go to the top. The rest runs in the page's order, each block in a
scope inside the last, so that it can use or declare again the names of those before.
"""
import re
from pathlib import Path

from pages import Block, Fault
from tools import BUILD, ROOT, run

FLAGS = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-unused",
         "-Wno-unused-parameter", f"-I{ROOT}/include", f"-I{ROOT}/tests/manual",
         "-ftrack-macro-expansion=0"]  # Errors name the page, and not the macros below.
LIBRARIES = [f"-L{BUILD}/shared", f"-Wl,-rpath,{BUILD}/shared", "-lsinew_view", "-lsinew_vmc",
             "-lsinew_gpu", "-lsinew_io", "-lsinew", "-lm"]
FINISHED = "The page ran to its end."

# The manual leaves out its checks of results, so a macro adds one to each call that has a result.
CHECKED_CALLS = [
    f'#define {name}(...) checked({name}(__VA_ARGS__), "{name}", &error, __FILE__, __LINE__)'
    for header in sorted(ROOT.glob("include/sinew/*.h"))
    for name in re.findall(r"\bsinew_result\s+(sinew_\w+)\(", header.read_text(encoding="utf-8"))]


def split(block: Block) -> tuple[list[str], list[str], list[str]]:
    """The block's includes, definitions and statements, marked with their places."""
    includes: list[str] = []
    definitions: list[str] = []
    statements: list[str] = []
    defining, depth, last_part = False, 0, None
    for number, line in enumerate(block.text().splitlines(), block.line + 1):
        code = re.sub(r'"(\\.|[^"\\])*"|/\*.*?\*/|//.*', "", line).rstrip()
        if not defining and code.startswith(("static ", "typedef ")):
            defining = True
            if code.startswith("static "):
                last_part = None
                definitions.append("__attribute__((used))")  # Or the linker might never see it.
        part = includes if code.startswith("#include") else definitions if defining else statements
        if code:
            if part is not last_part:  # Not on every line: it may not stand in a macro's arguments.
                part.append(f'#line {number} "{block.page}"')
            part.append(line)
        last_part = part if code else None
        depth += code.count("{") - code.count("}")
        if depth == 0 and code.endswith((";", "}")):
            defining = False
    return includes, definitions, statements


def only_defines(block: Block) -> bool:
    return not split(block)[2]


def program(blocks: list[Block]) -> str:
    top, definitions, body = ['#include "preamble.h"'], [], []
    for block in blocks:
        includes, defined, statements = split(block)
        top += includes
        definitions += defined
        if "not run" in block.notes:
            body += ["{ if (never) {", *statements, "}"]
        else:
            body += [f'{{ fputs("running {block.place}\\n", stderr);', *statements, "after_block();"]
    end = f'puts("{FINISHED}");' + "}" * len(blocks)
    return "\n".join([*top, *CHECKED_CALLS, *definitions, "int main(void) { set_up();", *body, end, "}\n"])


def check_c(blocks: list[Block], folder: Path) -> None:
    place = str(blocks[0].page)
    source, executable = folder / "page.c", folder / "page"
    source.write_text(program(blocks), encoding="utf-8")
    # From the root, where the compiler finds the page to quote its lines.
    run(place, ROOT, "gcc", *FLAGS, source, "-o", executable, *LIBRARIES)
    if FINISHED not in run(place, folder, executable):
        raise Fault(f"{place}: a block returns, so those after it are not run")
