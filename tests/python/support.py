"""Rigs small enough to work out on paper, and the demo's files."""

import base64
import functools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

import sinew

BUILD = Path(os.environ["SINEW_BUILD"])
MANNEQUIN = BUILD / "demo/mannequin.glb"
LOCOMOTION = BUILD / "demo/locomotion.json"
COMBO = BUILD / "demo/combo.json"

# The hips rise from 100 to 120, and the arm, 50 above them, turns a quarter about Z.
BVH = b"""HIERARCHY
ROOT hips { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT arm { OFFSET 0 50 0 CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT hand { OFFSET 30 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
      End Site { OFFSET 1 0 0 } } } }
MOTION
Frames: 2
Frame Time: 0.5
0 100 0 0 0 0 0 0 0 0 0 0
0 120 0 0 0 0 90 0 0 0 0 0
"""

# The order of the joints is not the bones', and sorting by joint moves the vertices.
FLAG_POSITIONS = [[1, 1, 0], [0, 0, 0], [2, 1, 0], [1, 0, 0]]
FLAG_TRIANGLES = [[0, 1, 2], [2, 1, 3]]
FLAG_UVS = [[0, 0], [0.25, 0], [0.5, 1], [1, 1]]


def flag_gltf():
    """A quad on "pole" and "tip", 1 above it. The morph "puff" moves its vertex 1 along Z."""
    data, views, accessors = bytearray(), [], []

    def add(rows, kind, dtype="f4"):
        array = np.array(rows, dtype)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": array.nbytes})
        data.extend(array.tobytes())
        component = 5126 if dtype == "f4" else 5123
        accessors.append(
            {
                "bufferView": len(views) - 1,
                "componentType": component,
                "type": kind,
                "count": len(array),
            }
        )
        return len(accessors) - 1

    tip_bind = np.eye(4)
    tip_bind[1, 3] = -1
    primitive = {
        "attributes": {
            "POSITION": add(FLAG_POSITIONS, "VEC3"),
            "TEXCOORD_0": add(FLAG_UVS, "VEC2"),
            "JOINTS_0": add([[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0]], "VEC4", "u2"),
            "WEIGHTS_0": add(
                [[1, 0, 0, 0], [1, 0, 0, 0], [0.75, 0.25, 0, 0], [1, 0, 0, 0]], "VEC4"
            ),
        },
        "indices": add(np.ravel(FLAG_TRIANGLES), "SCALAR", "u2"),
        "targets": [{"POSITION": add([[0, 0, 0], [0, 0, 1], [0, 0, 0], [0, 0, 0]], "VEC3")}],
    }
    skin = {"joints": [1, 0], "inverseBindMatrices": add([tip_bind.T, np.eye(4)], "MAT4")}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0, 2]}],
            "nodes": [
                {"name": "pole", "children": [1]},
                {"name": "tip", "translation": [0, 1, 0]},
                {"name": "cloth", "mesh": 0, "skin": 0},
            ],
            "meshes": [
                {"primitives": [primitive], "weights": [0.5], "extras": {"targetNames": ["puff"]}}
            ],
            "skins": [skin],
            "buffers": [{"uri": uri, "byteLength": len(data)}],
            "bufferViews": views,
            "accessors": accessors,
        }
    ).encode()


def turn(axis, degrees):
    """Quaternions about "x", "y" or "z"."""
    half = np.radians(degrees) / 2
    result = np.zeros((*np.shape(half), 4))
    result[..., "xyz".index(axis)], result[..., 3] = np.sin(half), np.cos(half)
    return result


def arm():
    """A shoulder at the origin, an elbow 1 along X, and a hand 1 further."""
    return sinew.make_model(
        ["shoulder", "elbow", "hand"], [-1, 0, 1], [[0, 0, 0], [1, 0, 0], [1, 0, 0]]
    )


@functools.cache
def mannequin():
    return sinew.load(MANNEQUIN)


@functools.cache
def graph_of(path):
    return sinew.load_graph(path)


def command(*words):
    """The JSON lines that the sinew command prints."""
    line = [BUILD / "sinew", *map(str, words), "--json"]
    output = subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout
    return [json.loads(each) for each in output.splitlines()]


def printed_matrices(sample):
    columns = np.array([joint["model"] for joint in sample["joints"]], np.float32)
    return columns.reshape(-1, 4, 4).transpose(0, 2, 1)


class Case(unittest.TestCase):
    def folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def near(self, found, expected, tolerance=1e-5):
        self.assertEqual(np.shape(found), np.shape(expected))
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance, equal_nan=False)

    def same(self, found, expected):
        self.near(found, expected, 0)

    def fails(self, code, pattern, function, *arguments, **options):
        """`code` is a sinew.Code, or a type of exception."""
        kind = sinew.Error if isinstance(code, sinew.Code) else code
        with self.assertRaisesRegex(kind, pattern) as caught:
            function(*arguments, **options)
        if kind is sinew.Error:
            self.assertIs(caught.exception.code, code)
        return caught.exception
