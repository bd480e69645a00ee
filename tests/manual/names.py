"""The API's names in a page's prose. `_end` after `sinew_world_begin` is short for `sinew_world_end`."""
import re
from functools import cache
from pathlib import Path

from pages import Fault, Page

NAME = re.compile(r"\b(?:sinew|SINEW)_\w+")

# The prose also names CMake's options and targets, and the variables of the scripts and the code.
SOURCES = ("include/sinew/*.h", "CMakeLists.txt", "*/CMakeLists.txt", "io/*/*.cmake",
           "scripts/*", "src/base/*.h")


@cache
def known() -> set[str]:
    files = (file for pattern in SOURCES for file in Path().glob(pattern))
    return {name for file in files for name in NAME.findall(file.read_text(encoding="utf-8"))}


def exists(name: str) -> bool:
    return any(other.startswith(name) for other in known()) if name.endswith("_") else name in known()


def check_names(page: Page) -> None:
    faults, last = [], ""
    for number, line in page.prose:
        last = last if line.strip() else ""
        for code in re.findall(r"`([^`]+)`", line):
            names = NAME.findall(code)
            faults += [f"{page.path}:{number}: {name}: no such name" for name in names if not exists(name)]
            if names:
                last = names[-1]
            elif last and re.fullmatch(r"_\w+", code):
                stems = (last[:end.start()] for end in re.finditer("_|$", last))
                if not any(exists(stem + code) for stem in stems):
                    faults.append(f"{page.path}:{number}: {code}: no such name beside {last}")
    if faults:
        raise Fault("\n".join(faults))
