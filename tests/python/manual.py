"""manual.py PAGE [--code]: runs the page's Python blocks as one program, or with --code prints it.

A block must print what the text block after it shows, and otherwise nothing.
"""

import contextlib
import io
import re
import sys
from pathlib import Path

page = Path(sys.argv[1])
blocks = re.findall(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", page.read_text(), re.S)
if not blocks:
    sys.exit(f"{page} has no Python")
if "--code" in sys.argv:
    print("".join(code for code, _ in blocks))
    sys.exit()

names = {}
for code, shown in blocks:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    if printed.getvalue() != shown:
        sys.exit(f"in {page}, this:\n{code}\nprints:\n{printed.getvalue()}\nand not:\n{shown}")
print(f"ok: the manual's {len(blocks)} blocks ran, and printed what it shows")
