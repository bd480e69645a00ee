"""Graphs on many characters."""

import json
import warnings

import numpy as np

import sinew
from sinew import Code
from support import (
    COMBO,
    LOCOMOTION,
    Case,
    arm,
    command,
    flag_gltf,
    graph_of,
    printed_matrices,
    turn,
)

PAYLOAD = {"足": "left", "power": [2, 0.5, True, None], "more": {}}


def cart():
    """The root is 0 high in "low", 1 in "high", and 5 in "rise", which travels 2 a second."""
    model = arm()
    return model.with_clips(
        model.make_clip("low", [0, 1], translations={"shoulder": [0, 0, 0]}, curves={"load": 0}),
        model.make_clip("high", [0, 1], translations={"shoulder": [0, 1, 0]}, curves={"load": 8}),
        model.make_clip("rise", [0, 1], translations={"shoulder": [[0, 5, 0], [0, 5, 2]]}),
    )


def cart_graph():
    blend = {
        "type": "blend_space",
        "x": "lift",
        "samples": [{"clip": "low", "at": 0}, {"clip": "high", "at": 1}],
    }
    machine = {
        "type": "state_machine",
        "name": "main",
        "states": {"stand": blend, "drive": {"type": "clip", "clip": "rise"}},
        "transitions": [{"from": "stand", "to": "drive", "when": "go", "duration": 0}],
    }
    kinds = {"gear": "int", "aim": "vector", "twist": "quaternion", "spot": "transform"}
    return sinew.make_graph(
        cart(),
        {
            "params": {"lift": np.float32(0), "go": "trigger", "lit": False, **kinds},
            "clips": {
                "rise": {
                    "loop": True,
                    "root_motion": True,
                    "notifies": [{"name": "bump", "time": 0.3, "payload": PAYLOAD}],
                }
            },
            "montages": {
                "two": {
                    "slot": "top",
                    "segments": ["high", "low"],
                    "blend_in": 0,
                    "blend_out": 0.5,
                    "sections": [{"name": "a", "time": 0}, {"name": "b", "time": 1}],
                },
                "dash": {
                    "slot": "top",
                    "clip": "rise",
                    "blend_in": 0,
                    "warps": [{"target": "goal", "time": 0, "duration": 0.5}],
                },
            },
            "root": {"type": "slot", "name": "top", "input": machine},
        },
    )


def heights(characters):
    return characters.matrices()[:, 0, 1, 3]


