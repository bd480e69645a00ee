"""judge.py FOLDER: checks the log and the pictures of `sinew-game --script FOLDER`.

The expected values follow from the keys in examples/game/input.c, the figures in mannequin.h and
the level in examples/game/ground.c, which is worked out again here.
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
feet = [line for line in log if "soles" in line]
hero = {line["frame"]: line for line in feet if line["actor"] == 0}
pictures = {frame: Image.open(folder / f"{frame:03}.png") for frame in shots}


def require(holds, what):
    if not holds:
        sys.exit(f"check-game: not so: {what}. See {folder}")


def corner(x, z):
    x, z = x + 2.4, z - 6.6
    knolls = 0.55 * math.cos(0.3 * x) * math.cos(0.33 * z) + 0.2 * math.cos(0.5 * x + 0.35 * z)
    downs = (1 - math.cos(0.11 * x)) * (1.2 + 0.6 * math.sin(0.13 * z)) + 1 - math.cos(0.09 * z)
    return knolls + downs - 0.85


def ground(x, z):
    (i, u), (j, v) = divmod(x, 1), divmod(z, 1)
    hills = (min(u, 1 - v) * corner(i + 1, j) + min(v, 1 - u) * corner(i, j + 1)
             + max(1 - u - v, 0) * corner(i, j) + max(u + v - 1, 0) * corner(i + 1, j + 1))
    step = (2.6 - max(abs(x + 2.4), abs(z - 6.6))) // 0.3
    return max(hills, 0.17 * (min(step, 5) - 2)) if step >= 0 else hills


def gaps(line, toe_spring=0):
    """How far the left and the right sole are above the ground, each where it is closest."""
    points = [y - ground(x, z) - toe_spring * (i % 3 == 2)
              for i, (x, y, z) in enumerate(line["soles"])]
    return min(points[:3]), min(points[3:])


def stands(line):
    """Neither foot is in the ground, and one is on it, or both if the character is still."""
    low, high = sorted(gaps(line, 0.013))  # A flat sole has its tip this far above the ground.
    return min(gaps(line)) > -0.005 and (low if line["speed"] else high) < 0.01


def is_red(r, g, b):
    """The hero's sweater. Nobody else wears red."""
    return r > 110 and r > 2 * g and r > 2 * b


def is_shoe(r, g, b):
    return r > 130 and 0.65 * r < g < 0.95 * r and b < 0.5 * r


def is_stone(r, g, b):
    return 60 < g < 200 and abs(r - g) < 12 and abs(b - g) < 25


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
        take_off = max(f for f in range(1, frame) if not hero[f]["airborne"]) + 1
        rise = hero[frame]["at"][1] - hero[take_off]["at"][1]
        require(shots[frame]["state"] == "air" and 0.35 < rise < 0.45, f"a {kind} jump lifts it")
    x, y, z = hero[180]["at"]
    require(abs(y - ground(x, z)) < 0.001, "it lands")
    # The camera has turned by 47 frames at 2 rad/s, a quarter turn, so "back" is now along -X.
    # That key has been down for 100 frames at 1.25 m/s.
    x, _, z = (now - then for now, then in zip(hero[400]["at"], hero[290]["at"]))
    require(abs(x + 2.08) < 0.25 and abs(z) < 0.3, "it walks towards the camera")


def check_combo():
    landed = [(hit["hit"], hit["health"]) for hit in hits]
    wanted = [("jab", 30), ("cross", 20), ("uppercut", 0)]
    require(landed == wanted, f"each blow lands once, and the far jab misses (got {landed})")
    # Each stumble gives up 0.3 m, and only root motion can follow it.
    gained = math.dist(hero[hits[0]["frame"]]["at"], hero[290]["at"])
    require(0.6 < gained < 1, f"root motion follows the target (by {gained:.2f} m)")
    for hit, arm in zip(hits, ["LeftLowerArm", "RightLowerArm", "LeftLowerArm"]):
        require(shows(hit["frame"], arm, is_red, 5), f"the arm of the {hit['hit']} is drawn")


def check_feet():
    for frame in [*range(1, 10), *range(320, 410), *range(700, 735)]:
        require(stands(hero[frame]), f"the hero stands in frame {frame} {gaps(hero[frame])}")
    # A sole that lies over an edge may dig into it.
    climb = min(min(gaps(hero[frame])) for frame in range(570, 700))
    require(climb > -0.02, f"its feet clear the steps that it climbs (by {climb:.3f} m)")
    left, right = hero[730]["soles"][1][1], hero[730]["soles"][4][1]
    require(abs(left - right - 0.17) < 0.005, "its feet end on two steps")
    for toes in "LeftToes", "RightToes":
        require(shows(730, toes, is_shoe, 10) and shows(730, toes, is_stone, 30),
                f"{toes} is drawn on a step")
    require(not shows(400, "LeftToes", is_stone, 30), "the hills are not stone")

    # Runners are left out, as both their feet may be in the air. F is pressed in frame 735.
    for frame, placed in (400, True), (730, True), (760, False):
        near = [line for line in feet if line["frame"] == frame and line["speed"] < 2]
        standing = sum(map(stands, near))
        require(len(near) > 8 and (standing == len(near) if placed else standing < len(near) / 2),
                f"foot placement is {'on' if placed else 'off'} in frame {frame} "
                f"({standing} of {len(near)} stand)")
    require(not stands(hero[760]), "without it, one of the hero's feet is in the air")


def check_crowd():
    for level in range(4):
        require(any(shot["lods"][level] for shot in shots.values()), f"some are at level {level}")
    for frame, shot in shots.items():
        require(0 < shot["posed"] < sum(shot["lods"]) < 160, f"frame {frame} poses only some")
    # This picture colours them by level, and only level 2 is this violet.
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
check_feet()
check_crowd()
check_pictures()
print(f"ok: the hero ran, jumped, climbed and landed {len(hits)} blows, in {len(shots)} pictures")
