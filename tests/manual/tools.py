"""The checkout's folders, and running a program on behalf of a block."""
import subprocess
from pathlib import Path

from pages import Fault

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"


def run(place: str, folder: Path, *command: str | Path) -> str:
    name = Path(command[0]).name
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace",
                              timeout=120, check=False)
    except subprocess.TimeoutExpired:
        raise Fault(f"{place}: {name} does not end") from None
    if done.returncode != 0:
        raise Fault(f"{place}: {name} ended with status {done.returncode}\n{done.stderr.rstrip()}")
    return done.stdout