class Running(Case):
    def setUp(self):
        # The cart has a curve that no morph takes, and parameters that no node reads.
        self.enterContext(warnings.catch_warnings())
        warnings.filterwarnings("ignore", '.*("load"|nothing reads)', sinew.DataWarning)
        self.crowd = self.enterContext(sinew.Crowd(cart_graph(), 4))
        self.crowd.step(0)

    def test_each_has_its_own_parameters_and_pose(self):
        lifts = np.array([0, 0.25, 0.5, 1])
        self.crowd.set("lift", lifts)
        self.crowd.step(0.1)
        self.near(heights(self.crowd), lifts)
        self.near(self.crowd.pose().translations[:, 0, 1], lifts)
        self.near(self.crowd.curve("load"), 8 * lifts)
        self.assertIn("lift = 0.25", self.crowd[1].dump())

    def test_selections(self):
        self.crowd.set("gear", [0, 1, 2, 3])
        mask = np.array([True, False, False, True])
        for key, gears in [
            (2, [2]),
            (-1, [3]),
            (slice(None, None, -2), [3, 1]),
            ([1, 1], [1, 1]),
            (mask, [0, 3]),
            ([], []),
        ]:
            self.assertEqual(self.crowd[key].get("gear").tolist(), gears)
            self.assertEqual(self.crowd[key].pose().scales.shape, (len(gears), 3, 3))
            self.assertEqual(self.crowd[key].states().tolist(), ["stand"] * len(gears))
            self.assertEqual(len(self.crowd[key].save()), len(gears))
        self.assertEqual([one.get("gear")[0] for one in self.crowd[1:][1:]], [2, 3])
        for key in (4, mask[:3], 0.5, [[0, 1]], None):
            self.assertRaises(IndexError, self.crowd.__getitem__, key)

    def test_every_type_of_parameter(self):
        for name, kind, dtype, value in [
            ("lift", "float", "f4", 0.5),
            ("gear", "int", "i4", -(2**24)),
            ("lit", "bool", "?", True),
            ("go", "trigger", "?", True),
            ("aim", "vector", "f4", [1, 2, 3]),
            ("twist", "quaternion", "f4", [0, 1, 0, 0]),
            ("spot", "transform", "f4", [1, 2, 3, 1, 0, 0, 0, 4, 5, 6]),
        ]:
            self.crowd.set(name, value)
            found = self.crowd.get(name)
            self.assertEqual(
                (self.crowd.graph.params[name], found.dtype, found.tolist()),
                (kind, dtype, [value] * 4),
            )

    def test_wrong_values_change_nobody(self):
        before = self.crowd.hashes().tolist()
        for code, pattern, name, value in [
            (Code.NOT_FOUND, 'no parameter named "lyft". Did you mean "lift"', "lyft", 1),
            (ValueError, r'"lift" must have the shape \(4,\), not \(3,\)', "lift", [1, 2, 3]),
            (ValueError, r'"lift"\[3\] is nan', "lift", [1, 1, 1, np.nan]),
            (ValueError, "whole numbers", "gear", [1, 1, 1, 1.5]),
            (ValueError, "whole numbers", "gear", 2**24 + 1),
            (ValueError, "True or False", "lit", 2),
            (ValueError, r"shape \(4, 3\)", "aim", 1),
            (TypeError, "real numbers", "lift", "1"),
        ]:
            self.fails(code, pattern, self.crowd.set, name, value)
        self.fails(Code.MISMATCH, "not trigger", self.crowd.trigger, "lift")
        self.fails(Code.NOT_FOUND, 'Did you mean "drive"', self.crowd.play, "drve")
        self.fails(Code.NOT_FOUND, 'Did you mean "two"', self.crowd.stop_montage, "twoo")
        self.fails(Code.NOT_FOUND, "mane", self.crowd.states, "mane")
        self.fails(Code.INVALID_ARGUMENT, "dt|step", self.crowd.step, -1)
        for method in (
            self.crowd.trigger,
            self.crowd.play,
            self.crowd.play_montage,
            self.crowd.curve,
        ):
            self.assertRaises((TypeError, sinew.Error), method, None)
        self.assertEqual(self.crowd.hashes().tolist(), before)

    def test_triggers_states_and_events(self):
        self.crowd[2].trigger("go")
        events = self.crowd.step(0.25)
        self.assertEqual(self.crowd.states("main").tolist(), ["stand", "stand", "drive", "stand"])
        self.assertEqual(
            [(e.character, e.type, e.name, e.machine, e.from_state) for e in events[:3]],
            [
                (2, "state_exited", "stand", "main", None),
                (2, "transition_started", "drive", "main", "stand"),
                (2, "state_entered", "drive", "main", None),
            ],
        )
        (bump,) = self.crowd.step(0.25)
        self.assertEqual(
            (bump.character, bump.type, bump.source, bump.weight), (2, "notify", "rise", 1)
        )
        self.assertEqual(json.dumps(bump.payload), json.dumps(PAYLOAD))
        self.near(bump.time, 0.3)
        self.crowd.reset()
        self.assertEqual(self.crowd.step(0, events=False), [])
        self.assertEqual(self.crowd.step(0), [])
        self.assertEqual(self.crowd.states().tolist(), ["stand"] * 4)

    def test_no_event_of_a_large_crowd_is_lost(self):
        crowd = sinew.Crowd(self.crowd.graph, 700)
        self.assertEqual(
            [(e.character, e.name) for e in crowd.step(0.1)], [(i, "stand") for i in range(700)]
        )

    def test_root_motion(self):
        self.crowd[:2].play("drive")
        self.crowd.step(0.25, poses=False)
        self.near(heights(self.crowd), [0] * 4)
        self.near(self.crowd.take_motion().translations[:, 2], [0.5, 0.5, 0, 0])
        self.crowd.place([10, 0, 0])
        self.crowd.place(rotations=turn("y", [0, 90, 0, 0]))
        self.crowd.step(1.5)
        expected = [[10, 0, 3], [13, 0, 0], [10, 0, 0], [10, 0, 0]]
        self.near(self.crowd.apply_motion().translations, expected)
        self.near(self.crowd.places().translations, expected)
        self.near(self.crowd.matrices()[0, 0, :3, 3], [0, 5, 0])

    def test_warping_reaches_each_target(self):
        goals = [[1, 0, 2], [-1, 0, 3], [0, 0, 1.5], [9, 9, 9]]
        self.crowd.set_warp_target("goal", goals, np.radians([0, 30, 60, 90]))
        self.crowd[3].set_warp_target("goal", None)
        self.crowd.play_montage("dash")
        for _ in range(5):
            self.crowd.step(0.1)
            places = self.crowd.apply_motion()
        self.near(places.translations, [*goals[:3], [0, 0, 1]], 1e-3)
        self.near(places.rotations, turn("y", [0, 30, 60, 0]), 1e-3)

    def test_montages(self):
        self.assertEqual(self.crowd.graph.montages, ("two", "dash"))
        self.crowd[:3].play_montage("two", rate=2, start=0.25)
        self.crowd[1].link_section("two", "a", "a")
        self.crowd[2:].jump_to_section("two", "b")
        self.crowd.step(0.125)
        self.near(heights(self.crowd), [1, 1, 0, 0])
        expected = sinew.Montage(
            name="two", section="a", time=0.5, duration=2, weight=1, phase="playing"
        )
        self.assertEqual(self.crowd.montages()[::3], [expected, None])
        self.crowd.step(0.375)
        self.assertEqual(
            [(m.section, m.time) for m in self.crowd[:2].montages("two")],
            [("b", 1.25), ("a", 0.25)],
        )
        self.crowd[1].stop_montage(fade=0)
        ends = [e for e in self.crowd.step(0) if e.type == "montage_end"]
        self.assertEqual(
            [(e.character, e.reason, e.interrupted) for e in ends], [(1, "stopped", True)]
        )

    def test_a_clip_as_a_montage(self):
        self.crowd[0].play_montage("high", blend_in=0, loop=True, slot="top")
        self.crowd[1].play_montage("high", blend_in=0.4)
        self.crowd.step(0.1)
        self.near(heights(self.crowd), [1, 0.25, 0, 0])
        self.crowd.step(3)
        self.near(heights(self.crowd), [1, 0, 0, 0])

    def test_a_model_plays_clips_by_name(self):
        crowd = sinew.Crowd(cart(), 3)
        crowd[:2].play("rise", start=[0, 0.5], loop=True)
        crowd[2].play("rise")
        crowd.step(1.25)
        self.near(crowd.matrices()[:, 0, 2, 3], [0.5, 1.5, 2])
        crowd.play("high", fade=1)
        crowd.step(0.5)
        self.near(heights(crowd), [3] * 3)

    def test_seeds_count_up(self):
        graph = sinew.make_graph(cart(), {"root": {"type": "random", "clips": ["low", "high"]}})
        picks = heights(sinew.Crowd(graph, 40))
        self.assertEqual(set(picks), {0, 1})
        self.same(heights(sinew.Crowd(graph, 30, seed=10)), picks[10:])

    def test_morphs_and_vertices(self):
        model = sinew.load(flag_gltf())
        crowd = sinew.Crowd(
            model.with_clips(model.make_clip("blow", [0, 1], curves={"puff": [0, 1]})), 2
        )
        crowd[0].play("blow")
        crowd.step(0.25)
        # The second sets no curve, so it has the morph's default.
        for source in (crowd, crowd.pose()):
            self.near(source.morph_weights(), [[0.25], [0.5]])
            self.near(source.vertices()[:, 1], [[0, 0, 0.25], [0, 0, 0.5]])

    def test_saves_move_between_crowds(self):
        self.crowd.set("lift", [0.1, 0.2, 0.3, 0.4])
        self.crowd.step(0.1)
        saves, other = self.crowd.save(), sinew.Crowd(cart_graph(), 4)
        other.restore(saves[::-1])
        self.assertEqual(other.hashes().tolist(), self.crowd.hashes().tolist()[::-1])
        self.near(heights(other), [0.4, 0.3, 0.2, 0.1])
        (small,) = self.crowd[1].save(poses=False)
        self.assertLess(len(small), len(saves[1]))
        other.restore(small)
        self.fails(Code.BAD_DATA, r"saves\[3\]", other.restore, [*saves[:3], saves[3][:-1]])
        self.fails(ValueError, "2 saves for 4", other.restore, saves[:2])
        self.fails(TypeError, r"saves\[0\]", other.restore, [1, 2, 3, 4])
        self.fails(Code.NOT_FOUND, "graph", other.restore, sinew.Crowd(cart()).save()[0])
        self.near(other.get("lift"), [0.2] * 4)

    def test_bad_graphs_and_crowds(self):
        self.fails(
            Code.NOT_FOUND,
            'root.clip: .*Did you mean "low"',
            sinew.make_graph,
            cart(),
            {"root": {"type": "clip", "clip": "lov"}},
        )
        self.fails(ValueError, "count", sinew.Crowd, cart(), 0)
        self.fails(ValueError, "threads", sinew.Crowd, cart(), threads=2**32 + 1)
        self.fails(TypeError, "a Graph or a Model", sinew.Crowd, "graph.json")


