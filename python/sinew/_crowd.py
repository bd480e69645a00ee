"""Many characters that run one graph."""

from __future__ import annotations

import contextlib
import ctypes
import dataclasses
import functools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _values as values
from ._errors import Error
from ._events import Event, poll
from ._graph import Graph
from ._model import Model, Pose
from ._native import Handle, c, create, decode, listed, struct, structs
from ._values import CHANNELS, Floats

# Constants of the C API.
_LOOPING = (None, True, False)
_PHASES = ("", "blending_in", "playing", "blending_out")
_INSTANT, _OWN_FADE = 1e-9, -1.0
_WITHOUT_POSES = 1
_MAX_WORKERS = 256


@dataclasses.dataclass(eq=False)
class Transforms:
    """One for each character: (n, 3), (n, 4) and (n, 3)."""

    translations: Floats
    rotations: Floats
    scales: Floats


@dataclasses.dataclass(frozen=True, kw_only=True)
class Montage:
    """A montage that a character is playing."""

    name: str
    section: str | None
    time: float
    duration: float
    weight: float
    phase: str
    """One of "blending_in", "playing" and "blending_out"."""


def _destroy_world(maker: int | None, getpid: Callable[[], int], destroy: Any, world: int) -> None:
    # A forked child has none of the pool's threads, and would wait for them for ever.
    if maker in (None, getpid()):
        destroy(world)


class _World:
    """The C world, which a crowd shares with its selections."""

    def __init__(self, threads: int) -> None:
        self._maker = os.getpid() if threads > 1 else None
        release = functools.partial(_destroy_world, self._maker, os.getpid, c.sinew_world_destroy)
        desc = struct("sinew_world_desc", threads=threads)
        self._handle: Handle | None = create(release, c.sinew_world_create, desc)
        self._lock = threading.RLock()

    def close(self) -> None:
        # A call that is under way has a reference of its own, and the last one destroys it.
        self._handle = None

    @contextlib.contextmanager
    def use(self) -> Iterator[Handle]:
        if self._maker not in (None, os.getpid()):
            raise RuntimeError("a crowd with threads cannot be used after a fork; make a new one")
        with self._lock:
            handle = self._handle
            if handle is None or not handle.address:
                raise ValueError("the crowd is closed")
            yield handle


