"""Models, their clips and their poses, which all refer to each other."""

from __future__ import annotations

import ctypes
import dataclasses
import functools
import math
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _values as values
from ._native import Asset, Handle, c, create, decode, listed, struct, structs, warning_callback
from ._surface import Surface, read_surfaces
from ._values import CHANNELS, Channel, Floats, Path, Shape

Axis = Literal["x", "y", "z", "-x", "-y", "-z"]
Hips = Literal["auto", "sent", "scaled", "grounded", "rest"]

# In the order of the C constants.
_AXES = (None, "x", "y", "z", "-x", "-y", "-z")
_HIPS = ("auto", "sent", "scaled", "grounded", "rest")
_CURVE_CHANNEL = 3


def load(
    source: Path | bytes,
    *,
    scale: float = 1,
    up: Axis | None = None,
    forward: Axis | None = None,
    mapping: Path | None = None,
    allow_outside_files: bool = False,
    memory_limit: int | None = None,
    file_limit: int | None = None,
    bone_limit: int | None = None,
    key_limit: int | None = None,
    duration_limit: float | None = None,
    depth_limit: int | None = None,
) -> Model:
    """Reads a model, clip or pack from a path, or from the file's bytes. Nothing is compressed.

    `scale` is metres per file unit, and `up` and `forward` are the file's axes. `mapping` is a
    file that names its human bones.
    """
    with warning_callback() as warning:
        options = struct(
            "sinew_load_options",
            exact=True,
            scale=0 if scale == 1 else values.positive("scale", scale),
            up=values.choice("up", up, _AXES),
            forward=values.choice("forward", forward, _AXES),
            mapping=None if mapping is None else os.fsencode(mapping),
            allow_outside_files=allow_outside_files,
            memory_limit=values.whole("memory_limit", memory_limit or 0, 0, 2**64 - 1),
            file_limit=values.whole("file_limit", file_limit or 0, 0, 2**64 - 1),
            bone_limit=values.whole("bone_limit", bone_limit or 0, 0, 2**32 - 1),
            key_limit=values.whole("key_limit", key_limit or 0, 0, 2**32 - 1),
            duration_limit=(
                values.positive("duration_limit", duration_limit) if duration_limit else 0
            ),
            depth_limit=values.whole("depth_limit", depth_limit or 0, 0, 2**32 - 1),
            warning=warning,
        )
        if isinstance(source, bytes):
            return _new_model(c.sinew_load_memory, source, len(source), None, options)
        return _new_model(c.sinew_load, os.fsencode(source), options)


def make_model(
    bones: Sequence[str],
    parents: ArrayLike,
    translations: ArrayLike,
    rotations: ArrayLike = (0, 0, 0, 1),
    scales: ArrayLike = (1, 1, 1),
) -> Model:
    """A skeleton from its rest pose. The first bone's parent is -1, and parents come first."""
    count = len(bones)
    indices = np.asarray(parents)
    if indices.shape != (count,):
        raise ValueError(f"parents must have the shape {(count,)}, not {indices.shape}")
    rest = np.hstack(
        [
            values.vectors("translations", translations, (count, 3)),
            values.vectors("rotations", rotations, (count, 4)),
            values.vectors("scales", scales, (count, 3)),
        ]
    )
    rows = [
        {
            "name": name,
            "parent": values.whole(f"parents[{i}]", indices[i], -1, count),
            "reference": tuple(rest[i].tolist()),
        }
        for i, name in enumerate(bones)
    ]
    desc = struct("sinew_mesh_desc", bones=structs("sinew_bone", count, rows), bone_count=count)
    return _assemble(create(c.sinew_mesh_release, c.sinew_mesh_create, desc), [])


def _new_model(function: Callable[..., Any], *arguments: Any) -> Model:
    return Model(create(c.sinew_model_release, function, *arguments))


def _assemble(mesh: Handle, clips: Sequence[Clip]) -> Model:
    addresses = (ctypes.c_void_p * len(clips))(*(clip._handle.address for clip in clips))
    desc = struct("sinew_model_desc", mesh=mesh, clips=addresses, clip_count=len(clips))
    return _new_model(c.sinew_model_create, desc)


def pack_bytes(model: Handle) -> bytes:
    buffer = np.empty(c.sinew_pack_size(model), np.uint8)
    c.sinew_pack_write(model, buffer, buffer.size)
    return buffer.tobytes()