class Agreement(Case):
    def compare(self, path, actions, act):
        """The second of a crowd against `sinew run`, on each of 40 frames."""
        script = self.folder() / "script.json"
        script.write_text(json.dumps({"dt": 0.04, "frames": 40, "seed": 8, "do": actions}))
        frames = command("run", path, "--script", script)
        self.assertEqual(len(frames), 40)
        crowd = sinew.Crowd(graph_of(path), 2, seed=7)
        for frame in frames:
            act(crowd[1], frame["frame"])
            events = [e for e in crowd.step(0.04) if e.character == 1]
            places = crowd.apply_motion()
            self.assertEqual(f"{crowd.hashes()[1]:016x}", frame["hash"])
            self.same(crowd.matrices()[1], printed_matrices(frame))
            self.same(places.translations[1], np.float32(frame["place"]["translation"]))
            self.assertEqual(
                [(e.type, e.name, e.payload) for e in events],
                [(e["type"], e["name"], e.get("payload")) for e in frame["events"]],
            )

    def test_locomotion_has_the_commands_bits(self):
        def act(hero, frame):
            if frame == 3:
                hero.set("speed", 2)
            if frame == 20:
                hero.trigger("jump")

        self.compare(
            LOCOMOTION, [{"frame": 3, "set": {"speed": 2}}, {"frame": 20, "trigger": "jump"}], act
        )

    def test_a_montage_has_the_commands_bits(self):
        self.compare(
            COMBO,
            [{"frame": 2, "play_montage": "lunge"}],
            lambda hero, frame: frame == 2 and hero.play_montage("lunge"),
        )

    def test_threads_change_nothing(self):
        results = []
        for threads in (1, 3):
            with sinew.Crowd(graph_of(LOCOMOTION), 300, threads=threads) as crowd:
                crowd.set("speed", np.linspace(0, 4, 300))
                events = [crowd.step(0.1) for _ in range(5)]
                results.append((events, crowd.hashes().tobytes(), crowd.matrices().tobytes()))
        self.assertTrue(results[0] == results[1])
