"""Skeletons, geometry, poses and clips."""

from pathlib import Path

import numpy as np

import sinew
from sinew import Code
from support import (
    BVH,
    FLAG_POSITIONS,
    FLAG_TRIANGLES,
    FLAG_UVS,
    MANNEQUIN,
    Case,
    arm,
    command,
    flag_gltf,
    mannequin,
    printed_matrices,
    turn,
)


class Inspecting(Case):
    def test_a_skeleton_is_as_it_was_given(self):
        model = sinew.make_model(
            ["a", "骨"], [-1, 0], [[1, 2, 3], [4, 5, 6]], turn("y", [0, 90]), [2, 3, 4]
        )
        self.assertEqual((model.bones, model.bone("骨")), (("a", "骨"), 1))
        self.same(model.parents, [-1, 0])
        self.same(model.rest.translations, [[1, 2, 3], [4, 5, 6]])
        self.near(model.rest.rotations, turn("y", [0, 90]))
        self.same(model.rest.scales, [[2, 3, 4]] * 2)
        self.near(model.rest.matrices()[1, :, 3], [1 + 8, 2 + 15, 3 + 24, 1])
        self.assertEqual((model.clips, model.surfaces, model.curves), ((), (), ()))
        self.assertEqual((model.triangles.shape, model.rest.vertices().shape), ((0, 3), (0, 3)))

    def test_geometry_is_in_the_files_order(self):
        model = sinew.load(flag_gltf())
        (surface,) = model.surfaces
        self.same(surface.positions, FLAG_POSITIONS)
        self.same(surface.uvs, FLAG_UVS)
        self.same(surface.triangles, FLAG_TRIANGLES)
        heaviest = surface.joint_bones[surface.joints[:, 0]]
        self.assertEqual([model.bones[i] for i in heaviest], ["tip", "pole", "tip", "pole"])
        self.same(surface.weights[:, 0], [1, 1, 0.75, 1])
        self.same(surface.inverse_binds[:, :, 3], [[0, -1, 0, 1], [0, 0, 0, 1]])
        self.assertEqual((model.morphs, model.curves), (("puff",), ("puff",)))

    def test_the_surfaces_suffice_to_skin_in_numpy(self):
        model, clip = mannequin(), mannequin().clip("run")
        pose = clip.sample(0.3)
        pose.curves.clear()
        matrices, vertices, corners = pose.matrices(), pose.vertices(), []
        for surface in model.surfaces:
            skin = (matrices[surface.joint_bones] @ surface.inverse_binds)[surface.joints]
            points = np.pad(surface.positions, ((0, 0), (0, 1)), constant_values=1)
            moved = np.einsum("vi,virc,vc->vr", surface.weights, skin, points)[:, :3]
            corners.append(moved[surface.triangles])
            self.near(np.linalg.norm(surface.normals, axis=1), np.ones(len(moved)), 1e-3)
        self.near(vertices[model.triangles], np.concatenate(corners))

    def test_a_model_cannot_be_changed(self):
        model = sinew.load(flag_gltf())
        self.fails(AttributeError, "never changes", setattr, model, "bones", ("one",))
        self.fails(ValueError, "read-only", model.parents.fill, 0)
        self.fails(ValueError, "read-only", model.surfaces[0].positions.fill, 0)

    def test_human_bones(self):
        model = mannequin()
        self.assertEqual(model.bones[model.human_bones["leftLowerArm"]], "LeftLowerArm")
        self.assertNotIn("jaw", model.human_bones)
        self.fails(Code.MISMATCH, "no humanoid", lambda: arm().human_bones)

    def test_clips_by_name_and_index(self):
        model = mannequin()
        self.assertEqual(
            [model.clip(key).name for key in (1, np.int64(2), -1, "wave")],
            ["walk", "run", "stumble", "wave"],
        )
        self.fails(Code.NOT_FOUND, 'Did you mean "walk"', model.clip, "Walk")
        self.fails(Code.NOT_FOUND, 'Did you mean "Hips"', model.bone, "hips")
        self.fails(IndexError, "has 15", model.clip, 15)
        self.fails(TypeError, "key", model.clip, None)