class Model(Asset):
    """A skeleton with its geometry and clips, from `load` or `make_model`. It never changes."""

    def __init__(self, _handle: Handle) -> None:
        if not isinstance(_handle, Handle):
            raise TypeError("get a Model from sinew.load() or sinew.make_model()")
        self._handle = _handle
        self._mesh = Handle(c.sinew_mesh_retain(c.sinew_model_mesh(_handle)), c.sinew_mesh_release)

    def __repr__(self) -> str:
        clips = c.sinew_model_clip_count(self._handle)
        return f"<sinew.Model: {len(self.bones)} bones, {clips} clips>"

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (pack_bytes(self._handle),)

    @functools.cached_property
    def bones(self) -> tuple[str, ...]:
        """The names, in the order of every array's bone axis. Parents come first."""
        return tuple(decode(bone.name) for bone in listed(c.sinew_mesh_get_bone, self._mesh))

    @functools.cached_property
    def parents(self) -> NDArray[np.int32]:
        """Each bone's parent, and -1 for the root."""
        bones = listed(c.sinew_mesh_get_bone, self._mesh)
        return values.read_only(np.array([bone.parent for bone in bones], np.int32))

    @functools.cached_property
    def _reference(self) -> Floats:
        bones = listed(c.sinew_mesh_get_bone, self._mesh)
        return np.array([bone.reference[:] for bone in bones], np.float32)

    @property
    def rest(self) -> Pose:
        """A new copy of the rest pose."""
        return self.make_pose()

    @property
    def human_bones(self) -> dict[str, int]:
        """The index of each human bone, such as "leftHand". Raises `Error` for no humanoid."""
        body = create(c.sinew_humanoid_release, c.sinew_humanoid_create, self._mesh, None)
        found: dict[str, int] = {}
        while name := c.sinew_human_bone_name(len(found)):
            found[decode(name)] = c.sinew_humanoid_bone(body, len(found))
        return {name: bone for name, bone in found.items() if bone >= 0}

    @functools.cached_property
    def curves(self) -> tuple[str, ...]:
        """The named numbers that its poses can carry, among them its morphs and expressions."""
        return tuple(decode(curve.name) for curve in listed(c.sinew_mesh_get_curve, self._mesh))

    @functools.cached_property
    def morphs(self) -> tuple[str, ...]:
        """The names, in the order of morph weights. Several may be the same."""
        return tuple(decode(morph.name) for morph in listed(c.sinew_mesh_get_morph, self._mesh))

    @functools.cached_property
    def surfaces(self) -> tuple[Surface, ...]:
        return read_surfaces(self._mesh)

    @functools.cached_property
    def triangles(self) -> NDArray[np.uint32]:
        """Those of all surfaces, as indices into the result of `vertices()`."""
        parts = [each.triangles + np.uint32(each.first_vertex) for each in self.surfaces]
        return values.read_only(np.concatenate([np.empty((0, 3), np.uint32), *parts]))

    @property
    def clips(self) -> tuple[Clip, ...]:
        # Not kept, as a cycle would leave the model's memory to the garbage collector.
        return tuple(self.clip(i) for i in range(c.sinew_model_clip_count(self._handle)))

    def clip(self, key: str | int) -> Clip:
        """A clip by its name or index."""
        if isinstance(key, str):
            address = c.sinew_model_find_clip(self._handle, key)
        else:
            count = c.sinew_model_clip_count(self._handle)
            if not isinstance(key, int | np.integer):
                raise TypeError(f"key must be a name or an index, not {type(key).__name__}")
            if not -count <= key < count:
                raise IndexError(f"no clip {key}: the model has {count}")
            address = c.sinew_model_clip(self._handle, range(count)[key])
        return Clip(self, Handle(c.sinew_clip_retain(address), c.sinew_clip_release))

    def bone(self, name: str) -> int:
        """A bone's index."""
        return values.find("bone", name, self.bones)

    def make_pose(
        self,
        *,
        translations: Channel | None = None,
        rotations: Channel | None = None,
        scales: Channel | None = None,
        curves: Mapping[str, ArrayLike] | None = None,
    ) -> Pose:
        """Poses from local transforms: arrays of (..., bones, 3 or 4), or a dict with one of
        (..., 3 or 4) for some bones. What is left out is at rest."""
        given = dict(zip(CHANNELS, (translations, rotations, scales), strict=True))
        shapes = [np.shape(curve) for curve in values.curves(curves).values()]
        for channel in given.values():
            if isinstance(channel, Mapping):
                shapes += [np.shape(part)[:-1] for part in channel.values()]
            elif channel is not None:
                shapes.append(np.shape(channel)[:-2])
        shape = max([(), *shapes], key=len)

        arrays = {}
        for name, channel in given.items():
            rest = self._reference[:, CHANNELS[name]]
            whole = rest if channel is None or isinstance(channel, Mapping) else channel
            arrays[name] = values.vectors(name, whole, shape + rest.shape)
            for bone, part in channel.items() if isinstance(channel, Mapping) else ():
                part = values.vectors(f"{name}[{bone!r}]", part, shape + rest.shape[1:])
                arrays[name][..., self.bone(bone), :] = part
        checked = {
            self.curves[values.find("curve", name, self.curves)]: values.numbers(
                f"curves[{name!r}]", curve, shape
            )
            for name, curve in values.curves(curves).items()
        }
        return Pose(self, curves=checked, **arrays)

    def make_clip(
        self,
        name: str,
        times: ArrayLike,
        *,
        translations: Channel | None = None,
        rotations: Channel | None = None,
        scales: Channel | None = None,
        curves: Mapping[str, ArrayLike] | None = None,
    ) -> Clip:
        """A clip with linear keys at `times`: arrays of (times, bones, 3 or 4), or a dict with one
        of (times, 3 or 4) for some bones. What is left out is at rest."""
        keys = values.numbers("times", times)
        if keys.ndim != 1 or not keys.size:
            raise ValueError(f"times must have one axis that is not empty, not {keys.shape}")
        tracks: list[tuple[str, int, Floats]] = []
        given = zip(CHANNELS, (translations, rotations, scales), strict=True)
        for kind, (label, channel) in enumerate(given):
            width = CHANNELS[label].stop - CHANNELS[label].start
            if isinstance(channel, Mapping):
                for bone, part in channel.items():
                    part = values.vectors(f"{label}[{bone!r}]", part, (keys.size, width))
                    tracks.append((bone, kind, part))
            elif channel is not None:
                whole = values.vectors(label, channel, (keys.size, len(self.bones), width))
                tracks += [(bone, kind, whole[:, i].copy()) for i, bone in enumerate(self.bones)]
        for curve, part in values.curves(curves).items():
            part = values.numbers(f"curves[{curve!r}]", part, keys.shape)
            tracks.append((curve, _CURVE_CHANNEL, part))

        rows = [
            {"name": target, "channel": kind, "key_count": keys.size, "times": keys, "values": part}
            for target, kind, part in tracks
        ]
        desc = struct(
            "sinew_clip_desc",
            mesh=self._mesh,
            name=name,
            tracks=structs("sinew_track", len(rows), rows),
            track_count=len(rows),
            duration=float(keys.max()),
        )
        return Clip(self, create(c.sinew_clip_release, c.sinew_clip_create, desc))

    def with_clips(self, *sources: Model | Clip) -> Model:
        """A model with these clips after its own. Another rig's are bound by bone name."""
        model = self
        for source in sources:
            if isinstance(source, Clip):
                source = source._alone()
            model = model._bind(values.instance("a source that is no Clip", source, Model))
        return model

    def retarget(self, clip: Clip, *, hips: Hips = "auto") -> Clip:
        """Another humanoid's clip on this one, whatever their names and proportions."""
        source = values.instance("clip", clip, Clip)._alone()
        mode = values.choice("hips", hips, _HIPS)
        moved = _assemble(self._mesh, [])._bind(source, retarget=True, hips=mode)
        return Clip(self, moved.clip(0)._handle)

    def _bind(self, source: Model, **fields: object) -> Model:
        with warning_callback() as warning:
            options = struct("sinew_load_options", exact=True, warning=warning, **fields)
            return _new_model(c.sinew_bind_clips, self._handle, source._handle, options)

    def compressed(self, tolerance: float | None = None, *, compact: bool = False) -> Model:
        """The model with its clips as a game plays them. No point moves by over `tolerance`,
        which by default is 1/4000 of the model's size. `compact` favours size over speed."""
        options = struct(
            "sinew_compress_options",
            tolerance=values.positive("tolerance", tolerance),
            model_size=c.sinew_mesh_size(self._mesh),
            compact=compact,
        )
        clips = [
            clip
            if clip.is_compressed
            else Clip(
                self, create(c.sinew_clip_release, c.sinew_clip_compress, clip._handle, options)
            )
            for clip in self.clips
        ]
        return _assemble(self._mesh, clips)

    def save(self, path: Path) -> None:
        """Writes a .glb or a .sinew pack; or, if it has one clip, a .bvh or .vrma."""
        suffix = values.suffix(path, (".glb", ".sinew", ".bvh", ".vrma"))
        if suffix == ".sinew":
            c.sinew_save_pack(self._handle, os.fsencode(path))
        elif suffix == ".glb":
            with warning_callback() as warning:
                options = struct("sinew_export_options", warning=warning)
                c.sinew_save_glb(self._handle, os.fsencode(path), options)
        elif len(self.clips) == 1:
            self.clip(0).save(path)
        else:
            raise ValueError(
                f"a {suffix} file holds one clip, and the model has {len(self.clips)}; "
                "use model.clip(name).save(path)"
            )

    # `fill` writes a pose for each index of `shape` into the py_poses that it is given.

    def _poses(self, shape: Shape, fill: Callable[[Any], None]) -> Pose:
        arrays = {
            name: np.empty(shape + self._reference[:, part].shape, np.float32)
            for name, part in CHANNELS.items()
        }
        curves = np.empty((*shape, len(self.curves)), np.float32)
        present = np.empty(curves.shape, np.bool_)
        fill(struct("py_poses", curves=curves, curves_present=present, **arrays))
        used = np.flatnonzero(present.any(axis=tuple(range(len(shape)))))
        # Where only some poses have a morph's curve, the others have its default.
        morphs = listed(c.sinew_mesh_get_morph, self._mesh) if not present[..., used].all() else []
        for morph in morphs:
            i = self.curves.index(decode(morph.name))
            curves[..., i][~present[..., i]] = morph.default_weight
        return Pose(self, curves={self.curves[i]: curves[..., i] for i in used}, **arrays)

    def _results(self, field: str, shape: Shape, fill: Callable[[Any], None]) -> Floats:
        if field == "matrices":
            shape += (len(self.bones), 4, 4)
        elif field == "morph_weights":
            shape += (len(self.morphs),)
        else:
            shape += (
                sum(each.vertex_count for each in listed(c.sinew_mesh_get_surface, self._mesh)),
                3,
            )
        array = np.empty(shape, np.float32)
        fill(struct("py_poses", **{field: array}))
        return array


