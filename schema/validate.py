"""Checks graph files against graph.schema.json with a real validator.

validate.py GRAPH...                       each file must fit the schema
validate.py --cases CASES SINEW MODEL      the schema and `sinew check` must both accept each good
                                           case, and both refuse each bad one; "linked.json" is the base
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from jsonschema import Draft7Validator


def read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def check_files(validator, paths):
    for path in paths:
        for error in validator.iter_errors(read(path)):
            yield f"{path}: {'.'.join(map(str, error.absolute_path))}: {error.message[:200]}"


def check_cases(validator, cases, sinew, model):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "graph.json"
        path.with_name("linked.json").write_text(json.dumps(cases["base"]), encoding="utf-8")
        for verdict in ("good", "bad"):
            for name, case in cases[verdict].items():
                graph = {**cases["base"], "model": str(Path(model).resolve()), **case}
                graph = {key: value for key, value in graph.items() if value is not None}
                path.write_text(json.dumps(graph), encoding="utf-8")
                done = subprocess.run([sinew, "check", path], capture_output=True, text=True, check=False)
                if done.returncode != (0 if verdict == "good" else 1):
                    yield f"{name}: sinew does not find it {verdict}: {done.stderr}"
                if validator.is_valid(graph) != (verdict == "good"):
                    yield f"{name}: the schema does not find it {verdict}"


def main(arguments):
    schema = read(Path(__file__).with_name("graph.schema.json"))
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    if arguments[:1] == ["--cases"] and len(arguments) == 4:
        cases = read(arguments[1])
        faults = list(check_cases(validator, cases, *arguments[2:]))
        checked = f"{len(cases['good'])} good and {len(cases['bad'])} bad graphs"
    elif arguments and not arguments[0].startswith("-"):
        faults = list(check_files(validator, arguments))
        checked = f"{len(arguments)} graphs"
    else:
        return __doc__
    if faults:
        return "\n".join(faults)
    print(f"ok: {checked}")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