class Characters:
    """Some of a crowd's characters. Every result has a row for each, even if there is only one.

    An array that you pass has such a row too, or is one value for all. What you set or play
    counts from the next step.
    """

    def __init__(self, _world: _World, _graph: Graph, _handles: NDArray[np.void]) -> None:
        if not isinstance(_world, _World):
            raise TypeError("get Characters by indexing a Crowd")
        self._world = _world
        self._graph = _graph
        self._handles = _handles

    def __repr__(self) -> str:
        return f"<sinew.{type(self).__name__} of {len(self)}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("characters cannot be copied or pickled; use save() and restore()")

    def __len__(self) -> int:
        return len(self._handles)

    def __getitem__(self, key: ArrayLike | slice) -> Characters:
        """Selects by an index, a slice, a list of indices or a mask."""
        index: Any = key
        chosen = np.array(self._handles[index], ndmin=1, order="C")
        if chosen.ndim != 1:
            raise IndexError("a selection of characters must have one axis")
        return Characters(self._world, self._graph, chosen)

    def __iter__(self) -> Iterator[Characters]:
        return (self[i] for i in range(len(self)))

    @property
    def graph(self) -> Graph:
        return self._graph

    @property
    def model(self) -> Model:
        return self._graph.model

    def _call(self, function: Callable[..., Any], *arguments: Any) -> None:
        with self._world.use():
            function(self._handles, len(self), *arguments)

    def _each(self) -> Any:
        characters = structs("sinew_character", len(self))
        ctypes.memmove(characters, self._handles.ctypes.data, self._handles.nbytes)
        return characters

    def _param(self, name: str) -> tuple[str, int]:
        values.find("parameter", name, list(self._graph._params))
        return self._graph._params[name]

    def set(self, name: str, value: ArrayLike) -> None:
        """Sets a parameter. A vector has 3 numbers, a quaternion 4, and a transform those of its
        translation, rotation and scale."""
        kind, size = self._param(name)
        label = f'parameter "{name}"'
        if size > 1:
            floats = values.vectors(label, value, (len(self), size))
        else:
            # In doubles, so that an int is checked before it is rounded.
            floats = values.numbers(label, value, (len(self),), "f8" if kind == "int" else "f4")
        if kind == "int" and ((floats % 1 != 0) | (abs(floats) > 2**24)).any():
            raise ValueError(f"{label} takes whole numbers within {2**24} of 0")
        if kind in ("bool", "trigger") and ((floats != 0) & (floats != 1)).any():
            raise ValueError(f"{label} takes True or False")
        self._call(c.py_set_param, name, floats.astype(np.float32), size)

    def get(self, name: str) -> NDArray[Any]:
        """A parameter's values, as float32, int32 or bool."""
        kind, size = self._param(name)
        floats = np.empty((len(self), size) if size > 1 else len(self), np.float32)
        self._call(c.py_get_param, name, floats, size)
        return floats.astype({"int": "i4", "bool": "?", "trigger": "?"}.get(kind, "f4"))

    def trigger(self, name: str) -> None:
        """Sets a trigger, which lasts for one step."""
        self._call(c.py_trigger, name)

    def play(
        self,
        name: str,
        *,
        fade: float = 0,
        start: ArrayLike = 0,
        loop: bool | None = None,
        machine: str | None = None,
    ) -> None:
        """Goes to a state whatever its transitions say; in a crowd of a model, to a clip."""
        options = struct(
            "sinew_play_options",
            fade=values.number("fade", fade),
            loop=values.choice("loop", loop, _LOOPING),
            machine=machine,
        )
        starts = values.numbers("start", start, (len(self),), np.float64)
        self._call(c.py_play, name, options, starts)

    def reset(self) -> None:
        """Starts the graph afresh, keeping parameters and places."""
        self._call(c.py_reset)

    def states(self, machine: str | None = None) -> NDArray[np.str_]:
        """The current state of a machine, by default the first; "" where it is not running."""
        addresses = np.empty(len(self), np.uintp)
        with self._world.use():
            self._call(c.py_get_state, machine, addresses)
            distinct, which = np.unique(addresses, return_inverse=True)
            names = [decode(ctypes.c_char_p(address).value) for address in distinct.tolist()]
        return np.array(names, np.str_).take(which)

    def play_montage(
        self,
        name: str,
        *,
        rate: float = 1,
        start: float = 0,
        section: str | None = None,
        blend_in: float | None = None,
        blend_out: float | None = None,
        slot: str | None = None,
        loop: bool = False,
        root_motion: bool = False,
    ) -> None:
        """Plays a montage over the graph, or a clip, which the last three options are for."""
        if not values.numbers("rate", rate, ()):
            raise ValueError("rate must not be 0")
        fades = {
            label: 0 if fade is None else values.number(label, fade) or _INSTANT
            for label, fade in (("blend_in", blend_in), ("blend_out", blend_out))
        }
        options = struct(
            "sinew_montage_options",
            rate=rate,
            start=values.number("start", start),
            section=section,
            slot=slot,
            loop=loop,
            root_motion=root_motion,
            **fades,
        )
        self._call(c.py_play_montage, name, options)

    def _playable(self, name: str | None) -> str | None:
        """Characters that are not playing it are passed over, which must not hide a misspelling."""
        if name is not None and name not in self._graph.montages:
            keys = listed(c.sinew_graph_get_clip, self._graph._handle)
            clips = [decode(key.name) for key in keys] + [clip.name for clip in self.model.clips]
            values.find("montage or clip", name, [*self._graph.montages, *clips])
        return name

    def stop_montage(self, name: str | None = None, *, fade: float | None = None) -> None:
        """Fades out the newest play of that name, or of any, where there is one."""
        seconds = _OWN_FADE if fade is None else values.number("fade", fade)
        self._call(c.py_stop_montage, self._playable(name), seconds)

    def jump_to_section(self, montage: str, section: str) -> None:
        """Jumps there, in the characters that are playing the montage."""
        self._call(c.py_jump_to_section, self._playable(montage), section)

    def link_section(self, montage: str, section: str, following: str | None) -> None:
        """Sets what follows a section in the present plays. None is the end."""
        self._call(c.py_link_section, self._playable(montage), section, following)

    def montages(self, name: str | None = None) -> list[Montage | None]:
        """Each character's newest play of that name, or of any."""
        plays = structs("sinew_montage_info", len(self))
        with self._world.use():
            self._call(c.py_get_montage, self._playable(name), plays)
            return [
                Montage(
                    name=decode(play.name),
                    section=decode(play.section) or None,
                    time=play.time,
                    duration=play.duration,
                    weight=play.weight,
                    phase=_PHASES[play.phase],
                )
                if play.phase
                else None
                for play in plays
            ]

    def _transforms(self, function: Callable[..., Any]) -> Transforms:
        floats = np.empty((len(self), 10), np.float32)
        self._call(function, floats)
        return Transforms(**{name: floats[:, part].copy() for name, part in CHANNELS.items()})

    def places(self) -> Transforms:
        """Where they stand in the world. A step never moves them."""
        return self._transforms(c.py_get_places)

    def place(
        self,
        translations: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        *,
        teleport: bool = False,
    ) -> None:
        """Puts them there, keeping what is left out. Nothing is smoothed across a teleport."""
        floats = np.empty((len(self), 10), np.float32)
        with self._world.use():
            self._call(c.py_get_places, floats)
            given = zip(CHANNELS.items(), (translations, rotations, scales), strict=True)
            for (name, part), value in given:
                if value is not None:
                    floats[:, part] = values.vectors(name, value, floats[:, part].shape)
            self._call(c.py_place, floats, teleport)

    def take_motion(self) -> Transforms:
        """The root motion since it was last taken, in each one's frame as it then was."""
        return self._transforms(c.py_take_motion)

    def apply_motion(self) -> Transforms:
        """Takes the root motion, moves them by it, and gives their new places."""
        return self._transforms(c.py_apply_motion)

    def set_warp_target(self, name: str, positions: ArrayLike | None, yaws: ArrayLike = 0) -> None:
        """Where warp windows bring them in the world, with yaws in radians. None clears it."""
        if positions is not None:
            positions = values.vectors("positions", positions, (len(self), 3))
        angles = values.numbers("yaws", yaws, (len(self),))
        self._call(c.py_set_warp_target, name, positions, angles)

    def _fill(self, out: Any) -> None:
        self._call(c.py_read_poses, out)

    def pose(self) -> Pose:
        """Local transforms and curves."""
        return self.model._poses((len(self),), self._fill)

    def matrices(self) -> Floats:
        """(n, bones, 4, 4) in model space, which leaves out `places()`."""
        return self.model._results("matrices", (len(self),), self._fill)

    def morph_weights(self) -> Floats:
        """(n, morphs)."""
        return self.model._results("morph_weights", (len(self),), self._fill)

    def vertices(self) -> Floats:
        """(n, vertices, 3) in model space, morphed and skinned."""
        return self.model._results("vertices", (len(self),), self._fill)

    def curve(self, name: str) -> Floats:
        """A curve's values, whether or not the model has it; 0 where nothing sets it."""
        out = np.empty(len(self), np.float32)
        self._call(c.py_get_curve, values.instance("name", name, str), out)
        return out

    def hashes(self) -> NDArray[np.uint64]:
        """Of each one's state: the same on every platform, and as in C."""
        out = np.empty(len(self), np.uint64)
        self._call(c.py_get_hashes, out)
        return out

    def save(self, *, poses: bool = True) -> list[bytes]:
        """All that decides each one's future. Without `poses` it is far smaller, and states,
        events and root motion are still exact."""
        save = create(c.sinew_save_destroy, c.sinew_save_create, None)
        saves = []
        with self._world.use():
            for character in self._each():
                c.sinew_character_save(character, save, 0 if poses else _WITHOUT_POSES)
                buffer = np.empty(c.sinew_save_size(save), np.uint8)
                c.sinew_save_write(save, buffer, buffer.size)
                saves.append(buffer.tobytes())
        return saves

    def restore(self, saves: Sequence[bytes] | bytes) -> None:
        """From a save for each, or one for all, made by any crowd of the same graph."""
        each = [saves] * len(self) if isinstance(saves, bytes) else list(saves)
        if len(each) != len(self):
            raise ValueError(f"there are {len(each)} saves for {len(self)} characters")
        read: dict[bytes, Handle] = {}
        with self._world.use() as world:
            # All are read first, so that a damaged one changes nobody.
            for i, data in enumerate(each):
                if values.instance(f"saves[{i}]", data, bytes) not in read:
                    read[data] = create(c.sinew_save_destroy, c.sinew_save_create, None)
                    try:
                        c.sinew_save_read(read[data], world, data, len(data))
                    except Error as error:
                        raise Error(error.code, f"saves[{i}]: {error.message}") from None
            for character, data in zip(self._each(), each, strict=True):
                c.sinew_character_restore(character, read[data], 0)

    def dump(self) -> str:
        """For people: each one's parameters, nodes and weights, and what holds each transition."""
        texts = []
        with self._world.use():
            for character in self._each():
                size = c.sinew_character_dump_text(character, None, 0) + 1
                buffer = ctypes.create_string_buffer(size)
                c.sinew_character_dump_text(character, buffer, size)
                texts.append(decode(buffer.value))
        return "\n".join(texts)


