"""api.py BASELINE [--update]: fails unless the installed package still has each line of BASELINE.

A line is one promise, so that a new method or optional parameter changes none of the others.
"""

import ast
import sys
from pathlib import Path

import sinew

SPECIAL = {"__init__", "__len__", "__getitem__", "__iter__", "__enter__", "__exit__", "__reduce__"}


def describe_function(name, node):
    if node.decorator_list:
        yield f"{name}: {ast.unparse(node.returns)}"
        return
    arguments = node.args
    missing = [None] * (len(arguments.args) - len(arguments.defaults))
    positional = zip(arguments.args, missing + arguments.defaults, strict=True)
    named = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    parameters = [(place, *each) for place, each in enumerate(positional)]
    parameters += [("*", *each) for each in named]
    parameters = [each for each in parameters if each[1].arg != "self"]
    if any(parameter.arg.startswith("_") for _, parameter, _ in parameters):
        return
    required = ", ".join(parameter.arg for _, parameter, default in parameters if not default)
    yield f"{name}({required}) -> {ast.unparse(node.returns)}"
    for place, parameter, default in parameters:
        value = f" = {ast.unparse(default)}" if default else ""
        yield f"{name} parameter {place} {ast.unparse(parameter)}{value}"


def describe(node, prefix=""):
    if isinstance(node, ast.ClassDef):
        yield f"class {node.name}"
        yield from (
            f"class {node.name} is {base}"
            for base in map(ast.unparse, node.bases)
            if base != "Asset"
        )
        for member in node.body:
            yield from describe(member, f"{node.name}.")
    elif isinstance(node, ast.FunctionDef):
        if not node.name.startswith("_") or node.name in SPECIAL:
            yield from describe_function(prefix + node.name, node)
    elif isinstance(node, (ast.Assign, ast.AnnAssign)) and not ast.unparse(node).startswith("_"):
        yield prefix + ast.unparse(node)


def promises(sources, public):
    nodes = [node for source in sources for node in ast.parse(source).body]
    return {
        line for node in nodes if getattr(node, "name", "") in public for line in describe(node)
    }


def main(baseline, update):
    sources = [path.read_text() for path in Path(sinew.__file__).parent.glob("*.py")]
    present = promises(sources, [name for name in sinew.__all__ if hasattr(sinew, name)])
    promised = set(baseline.read_text().splitlines())
    if promised - present:
        sys.exit(
            "\n  ".join([f"these lines of {baseline} are broken:", *sorted(promised - present)])
        )
    if update:
        baseline.write_text("".join(f"{line}\n" for line in sorted(present)))
    elif present - promised:
        advice = "these are new; run 'scripts/check-python update' to protect them:"
        sys.exit("\n  ".join([advice, *sorted(present - promised)]))
    print(f"ok: {len(present)} promises are kept")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--update" in sys.argv)
