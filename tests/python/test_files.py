"""Loading, retargeting and saving."""

import base64
import json
import os
import pickle

import numpy as np

import sinew
from sinew import Code
from support import (
    BVH,
    LOCOMOTION,
    MANNEQUIN,
    Case,
    arm,
    command,
    flag_gltf,
    graph_of,
    mannequin,
    turn,
)


def stick_figure(size, names=None):
    """A T-pose with the hips `size` high, and bones named as Mixamo's or by `names`."""
    bones = [("Hips", -1, 0, 1), ("Spine", 0, 0, 0.2), ("Head", 1, 0, 0.4)]
    for side, x in (("Left", 1), ("Right", -1)):
        first = len(bones)
        bones += [
            (side + "Arm", 1, 0.2 * x, 0.3),
            (side + "ForeArm", first, 0.3 * x, 0),
            (side + "Hand", first + 1, 0.3 * x, 0),
            (side + "UpLeg", 0, 0.1 * x, 0),
            (side + "Leg", first + 3, 0, -0.5),
            (side + "Foot", first + 4, 0, -0.5),
        ]
    offsets = [[x * size, y * size, 0] for _, _, x, y in bones]
    return sinew.make_model(
        names or [bone[0] for bone in bones], [bone[1] for bone in bones], offsets
    )


class Loading(Case):
    def test_paths_of_any_kind(self):
        for name in ("歩く é.bvh", os.fsdecode(b"latin\xe9.bvh")):
            path = self.folder() / name
            path.write_bytes(BVH)
            for source in (path, str(path)):
                self.assertEqual(sinew.load(source).bones, ("hips", "arm", "hand"))
            sinew.load(path).save(path.with_suffix(".SINEW"))
            self.assertEqual(sinew.load(path.with_suffix(".SINEW")).clip(0).duration, 0.5)

    def test_errors_carry_the_message_and_code(self):
        path = self.folder() / "壊れた.bvh"
        self.fails(Code.NOT_FOUND, "壊れた.bvh: .*[Nn]o such file", sinew.load, path)
        path.write_bytes(BVH[:-5])
        error = self.fails(
            Code.BAD_DATA, r"壊れた.bvh: line 10: .* \[SINEW_ERROR_BAD_DATA\]$", sinew.load, path
        )
        copy = pickle.loads(pickle.dumps(error))
        self.assertEqual((copy.code, copy.message), (3, error.message))
        self.fails(Code.BAD_DATA, "empty", sinew.load, b"")
        self.fails(Code.MISMATCH, "graph file", sinew.load, LOCOMOTION)
        self.fails(Code.MISMATCH, "model", sinew.load_graph, MANNEQUIN)
        self.fails(Code.LIMIT, "limit", sinew.load, MANNEQUIN, memory_limit=1000)
        for name in ("file_limit", "bone_limit", "key_limit", "duration_limit", "depth_limit"):
            self.fails(Code.LIMIT, f"raise {name}", sinew.load, MANNEQUIN, **{name: 1})
        self.fails(ValueError, "null character", sinew.load, "a\0.glb")
        self.fails(TypeError, "not NoneType", sinew.load, None)
        self.fails(ValueError, "up must be one of", sinew.load, BVH, up="w")
        self.fails(ValueError, "scale must be above 0", sinew.load, BVH, scale=0)

    def test_warnings_point_at_the_caller(self):
        with self.assertWarnsRegex(sinew.DataWarning, "says 1, but there are 2") as caught:
            sinew.load(BVH.replace(b"Frames: 2", b"Frames: 1"))
        self.assertEqual(caught.filename, __file__)
        with self.assertWarnsRegex(sinew.DataWarning, "hips") as caught:
            model = arm().with_clips(sinew.load(BVH.replace(b"arm", b"elbow"), scale=0.03))
        self.assertEqual(caught.filename, __file__)
        self.near(model.clip(0).sample(0.5).rotations[1], turn("z", 90))

    def test_files_outside_the_folder_need_leave(self):
        folder, gltf = self.folder(), json.loads(flag_gltf())
        (folder / "data.bin").write_bytes(base64.b64decode(gltf["buffers"][0]["uri"].split(",")[1]))
        gltf["buffers"][0]["uri"] = "../data.bin"
        path = folder / "inner/flag.gltf"
        path.parent.mkdir()
        path.write_text(json.dumps(gltf))
        self.fails(Code.IO, "outside", sinew.load, path)
        self.assertEqual(sinew.load(path, allow_outside_files=True).morphs, ("puff",))

    def test_a_mapping_file_names_human_bones(self):
        folder = self.folder()
        stick_figure(1).save(folder / "stick.glb")
        (folder / "map.json").write_text('{"bones": {"leftHand": "Palm"}}')
        self.fails(
            Code.NOT_FOUND,
            "map.json.*Palm",
            sinew.load,
            folder / "stick.glb",
            mapping=folder / "map.json",
        )


