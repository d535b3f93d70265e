"""Draws an avatar for `lodur avatar check`: at rest with its matched bones, and in poses that show a wrong match."""

from math import cos, radians, sin

import mujoco
import numpy as np
from PIL import Image, ImageDraw

import lodur
from lodur.body import Rig
from lodur.motion import Avatar, Clip, Pose, Transforms
from lodur_harness.film.camera import project, render
from lodur_harness.film.scenery import Scenery
from lodur_harness.film.sheet import tile
from lodur_harness.film.skins import Painter, Skins
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import BARE_LEVEL

SIZE = (400, 400)
SIDE_COLOURS = {"_l": (255, 70, 60), "_r": (40, 130, 255)}
TRUNK_COLOUR = (255, 214, 60)
# For each pose: the pelvis's forward tilt and the muscles' angles, in degrees. A name with no side sets both.
POSES = {
    "Standing": (0, {"shoulder_out": 8, "elbow": 12}),
    "Left knee up, right hand up": (0, {
        "hip_flex_l": 80, "knee_l": 90, "shoulder_flex_r": 150, "shoulder_out": 15, "elbow_r": 30, "elbow_l": 90,
    }),
    "Crouching, looking left": (25, {
        "hip_flex": 95, "hip_out": 8, "knee": 90, "ankle_flex": 20, "waist_bend": 15, "neck_twist": 45,
        "neck_bend": -20, "shoulder_flex": 90, "shoulder_out": 10, "elbow": 40,
    }),
}  # fmt: skip


def avatar_sheet(avatar: Avatar) -> Image.Image:
    model = mujoco.MjModel.from_xml_string(BARE_LEVEL)
    scenery, painter = Scenery(model), Painter(avatar)
    floor = scenery.geoms(mujoco.MjData(model))
    floor["pos"][:, 2] = min(points[:, 2].min() for points, _ in avatar.vertices(avatar.rest))

    def picture(transforms: Transforms, shot: Shot) -> Image.Image:
        return render(scenery, floor, shot, SIZE, [Skins(painter, [transforms])])

    joints = avatar.joint_positions(avatar.rest)
    x, y, _ = joints["thigh_l"] - joints["thigh_r"]
    middle = (*joints["pelvis"][:2], floor["pos"][0, 2] + avatar.height / 2)
    front = Shot(middle, 1.7 * avatar.height, azimuth=np.degrees(np.arctan2(x, -y)), elevation=-5)
    pictures = [picture(avatar.rest, front)]
    _draw_bones(
        pictures[0], dict(zip(joints, project(np.array([*joints.values()]), front, SIZE).tolist(), strict=True))
    )

    floor["pos"][:, 2] = 0
    oblique = Shot((0, 0, 0.6 * avatar.height), 1.8 * avatar.height, azimuth=145, elevation=-10)
    pictures += [picture(avatar.transforms(_on_its_feet(*pose)), oblique) for pose in POSES.values()]
    return tile(pictures, ["At rest: its left is red, its right blue", *POSES], columns=4)


def _on_its_feet(tilt: float, degrees: dict[str, int]) -> Pose:
    angles = np.radians([degrees.get(name, degrees.get(name[:-2], 0)) for name in lodur.MUSCLES])
    rotation = np.array([cos(radians(tilt) / 2), 0, sin(radians(tilt) / 2), 0])
    joints = Clip(angles[None], np.zeros((1, 3)), rotation[None]).joint_positions()[0]
    sole = Rig().segments[lodur.REGIONS.index("foot_r")].shape
    return Pose(angles, np.array([0, 0, 2 * sole.size[2] - joints[:, 2].min()]), rotation)


def _draw_bones(picture: Image.Image, pixels: dict[str, list[float]]) -> None:
    pen = ImageDraw.Draw(picture)
    for segment in Rig().segments:
        if (end := pixels.get(segment.region)) is not None:
            colour = SIDE_COLOURS.get(segment.region[-2:], TRUNK_COLOUR)
            pen.line([*pixels.get(segment.parent or "pelvis", pixels["pelvis"]), *end], colour, 2)
            pen.circle(end, 4, colour, "black")
