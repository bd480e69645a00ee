"""Reads a page of the manual into its prose and its fenced blocks.

A comment on the line before a block holds notes, with "; " between them:

    not run: REASON     C that is compiled and linked, and no more
    file: NAME          JSON to save, for the page's other blocks; hero.json is the graph of `hero`
    rename: OLD=NEW ... strings to exchange for the mannequin's
    script, mapping     JSON for `sinew run --script`, or for `--map`
    warns: REASON       a graph that `sinew check` may warn of
    only parsed: REASON JSON that nothing reads
"""
import re
from dataclasses import dataclass, field
from pathlib import Path


class Fault(Exception):
    """Something wrong in a page. The message starts with its place."""


@dataclass
class Block:
    page: Path
    line: int  # Of the opening fence.
    language: str
    notes: dict[str, str]
    lines: list[str] = field(default_factory=list)

    @property
    def place(self) -> str:
        return f"{self.page}:{self.line}"

    def text(self) -> str:
        text = "\n".join(self.lines)
        for pair in self.notes.get("rename", "").split():
            old, _, new = pair.partition("=")
            if f'"{old}"' not in text:
                raise Fault(f'{self.place}: there is no "{old}" to rename')
            text = text.replace(f'"{old}"', f'"{new}"')
        return text


@dataclass
class Page:
    path: Path
    prose: list[tuple[int, str]]
    blocks: list[Block]


NOTES = {"c": {"not run", "rename"},
         "json": {"file", "rename", "script", "mapping", "warns", "only parsed"}}
OTHER_LANGUAGES = {"bat", "cmake", "glsl", "js", "python", "sh", "text"}


def read_notes(line: str) -> dict[str, str]:
    comment = re.fullmatch(r"\s*<!-- (.+) -->", line)
    notes = comment[1].split("; ") if comment else []
    return {key: value for key, _, value in (note.partition(": ") for note in notes)}


def read_page(path: Path) -> Page:
    page = Page(path, [], [])
    block, before = None, ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        fence = re.match(r"(\s*)(?:```|~~~)(.*)", line)
        if block is None and fence:
            block, indent = Block(path, number, fence[2].strip(), read_notes(before)), fence[1]
            page.blocks.append(block)
        elif block is None:
            page.prose.append((number, line))
        elif fence and not fence[2].strip():
            block = None
        else:
            block.lines.append(line.removeprefix(indent))
        before = line
    if block:
        raise Fault(f"{block.place}: the block is never closed")
    return page


def check_labels(blocks: list[Block]) -> None:
    """A misspelt language or note would otherwise hide a block from its check."""
    for block in blocks:
        if block.language not in NOTES:
            raise Fault(f'{block.place}: no language named "{block.language}"')
        for note, value in block.notes.items():
            if note not in NOTES[block.language]:
                raise Fault(f'{block.place}: no note named "{note}" for {block.language}')
            if not value and note not in ("script", "mapping"):
                raise Fault(f'{block.place}: the note "{note}" must say more, after a colon')