class Crowd(Characters):
    """`count` characters that run a graph, or play a model's clips by name.

    Character i has the seed `seed + i`. The number of `threads` changes no result.
    """

    def __init__(
        self, source: Graph | Model, count: int = 1, *, seed: int = 0, threads: int = 1
    ) -> None:
        if not isinstance(source, Graph | Model):
            raise TypeError(f"source must be a Graph or a Model, not {type(source).__name__}")
        count = values.whole("count", count, 1, 2**24)
        seed = values.whole("seed", seed, 0, 2**64 - 1)
        world = _World(values.whole("threads", threads, 1, _MAX_WORKERS))
        kind = "graph" if isinstance(source, Graph) else "model"
        desc = struct("sinew_character_desc", **{kind: source._handle})
        characters = structs("sinew_character", count)
        self._buffer = structs("sinew_event", 256)
        with world.use() as handle:
            # A world that has never been polled keeps few events.
            poll(handle, self._buffer, None)
            for i, character in enumerate(characters):
                desc.seed = (seed + i) % 2**64
                c.sinew_character_create(handle, desc, character)
            if isinstance(source, Model):
                address = c.sinew_graph_retain(c.sinew_character_graph(characters[0]))
                source = Graph(Handle(address, c.sinew_graph_release))
        self._indices = {character.index: i for i, character in enumerate(characters)}
        handles = np.frombuffer(bytes(characters), f"V{ctypes.sizeof(characters[0])}").copy()
        super().__init__(world, source, handles)

    def __enter__(self) -> Crowd:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the characters and threads now, as garbage collection would later."""
        self._world.close()

    def step(self, dt: float, *, poses: bool = True, events: bool = True) -> list[Event]:
        """Runs a frame of `dt` seconds, and gives the events since the step before.

        To save time, `poses=False` leaves matrices and vertices as they were, as on a server, and
        `events=False` drops the events.
        """
        seconds = values.number("dt", dt)
        with self._world.use() as world:
            if poses:
                c.sinew_world_step(world, seconds)
            else:
                c.py_step_without_poses(world, seconds)
            return poll(world, self._buffer, self._indices if events else None)