class Clip(Asset):
    """An animation on a model. `times` are seconds in an array of any shape, which the results
    start with, and are clamped to the clip."""

    def __init__(self, _model: Model, _handle: Handle) -> None:
        if not isinstance(_handle, Handle):
            raise TypeError("get a Clip from Model.clip() or Model.make_clip()")
        self._model = _model
        self._handle = _handle

    def __repr__(self) -> str:
        return f"<sinew.Clip {self.name!r}: {self.duration:.3f} s>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.clip, (self._alone(), 0)

    def _alone(self) -> Model:
        return _assemble(self._model._mesh, [self])

    @property
    def model(self) -> Model:
        """The body that it plays on."""
        return self._model

    @property
    def name(self) -> str:
        return decode(c.sinew_clip_name(self._handle))

    @property
    def duration(self) -> float:
        return float(c.sinew_clip_duration(self._handle))

    @property
    def is_compressed(self) -> bool:
        return bool(c.sinew_clip_get_info(self._handle).compressed)

    @property
    def is_additive(self) -> bool:
        """Whether it holds differences, which only `sample` and `curve` can give."""
        return bool(c.sinew_clip_get_info(self._handle).additive)

    @functools.cached_property
    def curves(self) -> tuple[str, ...]:
        """The curves that it sets, whether or not its model has them."""
        exact = create(c.sinew_clip_release, c.sinew_clip_decompress, self._handle)
        tracks = listed(c.sinew_clip_get_track, exact)
        return tuple(decode(track.name) for track in tracks if track.channel == _CURVE_CHANNEL)

    @functools.cached_property
    def key_times(self) -> NDArray[np.float64]:
        """Every time at which some track has a key, in order: the frames of a BVH, for one."""
        exact = create(c.sinew_clip_release, c.sinew_clip_decompress, self._handle)
        parts = [
            values.copied(track.times, (track.key_count,), np.float32)
            if track.times
            else np.arange(track.key_count) * track.frame_time
            for track in listed(c.sinew_clip_get_track, exact)
        ]
        return values.read_only(np.unique(np.concatenate([np.empty(0), *parts])))

    def _sampler(self, times: ArrayLike) -> tuple[Shape, Callable[[Any], None]]:
        at = values.numbers("times", times, dtype=np.float64)
        fill = functools.partial(c.py_sample_clip, self._model._mesh, self._handle, at, at.size)
        return at.shape, fill

    def sample(self, times: ArrayLike) -> Pose:
        """Local transforms and curves."""
        return self._model._poses(*self._sampler(times))

    def matrices(self, times: ArrayLike) -> Floats:
        """(..., bones, 4, 4) in model space. [..., :3, 3] are the bones' positions."""
        return self._model._results("matrices", *self._sampler(times))

    def morph_weights(self, times: ArrayLike) -> Floats:
        """(..., morphs)."""
        return self._model._results("morph_weights", *self._sampler(times))

    def vertices(self, times: ArrayLike) -> Floats:
        """(..., vertices, 3), morphed and skinned."""
        return self._model._results("vertices", *self._sampler(times))

    def curve(self, name: str, times: ArrayLike) -> Floats:
        """The values of one of its `curves`."""
        values.find("curve", name, self.curves)
        at = values.numbers("times", times, dtype=np.float64)
        out = np.empty(at.shape, np.float32)
        c.py_sample_curve(self._handle, name, at, at.size, out)
        return out

    def trim(self, start: float = 0, end: float | None = None, *, name: str | None = None) -> Clip:
        """The part between two times, or a copy under another name."""
        span = (
            values.number("start", start),
            values.number("end", self.duration if end is None else end),
        )
        part = create(c.sinew_clip_release, c.sinew_clip_trim, self._handle, *span, name)
        return Clip(self._model, part)

    def save(self, path: Path, *, frame_rate: float | None = None) -> None:
        """Writes a .bvh or .vrma, or a .glb or .sinew of the body with this clip alone. Only a
        BVH takes `frame_rate`."""
        suffix = values.suffix(path, (".bvh", ".vrma", ".glb", ".sinew"))
        rate = values.positive("frame_rate", frame_rate)
        if rate and suffix != ".bvh":
            raise ValueError(f"frame_rate is for .bvh files; a {suffix} keeps the clip's keys")
        if suffix in (".glb", ".sinew"):
            self._alone().save(path)
            return
        write = c.sinew_save_bvh if suffix == ".bvh" else c.sinew_save_vrma
        with warning_callback() as warning:
            options = struct("sinew_export_options", warning=warning, frame_rate=rate)
            write(self._model._mesh, self._handle, os.fsencode(path), options)