class Sampling(Case):
    def bend(self):
        return arm().make_clip("bend", [0, 2], rotations={"elbow": turn("z", [0, 90])})

    def test_the_hand_follows_an_arc(self):
        times = np.linspace(-1, 3, 12).reshape(3, 4)
        degrees = np.clip(times, 0, 2) * 45
        angles = np.radians(degrees)
        hand = np.stack([1 + np.cos(angles), np.sin(angles), 0 * angles, 1 + 0 * angles], -1)
        clip = self.bend()
        self.near(clip.matrices(times)[..., 2, :, 3], hand)
        self.near(clip.sample(times).rotations[..., 1, :], turn("z", degrees))
        self.near(clip.sample(times).matrices()[..., 2, :, 3], hand)

    def test_results_start_with_the_shape_of_the_times(self):
        clip = mannequin().clip("wave")
        for times in (0.5, [], [[0], [1]], np.zeros((2, 0)), np.arange(6, dtype=">i2")[::-2]):
            shape = np.shape(times)
            self.assertEqual(clip.matrices(times).shape, (*shape, 52, 4, 4))
            self.assertEqual(clip.sample(times).vertices().shape, (*shape, 8575, 3))
            self.assertEqual(clip.morph_weights(times).shape, (*shape, 3))

    def test_vertices_are_morphed_and_skinned(self):
        model = sinew.load(flag_gltf())
        clip = model.make_clip(
            "flap", [0, 1], rotations={"tip": turn("z", [0, 90])}, curves={"puff": [0, 1]}
        )
        # Vertex 2 is three quarters at (0, 3), with the tip, and a quarter at (2, 1).
        expected = [[0, 2, 0], [0, 0, 1], [0.5, 2.5, 0], [1, 0, 0]]
        self.near(clip.vertices(1), expected)
        self.near(clip.sample(1).vertices(), expected)
        self.near(clip.morph_weights([0.25]), [[0.25]])
        self.near(clip.sample([0.25]).curves["puff"], [0.25])

    def test_a_morph_with_no_curve_has_its_default(self):
        model = sinew.load(flag_gltf())
        pose = model.make_clip("still", [0, 1]).sample(0)
        self.assertEqual(pose.curves, {})
        self.same(pose.morph_weights(), [0.5])
        self.same(model.make_pose(curves={"puff": [0, 1]}).morph_weights(), [[0], [1]])

    def test_a_clip_keeps_curves_that_the_model_lacks(self):
        clip = arm().make_clip("step", [0, 1, 3], curves={"grip": [0, 4, 0]})
        self.assertEqual((clip.curves, clip.duration), (("grip",), 3))
        self.near(clip.curve("grip", [0.5, 2.5]), [2, 1])
        self.fails(Code.NOT_FOUND, 'Did you mean "grip"', clip.curve, "grap", 0)

    def test_whole_arrays_in_any_layout_come_back_at_their_keys(self):
        random = np.random.default_rng(1)
        given = {
            name: random.uniform(0.5, 1, (width, 3, 5)).T
            for name, width in (("translations", 3), ("rotations", 4), ("scales", 3))
        }
        given["rotations"] /= np.linalg.norm(given["rotations"], axis=-1, keepdims=True)
        clip = arm().make_clip("noise", np.arange(5) / 4, **given)
        self.same(clip.key_times, np.arange(5) / 4)
        for name, array in given.items():
            self.near(getattr(clip.sample(clip.key_times), name), array)

    def test_a_pose_can_be_edited(self):
        model = arm()
        pose = model.rest
        pose.rotations[0] = turn("y", 90)
        self.near(pose.matrices()[2, :3, 3], [0, 0, -2])
        self.near(model.rest.matrices()[2, :3, 3], [2, 0, 0])
        pose.scales = np.ones((2, 3))
        self.fails(ValueError, r"scales must have the shape \(3, 3\), not \(2, 3\)", pose.matrices)

    def test_an_additive_clip_has_no_matrices(self):
        clip = sinew.load(Path(__file__).parents[1] / "core/data/version-1.sinew").clip("additive")
        self.assertTrue(clip.is_additive)
        self.assertEqual(clip.sample(0).scales.shape, (len(clip.model.bones), 3))
        self.fails(Code.MISMATCH, "additive", clip.matrices, 0)

    def test_trimming(self):
        part = self.bend().trim(1, name="end")
        self.assertEqual((part.name, part.duration), ("end", 1))
        self.near(part.sample(0).rotations[1], turn("z", 45))

    def test_compression_keeps_its_tolerance(self):
        model = arm()
        times = np.linspace(0, 1, 61)
        exact = model.with_clips(
            model.make_clip("wag", times, rotations={"elbow": turn("z", 40 * np.sin(6 * times))})
        )
        small = exact.compressed(0.02).clip(0)
        self.assertEqual((exact.clip(0).is_compressed, small.is_compressed), (False, True))
        self.near(small.matrices(times)[..., 3], exact.clip(0).matrices(times)[..., 3], 0.02)
        fine = exact.compressed(1e-5).clip(0)
        self.near(fine.matrices(times)[..., 3], exact.clip(0).matrices(times)[..., 3], 1e-5)

    def test_a_bvh_in_other_units_and_axes(self):
        clip = sinew.load(BVH, scale=0.01).clip(0)
        self.same(clip.key_times, [0, 0.5])
        self.near(clip.matrices(clip.key_times)[:, 2, :3, 3], [[0.3, 1.5, 0], [0, 2, 0]])
        # With Z up, the character faces -Y.
        self.near(sinew.load(BVH, up="z").clip(0).matrices(0)[2, :3, 3], [30, 0, -150], 1e-3)
        self.near(sinew.load(BVH, forward="-z").clip(0).matrices(0)[2, :3, 3], [-30, 150, 0], 1e-3)

    def test_the_bits_are_those_of_sinew_pose(self):
        for flags, model in (((), mannequin().compressed()), (("--exact",), mannequin())):
            (printed,) = command(
                "pose", MANNEQUIN, "--clip", "wave", "--time", "0.3,1.7", "--vertices", *flags
            )
            clip, samples = model.clip("wave"), printed["samples"]
            self.same(clip.matrices([0.3, 1.7]), [printed_matrices(each) for each in samples])
            positions = [
                np.concatenate([mesh["positions"] for mesh in each["meshes"]]) for each in samples
            ]
            self.same(clip.vertices([0.3, 1.7]), np.float32(positions).reshape(2, -1, 3))


