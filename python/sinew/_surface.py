"""A model's geometry."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from ._native import Handle, c, decode
from ._values import Floats, Scalar, copied, read_only


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Surface:
    """Triangles with one skin and one material. The vertices are in the file's order."""

    name: str
    first_vertex: int
    """Where its vertices start in the result of `vertices()`."""
    positions: Floats
    """(vertices, 3), before skinning."""
    normals: Floats | None
    uvs: Floats | None
    triangles: NDArray[np.uint32]
    """(triangles, 3), as indices into `positions`."""
    joints: NDArray[np.uint16]
    """(vertices, influences), as indices into `joint_bones` and `inverse_binds`."""
    weights: Floats
    """(vertices, influences), heaviest first."""
    joint_bones: NDArray[np.int32]
    """The bone of each of the skin's joints."""
    inverse_binds: Floats
    """(joints, 4, 4)."""

    def __repr__(self) -> str:
        return f"<sinew.Surface {self.name!r}: {len(self.positions)} vertices>"


def _read_surface(mesh: Handle, index: int, first_vertex: int) -> Surface:
    surface = c.sinew_mesh_get_surface(mesh, index)
    skin = c.sinew_mesh_get_skin(mesh, surface.skin)
    count = surface.vertex_count
    source = np.arange(count, dtype=np.uint32)
    if surface.source_vertices:
        source = copied(surface.source_vertices, (count,), np.uint32)

    def unsorted(address: int | None, width: int, dtype: type[Scalar]) -> NDArray[Scalar]:
        array = np.zeros((count, width), dtype)
        array[source] = copied(address, (count, width), dtype)
        return read_only(array)

    inverse_binds = np.tile(np.eye(4, dtype=np.float32), (skin.joint_count, 1, 1))
    if skin.inverse_binds:
        inverse_binds[:, :3] = copied(skin.inverse_binds, (skin.joint_count, 3, 4), np.float32)
    # A rigid surface has no influences, and follows the first joint.
    influences = surface.influence_count
    rigid_weights = read_only(np.ones((count, 1), np.float32))
    return Surface(
        name=decode(surface.name),
        first_vertex=first_vertex,
        positions=unsorted(surface.positions, 3, np.float32),
        normals=unsorted(surface.normals, 3, np.float32) if surface.normals else None,
        uvs=unsorted(surface.uvs, 2, np.float32) if surface.uvs else None,
        triangles=read_only(
            source[copied(surface.indices, (surface.index_count // 3, 3), np.uint32)]
        ),
        joints=unsorted(surface.joints if influences else None, influences or 1, np.uint16),
        weights=unsorted(surface.weights, influences, np.float32) if influences else rigid_weights,
        joint_bones=read_only(copied(skin.bones, (skin.joint_count,), np.int32)),
        inverse_binds=read_only(inverse_binds),
    )


def read_surfaces(mesh: Handle) -> tuple[Surface, ...]:
    surfaces, first_vertex = [], 0
    for index in range(c.sinew_mesh_surface_count(mesh)):
        surfaces.append(_read_surface(mesh, index, first_vertex))
        first_vertex += len(surfaces[-1].positions)
    return tuple(surfaces)
