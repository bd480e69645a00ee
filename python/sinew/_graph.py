"""Graphs, from files or from dicts."""

import functools
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _values as values
from ._model import Model, pack_bytes
from ._native import Asset, Handle, c, create, decode, listed, struct, warning_callback
from ._values import Path

# In the order of sinew_param_type.
_PARAM_TYPES = ("float", "int", "bool", "trigger", "vector", "quaternion", "transform")


class Graph(Asset):
    """Turns parameters into poses; see `Crowd`. It comes from `load_graph` or `make_graph`."""

    def __init__(self, _handle: Handle) -> None:
        if not isinstance(_handle, Handle):
            raise TypeError("get a Graph from sinew.load_graph() or sinew.make_graph()")
        self._handle = _handle

    def __repr__(self) -> str:
        return f"<sinew.Graph: parameters {list(self.params)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return load_graph, (pack_bytes(self._packed()),)

    def _packed(self) -> Handle:
        return create(c.sinew_model_release, c.sinew_graph_to_model, self._handle)

    @functools.cached_property
    def _params(self) -> dict[str, tuple[str, int]]:
        params = listed(c.sinew_graph_get_param, self._handle)
        return {decode(param.name): (_PARAM_TYPES[param.type], param.size) for param in params}

    @functools.cached_property
    def model(self) -> Model:
        address = c.sinew_model_retain(c.sinew_graph_model(self._handle))
        return Model(Handle(address, c.sinew_model_release))

    @property
    def params(self) -> dict[str, str]:
        """Each parameter's type, such as "float" or "trigger"."""
        return {name: kind for name, (kind, _) in self._params.items()}

    @property
    def montages(self) -> tuple[str, ...]:
        return tuple(decode(each.name) for each in listed(c.sinew_graph_get_montage, self._handle))

    def save(self, path: Path) -> None:
        """Writes a .sinew pack that holds the graph, its model and its clips."""
        values.suffix(path, (".sinew",))
        c.sinew_save_pack(self._packed(), os.fsencode(path))


def load_graph(
    source: Path | bytes,
    *,
    model: Model | None = None,
    exact: bool = False,
    tolerance: float | None = None,
    compact: bool = False,
    allow_outside_files: bool = False,
) -> Graph:
    """Reads a graph file, or a pack that holds one, from a path or from the file's bytes.

    Unless `exact`, the clips that it reads are compressed as in a game, so the hashes are the
    game's. `model` takes the place of the one that the file names.
    """
    with warning_callback() as warning:
        load = struct(
            "sinew_load_options",
            exact=exact,
            tolerance=values.positive("tolerance", tolerance),
            compact=compact,
            allow_outside_files=allow_outside_files,
            warning=warning,
        )
        body = None if model is None else values.instance("model", model, Model)._handle
        options = struct("sinew_graph_options", load=load, model=body)
        if isinstance(source, bytes):
            call = (c.sinew_load_graph_memory, source, len(source), "graph")
            return Graph(create(c.sinew_graph_release, *call, options))
        return Graph(
            create(c.sinew_graph_release, c.sinew_load_graph, os.fsencode(source), options)
        )


def make_graph(model: Model, description: Mapping[str, Any]) -> Graph:
    """A graph from a dict with the keys of a graph file. It may leave out "sinew"."""

    def plain(value: object) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        raise TypeError(f"a graph cannot hold a {type(value).__name__}")

    text = json.dumps({"sinew": 1, **description}, default=plain, allow_nan=False)
    return load_graph(text.encode(), model=values.instance("model", model, Model))
