"""Skeletal animation as NumPy arrays: load, sample, run graphs, retarget and export.

Space is glTF's: right-handed, Y up, characters facing +Z, metres and seconds. Quaternions are
(x, y, z, w), and matrices act on column vectors.
"""

from ._crowd import Characters, Crowd, Montage, Transforms
from ._errors import Code, DataWarning, Error
from ._events import Event
from ._graph import Graph, load_graph, make_graph
from ._model import Clip, Model, Pose, load, make_model
from ._native import c as _c
from ._surface import Surface

__version__: str = _c.sinew_version().decode()

__all__ = [
    "Characters",
    "Clip",
    "Code",
    "Crowd",
    "DataWarning",
    "Error",
    "Event",
    "Graph",
    "Model",
    "Montage",
    "Pose",
    "Surface",
    "Transforms",
    "load",
    "load_graph",
    "make_graph",
    "make_model",
]

# So that a traceback shows the name to catch.
Error.__module__ = DataWarning.__module__ = __name__
