"""Reads what there is to draw from a MuJoCo model, and never writes to it."""

from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lodur_harness.film.meshes import Meshes
from lodur_harness.film.raytracer.view import BOX, CAPSULE, CYLINDER, ELLIPSOID, GEOM, MESH, PLANE

Geoms = NDArray[Any]  # of GEOM records

FIRST_HIDDEN_GROUP = 3
UNSET_RGBA = (0.5, 0.5, 0.5, 1.0)  # MuJoCo lets a material's colour through only this one
TEXTURE_PIXELS = 256
ENDLESS_M = 1e5

KIND = mujoco.mjtGeom
# Each kind's form, and which of MuJoCo's sizes lies along x, y and z.
SHAPES = {
    int(KIND.mjGEOM_PLANE): (PLANE, 0, 1, 2),
    int(KIND.mjGEOM_SPHERE): (ELLIPSOID, 0, 0, 0),
    int(KIND.mjGEOM_ELLIPSOID): (ELLIPSOID, 0, 1, 2),
    int(KIND.mjGEOM_CAPSULE): (CAPSULE, 0, 0, 1),
    int(KIND.mjGEOM_CYLINDER): (CYLINDER, 0, 0, 1),
    int(KIND.mjGEOM_BOX): (BOX, 0, 1, 2),
}
SHAPE_OF_KIND = np.array([SHAPES.get(kind, (MESH, 0, 1, 2)) for kind in range(int(KIND.mjNGEOMTYPES))])


class Scenery:
    """A model's meshes and textures, prepared once, and its geoms at any moment."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self.model = model
        self.meshes = Meshes(model)
        pictures = [*(texture_picture(model, index) for index in range(model.ntex)), faint_tiles()]
        self.textures = linear_texels(pictures)
        self.texture_means = self.textures.mean(axis=(1, 2), dtype=np.float64)
        # After a step, the simulation's own geom poses lag its joints, and updating them would change it.
        self._posed = mujoco.MjData(model)

    def geoms(self, data: mujoco.MjData) -> Geoms:
        """A copy of every geom's present shape, pose and colour. A hidden one has an alpha of 0."""
        model = self.model
        posed = self._posed
        posed.qpos = data.qpos
        posed.mocap_pos = data.mocap_pos
        posed.mocap_quat = data.mocap_quat
        mujoco.mj_kinematics(model, posed)
        geoms = np.zeros(model.ngeom, GEOM)
        geoms["pos"] = posed.geom_xpos
        geoms["axes"] = posed.geom_xmat.reshape(-1, 3, 3).transpose(0, 2, 1)
        self._shape(geoms)
        self._paint(geoms)
        extend_floor(geoms)
        return geoms

    def _shape(self, geoms: Geoms) -> None:
        model = self.model
        half_size = geoms["half_size"]
        shapes = SHAPE_OF_KIND[model.geom_type]
        geoms["form"] = form = shapes[:, 0]
        half_size[:] = np.take_along_axis(model.geom_size, shapes[:, 1:], axis=1)
        half_size[form == CAPSULE, 2] += half_size[form == CAPSULE, 0]
        half_size[(form == PLANE)[:, None] & (half_size <= 0)] = ENDLESS_M
        half_size[form == PLANE, 2] = 0
        surface = (model.geom_dataid + model.nmesh * (model.geom_type == int(KIND.mjGEOM_HFIELD)))[form == MESH]
        for field in ("half_size", "first_node", "first_triangle", "leaves"):
            geoms[field][form == MESH] = getattr(self.meshes, field)[surface]

    def _paint(self, geoms: Geoms) -> None:
        model = self.model
        rgba = geoms["rgba"]
        texture = geoms["texture"]
        rgba[:] = model.geom_rgba
        texture[:] = -1
        with_material = np.flatnonzero(model.geom_matid >= 0)
        material = model.geom_matid[with_material]
        unset = (rgba[with_material] == UNSET_RGBA).all(axis=1)
        rgba[with_material[unset]] = model.mat_rgba[material[unset]]
        rgba[:] = rgba.clip(0, 1) ** (2, 2, 2, 1)
        rgba[model.geom_group >= FIRST_HIDDEN_GROUP, 3] = 0
        geoms["emission"][with_material] = model.mat_emission[material].clip(0)
        texture[with_material] = model.mat_texid[material, int(mujoco.mjtTextureRole.mjTEXROLE_RGB)]

        size = model.geom_size[with_material, :2]
        span = np.where(model.mat_texuniform[material, None] | (size <= 0), 1.0, size)
        geoms["repeats_per_m"][with_material] = model.mat_texrepeat[material] / (2 * span)
        # A pattern is projected along z, which suits only flat things. The rest take its mean colour.
        flat = np.isin(geoms["form"], (PLANE, BOX)) | (model.geom_type == int(KIND.mjGEOM_HFIELD))
        patterned = flat & np.append(model.tex_type == int(mujoco.mjtTexture.mjTEXTURE_2D), False)[texture]
        tinted = (texture >= 0) & ~patterned
        rgba[tinted, :3] *= self.texture_means[texture[tinted]]
        texture[tinted] = -1
        # A blank floor gives the eye nothing to judge distance or motion by.
        blank = (geoms["form"] == PLANE) & (texture < 0)
        texture[blank] = model.ntex
        geoms["repeats_per_m"][blank] = 1.0


def extend_floor(geoms: Geoms) -> None:
    """Draw the lowest level plane out to the horizon, as the physics treats it."""
    level = (geoms["form"] == PLANE) & (geoms["axes"][:, 2, 2] > 0.999) & (geoms["rgba"][:, 3] > 0)
    if level.any():
        geoms["half_size"][np.where(level, geoms["pos"][:, 2], np.inf).argmin(), :2] = ENDLESS_M


def linear_texels(pictures: list[Image.Image]) -> NDArray[np.float32]:
    return (np.array(pictures, np.float32).reshape(-1, TEXTURE_PIXELS, TEXTURE_PIXELS, 3) / np.float32(255)) ** 2


def texture_picture(model: mujoco.MjModel, index: int) -> Image.Image:
    height = model.tex_height[index]
    width = model.tex_width[index]
    channels = model.tex_nchannel[index]
    texels = model.tex_data[model.tex_adr[index] :][: height * width * channels].reshape(height, width, -1)
    picture = Image.fromarray(texels[:, :, [0, 1, 2] if channels >= 3 else [0, 0, 0]])
    return picture.resize((TEXTURE_PIXELS, TEXTURE_PIXELS), Image.Resampling.BOX)


def faint_tiles() -> Image.Image:
    picture = Image.fromarray(np.array([[255, 240], [240, 255]], np.uint8)).convert("RGB")
    return picture.resize((TEXTURE_PIXELS, TEXTURE_PIXELS), Image.Resampling.NEAREST)