class Mistakes(Case):
    def test_shapes_and_types(self):
        model = arm()
        clip = model.make_clip("still", [0, 1])
        for code, pattern, arguments in [
            (
                ValueError,
                r"rotations must have the shape \(2, 3, 4\), not \(2, 3, 3\)",
                {"rotations": np.ones((2, 3, 3))},
            ),
            (
                ValueError,
                r"scales\['hand'\] must have the shape \(2, 3\), not \(\)",
                {"scales": {"hand": 2}},
            ),
            (
                ValueError,
                r"translations\[1, 0, 2\] is nan",
                {"translations": [np.zeros((3, 3)), [[0, 0, np.nan]] * 3]},
            ),
            (ValueError, "is inf", {"translations": [1e60, 0, 0]}),
            (ValueError, "equal length", {"translations": [[0, 0, 0], [0]]}),
            (ValueError, r"holds \(0, 0, 0, 0\)", {"rotations": np.zeros((2, 3, 4))}),
            (
                TypeError,
                "real numbers, not an array of complex128",
                {"scales": np.ones(3, complex)},
            ),
            (TypeError, "real numbers, not str", {"curves": {"a": "1"}}),
            (TypeError, "curves must be a Mapping", {"curves": np.ones((2, 1))}),
            (TypeError, "must be a str, not int", {"scales": {1: [1, 1, 1]}}),
            (Code.NOT_FOUND, 'Did you mean "hand"', {"scales": {"Hand": [1, 1, 1]}}),
        ]:
            self.fails(code, pattern, model.make_clip, "bad", [0, 1], **arguments)
        self.fails(ValueError, "one axis", model.make_clip, "bad", [])
        self.fails(Code.BAD_DATA, "key 1", model.make_clip, "bad", [1, 0], scales=[1, 1, 1])
        self.fails(ValueError, "null character", model.make_clip, "a\0b", [0])
        self.fails(ValueError, r"times\[1\] is nan", clip.sample, [0, np.nan])
        self.fails(TypeError, "not NoneType", clip.matrices, None)
        self.fails(TypeError, "must be a Model, not str", model.with_clips, "walk.bvh")
        self.fails(TypeError, "must be a Clip, not Model", model.retarget, model)
        self.fails(TypeError, "sinew.load", sinew.Model, "hero.glb")

    def test_skeletons(self):
        self.fails(Code.BAD_DATA, "parent", sinew.make_model, ["a", "b"], [1, -1], [0, 0, 0])
        self.fails(Code.BAD_DATA, "bone", sinew.make_model, [], [], [0, 0, 0])
        self.fails(ValueError, "parents must have", sinew.make_model, ["a", "b"], [-1], [0, 0, 0])
        self.fails(
            ValueError, r"parents\[1\]", sinew.make_model, ["a", "b"], [-1, 2**32], [0, 0, 0]
        )
