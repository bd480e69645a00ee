"""check.py SCRATCH PAGE...: the work of scripts/check-manual, which fills SCRATCH/files."""
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from c_blocks import check_c, only_defines
from json_blocks import check_json
from links import check_links, relative_links
from names import check_names
from pages import OTHER_LANGUAGES, Block, Fault, Page, check_labels, read_page
from planted import PLANTED


def own_blocks(page: Page) -> list[Block]:
    """Leaves out the tutorial, which check-tutorial runs, and check-packages' program."""
    if page.path == Path("docs/tutorial.md"):
        return []
    blocks = [block for block in page.blocks if block.language not in OTHER_LANGUAGES]
    if page.path == Path("README.md"):
        blocks.remove(next(block for block in blocks if block.language == "c"))
    return blocks


def check_blocks(page: Page, scratch: Path) -> None:
    blocks = own_blocks(page)
    check_labels(blocks)
    if not blocks:
        return
    folder = Path(tempfile.mkdtemp(dir=scratch))
    shutil.copytree(scratch / "files", folder, dirs_exist_ok=True)
    for block in blocks:
        if block.language == "json":
            check_json(block, folder)
    if code := [block for block in blocks if block.language == "c"]:
        check_c(code, folder)


def faults_of(path: Path, scratch: Path) -> list[str]:
    try:
        page = read_page(path)
    except Fault as fault:
        return [str(fault)]
    faults = []
    for check in (partial(check_links, page), partial(check_names, page), partial(check_blocks, page, scratch)):
        try:
            check()
        except Fault as fault:
            faults.append(str(fault))
    return faults


def missed(text: str, expected: str, scratch: Path) -> list[str]:
    path = Path(tempfile.mkdtemp(dir=scratch)) / "page.md"
    path.write_text(text, encoding="utf-8")
    report = "\n".join(faults_of(path, scratch))
    if re.search(expected, report, re.DOTALL):
        return []
    return [f"The fault planted in this page was missed:\n{text}\nwanted: {expected}\ngot: {report}"]


def summarize(pages: list[Page]) -> None:
    counts: Counter[str] = Counter()
    for block in (block for page in pages for block in own_blocks(page)):
        if note := next((note for note in ("not run", "only parsed", "warns") if note in block.notes), None):
            print(f"{note.upper()}: {block.place}: {block.notes[note]}")
        counts[note or ("defines" if block.language == "c" and only_defines(block) else block.language)] += 1
    links = sum(len(list(relative_links(page))) for page in pages)
    print(f"ok: {len(PLANTED)} planted faults were found\n"
          f"ok: C: {counts['c']} blocks ran; {counts['defines']} of definitions alone and "
          f"{counts['not run']} that are not run were compiled and linked\n"
          f"ok: JSON: sinew accepts {counts['json'] + counts['warns']} blocks; {counts['only parsed']} only parsed\n"
          f"ok: {links} links resolve")


def main(scratch: Path, *paths: Path) -> str | None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(missed, text, expected, scratch) for text, expected in PLANTED]
        jobs += [pool.submit(faults_of, path, scratch) for path in paths]
    if faults := [fault for job in jobs for fault in job.result()]:
        return "\n\n".join(faults)
    summarize([read_page(path) for path in paths])
    return None


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
