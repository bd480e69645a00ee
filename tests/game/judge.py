"""judge.py FOLDER: checks the log and the pictures of `sinew-game --script FOLDER`.

The expected values follow from the keys in examples/game/input.c and the figures in mannequin.h.
"""
import json
import math
import sys
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

folder = Path(sys.argv[1])
log = [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]
hits = [line for line in log if "hit" in line]
shots = {line["frame"]: line for line in log if "hero" in line}
pictures = {frame: Image.open(folder / f"{frame:03}.png") for frame in shots}


def require(holds, what):
    if not holds:
        sys.exit(f"check-game: not so: {what}. See {folder}")


def is_red(r, g, b):
    """The hero's sweater. Nobody else wears red."""
    return r > 110 and r > 2 * g and r > 2 * b


def is_shoe(r, g, b):
    return r > 130 and 0.65 * r < g < 0.95 * r and b < 0.5 * r


def shows(frame, bone, colour, radius):
    """Whether the GPU drew that colour where the CPU has the hero's bone."""
    x, y = shots[frame]["pixels"][bone]
    patch = pictures[frame].crop((x - radius, y - radius, x + radius, y + radius))
    return sum(colour(*pixel) for pixel in patch.getdata()) >= radius * radius / 4


def check_moves():
    # It runs for 115 frames at 3.6 m/s. Starting loses as much ground as stopping gains.
    require(abs(shots[180]["hero"][2] + 5 - 6.9) < 0.5, "the hero runs 6.9 m")
    # Leaving at 2.94 m/s, it is 0.44 m up after 0.3 s.
    for frame, kind in (70, "running"), (510, "standing"):
        shot = shots[frame]
        require(shot["state"] == "air" and 0.35 < shot["hero"][1] < 0.45, f"a {kind} jump lifts it")
    require(shots[180]["hero"][1] == 0, "it lands")
    # The camera has turned by 47 frames at 2 rad/s, a quarter turn, so "back" is now along -X.
    # That key has been down for 100 frames at 1.25 m/s.
    x, _, z = (now - then for now, then in zip(shots[400]["hero"], shots[290]["hero"]))
    require(abs(x + 2.08) < 0.25 and abs(z) < 0.3, "it walks towards the camera")


def check_combo():
    landed = [(hit["hit"], hit["health"]) for hit in hits]
    wanted = [("jab", 30), ("cross", 20), ("uppercut", 0)]
    require(landed == wanted, f"each blow lands once, and the far jab misses (got {landed})")
    # Each stumble gives up 0.3 m, and only root motion can follow it.
    gained = math.dist(shots[hits[0]["frame"]]["hero"], shots[290]["hero"])
    require(0.6 < gained < 1, f"root motion follows the target (by {gained:.2f} m)")
    for hit, arm in zip(hits, ["LeftLowerArm", "RightLowerArm", "LeftLowerArm"]):
        require(shows(hit["frame"], arm, is_red, 5), f"the arm of the {hit['hit']} is drawn")


def check_crowd():
    for level in range(4):
        require(any(shot["lods"][level] for shot in shots.values()), f"some are at level {level}")
    for frame, shot in shots.items():
        require(0 < shot["posed"] < sum(shot["lods"]) < 160, f"frame {frame} poses only some")
    # The last picture colours them by level, and only level 2 is this violet.
    violet = sum(b > 1.6 * g and r > 1.2 * g for r, g, b in pictures[510].getdata())
    require(violet > 300, f"the crowd is drawn by level ({violet} pixels)")


def check_pictures():
    for frame in shots:
        require(shows(frame, "Chest", is_red, 8), f"frame {frame} shows the hero's chest")
        require(any(shows(frame, toes, is_shoe, 14) for toes in ("LeftToes", "RightToes")),
                f"frame {frame} shows a shoe on the hero's toes")
    frames = list(shots)
    for before, after in zip(frames, frames[1:]):
        change = ImageStat.Stat(ImageChops.difference(pictures[before], pictures[after])).mean
        require(sum(change) > 1, f"frame {after} differs from frame {before}")


check_moves()
check_combo()
check_crowd()
check_pictures()
print(f"ok: the hero ran, jumped and landed {len(hits)} blows, in {len(shots)} pictures")
