"""Gives each JSON block to the command that reads its kind."""
import json
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator
from pages import Block, Fault
from tools import BUILD, ROOT, run

SCHEMA = Draft7Validator(json.loads((ROOT / "schema/graph.schema.json").read_text(encoding="utf-8")))

# What a lone node, or a few keys, are put into.
HOST = {"sinew": 1, "model": "mannequin.glb", "params": {"grounded": True},
        "root": {"type": "clip", "clip": "walk"}}


def parse(block: Block, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Fault(f"{block.page}:{block.line + error.lineno}: {error.msg}") from None


def check_json(block: Block, folder: Path) -> None:
    text = block.text()
    only_keys = text.startswith('"')
    if only_keys:
        text = f"{{{text}}}"
    value = parse(block, text)
    if "only parsed" in block.notes:
        return

    # The command gets the page's own text where it can, as it refuses more than Python does.
    name = block.notes.get("file", "block.json")
    if "script" in block.notes:
        arguments = ["run", "locomotion.json", "--script", name]
    elif "mapping" in block.notes:
        arguments = ["info", "mannequin.glb", "--map", name]
    else:
        arguments = ["check", name]
        if "sinew" in value:
            arguments += [] if "warns" in block.notes else ["--strict"]
        elif only_keys or "type" in value:
            value = HOST | (value if only_keys else {"root": value})
            text = json.dumps(value)
        else:
            raise Fault(f"{block.place}: this is no graph or node, and no note says what it is")
    (folder / name).write_text(text, encoding="utf-8")
    run(block.place, folder, BUILD / "sinew", *arguments)
    if arguments[0] == "check":
        for error in SCHEMA.iter_errors(value):
            raise Fault(f"{block.place}: the schema refuses it: {error.message[:200]}")