class Retargeting(Case):
    def reach(self):
        """The left arm swings forwards, while the hips go one height along Z."""
        return stick_figure(1).make_clip(
            "reach",
            [0, 1],
            rotations={"LeftArm": turn("y", [0, -90])},
            translations={"Hips": [[0, 1, 0], [0, 1, 1]]},
        )

    def test_limbs_point_the_same_way_on_another_rig(self):
        model = mannequin()
        clip = model.retarget(self.reach())
        self.assertIs(clip.model, model)
        places = clip.matrices([0, 1])[..., :3, 3]
        limb = places[:, model.bone("LeftLowerArm")] - places[:, model.bone("LeftUpperArm")]
        self.near(limb / np.linalg.norm(limb, axis=1, keepdims=True), [[1, 0, 0], [0, 0, 1]], 1e-3)

    def test_modes_of_the_hips(self):
        giant = stick_figure(3, [f"j{i}" for i in range(15)])
        for hips, expected in [
            ("auto", [0, 3, 3]),
            ("scaled", [0, 3, 3]),
            ("sent", [0, 1, 1]),
            ("rest", [0, 3, 0]),
        ]:
            self.near(giant.retarget(self.reach(), hips=hips).matrices(1)[0, :3, 3], expected, 1e-3)

    def test_other_bodies_are_refused(self):
        self.fails(Code.MISMATCH, "no humanoid", arm().retarget, self.reach())

    def test_a_vrma_comes_back(self):
        path, clip = self.folder() / "reach.vrma", self.reach()
        clip.save(path)
        self.assertIn(b"VRMC_vrm_animation", path.read_bytes())
        back = clip.model.with_clips(sinew.load(path)).clip(0)
        self.near(back.matrices([0.5, 1]), clip.matrices([0.5, 1]), 1e-3)


class Saving(Case):
    def test_each_format_gives_the_same_motion(self):
        model, folder = sinew.load(BVH, scale=0.01), self.folder()
        for suffix, start in ((".glb", b"glTF"), (".bvh", b"HIERARCHY"), (".sinew", b"")):
            for what in (model, model.clip(0)):
                path = folder / f"{type(what).__name__}{suffix}"
                what.save(path)
                self.assertTrue(path.read_bytes().startswith(start))
                self.near(sinew.load(path).clip(0).matrices(0.5)[2, :3, 3], [0, 2, 0])

    def test_the_frame_rate_of_a_bvh(self):
        path = self.folder() / "fast.bvh"
        sinew.load(BVH).clip(0).save(path, frame_rate=100)
        self.assertRegex(path.read_text(), r"Frames: 51\s")

    def test_a_pack_has_the_commands_bytes(self):
        folder = self.folder()
        command("pack", MANNEQUIN, "--clip", "jab", "-o", folder / "theirs.sinew")
        mannequin().clip("jab").save(folder / "exact.sinew")
        sinew.load(folder / "exact.sinew").compressed().save(folder / "ours.sinew")
        self.assertTrue(
            (folder / "ours.sinew").read_bytes() == (folder / "theirs.sinew").read_bytes()
        )

    def test_a_graph_survives_a_pack_and_a_pickle(self):
        graph, path = graph_of(LOCOMOTION), self.folder() / "graph.sinew"
        graph.save(path)
        for copy in (sinew.load_graph(path), pickle.loads(pickle.dumps(graph))):
            self.assertEqual(sinew.Crowd(copy).hashes()[0], sinew.Crowd(graph).hashes()[0])

    def test_models_clips_and_poses_can_be_pickled(self):
        model = sinew.load(BVH)
        model, clip, pose = pickle.loads(
            pickle.dumps((model, model.clip(0), model.clip(0).sample(0.5)))
        )
        for matrices in (model.clip(0).matrices(0.5), clip.matrices(0.5), pose.matrices()):
            self.near(matrices[2, :3, 3], [0, 200, 0], 1e-3)

    def test_refusals_write_nothing(self):
        folder, model = self.folder(), mannequin()
        self.fails(
            ValueError,
            "extension of .*hero.fbx must be one of '.glb'",
            model.save,
            folder / "hero.fbx",
        )
        self.fails(
            ValueError, "holds one clip, and the model has 15", model.save, folder / "hero.bvh"
        )
        self.fails(ValueError, "frame_rate", model.clip(0).save, folder / "a.glb", frame_rate=30)
        self.fails(Code.IO, "nowhere", arm().save, folder / "nowhere/arm.glb")
        self.assertEqual(list(folder.iterdir()), [])
