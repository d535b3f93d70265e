"""Converts content's parts and MuJoCo's geoms to shapes that the page can draw."""

from collections.abc import Iterable

import mujoco
import numpy as np

from lodur.content.values import Finish, Part
from lodur_harness.film.meshes import height_field_corners
from lodur_harness.sandbox.physics.links import attachment_at
from lodur_harness.sandbox.physics.props import SHAPES
from lodur_harness.sandbox.physics.spawning import REFERENCE
from lodur_harness.sandbox.physics.state import vector
from lodur_harness.server.protocol.scene import Mesh, Segment, Shape

FIRST_HIDDEN_GROUP = 3
GLASS_OPACITY = 0.35
UNSET_RGBA = (0.5, 0.5, 0.5, 1.0)  # MuJoCo lets a material's colour through only this one
_NAMES = {int(kind): name for name, kind in SHAPES.items()}
_ALONG_Y = (0.707107, -0.707107, 0.0, 0.0)


def shape_of(part: Part) -> Shape:
    opacity = GLASS_OPACITY if part.finish == "glass" else 1.0
    return Shape(part.shape, part.size, part.at, part.rotation, part.colour, part.finish, opacity, part.active)


def floor(colour: str) -> Shape:
    return Shape("plane", (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), (1.0, 0.0, 0.0, 0.0), colour, "matte")


def rig() -> list[Segment]:
    segments = []
    for each in REFERENCE.segments:
        kind, (x, y, z), centre, axis = each.shape
        size = (x, x, y) if kind == "capsule" else (x, y, z)
        rotation = _ALONG_Y if axis == "y" else (1.0, 0.0, 0.0, 0.0)
        shape = Shape(kind, size, centre, rotation, "#ffffff", "matte")
        segments.append(Segment(each.region, each.parent, each.joint_in_parent, shape))
    return segments


class Geoms:
    """Reads a model's geoms, and gathers the meshes that they use."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._model = model
        self._data = data
        self._numbers: dict[tuple[int, int], int] = {}
        self.meshes: list[Mesh] = []

    def shapes(self, geoms: Iterable[int], body: int) -> list[Shape]:
        """Returns the visible geoms as shapes in the frame of `body`."""
        model = self._model
        looks = ((geom, self._rgba(geom)) for geom in geoms if model.geom_group[geom] < FIRST_HIDDEN_GROUP)
        return [self._shape(geom, body, rgba) for geom, rgba in looks if rgba[3] > 0]

    def _shape(self, geom: int, body: int, rgba: np.ndarray) -> Shape:
        model, data = self._model, self._data
        name = _NAMES.get(int(model.geom_type[geom]), "mesh")
        x, y, z = vector(model.geom_size[geom])
        size = {"sphere": (x, x, x), "cylinder": (x, x, y), "capsule": (x, x, y)}.get(name, (x, y, z))
        rotation = np.zeros(4)
        mujoco.mju_mat2Quat(rotation, (data.xmat[body].reshape(3, 3).T @ data.geom_xmat[geom].reshape(3, 3)).ravel())
        colour = "#" + bytes((rgba[:3].clip(0, 1) * 255).round().astype(np.uint8)).hex()
        material = model.geom_matid[geom]
        finish: Finish = "glow" if material >= 0 and model.mat_emission[material] > 0.3 else "matte"
        mesh = self._mesh(geom) if name == "mesh" else None
        at = attachment_at(data, body, data.geom_xpos[geom]).point
        return Shape(name, size, at, tuple(rotation.tolist()), colour, finish, float(rgba[3]), mesh=mesh)  # type: ignore[arg-type]

    def _rgba(self, geom: int) -> np.ndarray:
        model = self._model
        material = model.geom_matid[geom]
        rgba = np.array(model.geom_rgba[geom], np.float64)
        if material < 0:
            return rgba
        if tuple(rgba) == UNSET_RGBA:
            rgba[:] = model.mat_rgba[material]
        # The page draws no textures, so a surface takes its texture's mean colour.
        texture = model.mat_texid[material, int(mujoco.mjtTextureRole.mjTEXROLE_RGB)]
        if texture >= 0 and (channels := model.tex_nchannel[texture]) >= 3:
            length = model.tex_height[texture] * model.tex_width[texture] * channels
            texels = model.tex_data[model.tex_adr[texture] :][:length].reshape(-1, channels)
            rgba[:3] *= texels[:: len(texels) // 4099 + 1, :3].mean(axis=0) / 255
        return rgba

    def _mesh(self, geom: int) -> int:
        model = self._model
        key = kind, index = int(model.geom_type[geom]), int(model.geom_dataid[geom])
        if key not in self._numbers:
            if kind == mujoco.mjtGeom.mjGEOM_HFIELD:
                vertices = height_field_corners(model, index).reshape(-1, 3)
                triangles = np.arange(len(vertices))
            else:
                vertices = model.mesh_vert[model.mesh_vertadr[index] :][: model.mesh_vertnum[index]]
                triangles = model.mesh_face[model.mesh_faceadr[index] :][: model.mesh_facenum[index]]
            self._numbers[key] = len(self.meshes)
            self.meshes.append(Mesh(vertices.astype("<f4").tobytes(), triangles.astype("<u4").tobytes()))
        return self._numbers[key]
