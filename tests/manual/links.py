"""Relative links, and their anchors as GitHub makes them."""
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from pages import Fault, Page, read_page

LINK = re.compile(r'\]\(<?([^)\s>]+)|^\[[^]]+\]: +(\S+)|\b(?:href|src)="([^"]+)"')


@cache
def anchors(path: Path) -> set[str]:
    found: set[str] = set()
    for _, line in read_page(path).prose:
        if heading := re.match(r"#+ +(.+)", line):
            words = re.sub(r"\]\([^)]*\)", "", heading[1]).strip().lower()
            anchor = first = re.sub(r"[^\w -]", "", words).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{first}-{repeats}"
            found.add(anchor)
    return found


def relative_links(page: Page) -> Iterator[tuple[int, str]]:
    for number, line in page.prose:
        for match in LINK.finditer(re.sub(r"`[^`]*`", "", line)):
            link = "".join(match.groups(""))
            if not re.match(r"[a-z]+:", link):
                yield number, link


def check_links(page: Page) -> None:
    faults = []
    for number, link in relative_links(page):
        name, _, anchor = unquote(link).partition("#")
        target = page.path.parent / name if name else page.path
        if not target.exists():
            faults.append(f"{page.path}:{number}: {link}: no such file")
        elif anchor and (target.suffix != ".md" or anchor not in anchors(target)):
            faults.append(f"{page.path}:{number}: {link}: no such heading")
    if faults:
        raise Fault("\n".join(faults))