@dataclasses.dataclass(eq=False, repr=False)
class Pose:
    """Each bone's transform relative to its parent, for any number of poses. The arrays are yours
    to change."""

    model: Model
    translations: Floats
    """(..., bones, 3)."""
    rotations: Floats
    """(..., bones, 4), as x, y, z, w."""
    scales: Floats
    """(..., bones, 3)."""
    curves: dict[str, Floats]
    """An array of (...) for each of the model's curves that is set."""

    def __repr__(self) -> str:
        return f"<sinew.Pose: {np.shape(self.rotations)[:-2]} of {len(self.model.bones)} bones>"

    def _results(self, field: str) -> Floats:
        model = values.instance("model", self.model, Model)
        arrays = {name: getattr(self, name) for name in CHANNELS}
        checked = model.make_pose(curves=self.curves, **arrays)
        shape = checked.rotations.shape[:-2]
        curves = np.zeros((*shape, len(model.curves)), np.float32)
        for name, curve in checked.curves.items():
            curves[..., model.curves.index(name)] = curve
        poses = struct(
            "py_poses",
            curves=curves,
            curves_present=np.array([name in checked.curves for name in model.curves], np.bool_),
            **{name: getattr(checked, name) for name in CHANNELS},
        )
        fill = functools.partial(c.py_convert_poses, model._mesh, poses, math.prod(shape))
        return model._results(field, shape, fill)

    def matrices(self) -> Floats:
        """(..., bones, 4, 4) in model space. [..., :3, 3] are the bones' positions."""
        return self._results("matrices")

    def morph_weights(self) -> Floats:
        """(..., morphs)."""
        return self._results("morph_weights")

    def vertices(self) -> Floats:
        """(..., vertices, 3), morphed and skinned."""
        return self._results("vertices")
