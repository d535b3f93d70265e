"""The rig as MJCF. It is a model of its own, so a level's defaults cannot leak into it."""

from collections.abc import Iterable
from functools import lru_cache

import mujoco

from lodur.body import Rig, Segment
from lodur.core.model.anatomy import FOOT_L, FOOT_R, REFERENCE_HEIGHT_M, REGIONS
from lodur.host.settings import FRICTION
from lodur.host.shapes import SOLID

# MuJoCo lets a rolling foot slide at a speed that goes with the contact's time constant. This mixes with a floor's
# default to 0.011 s, and MuJoCo raises that to two steps.
SOLE_SOLREF = (0.002, 1.4)
SKIN_RGBA = (0.87, 0.72, 0.56, 1.0)
CLOTH_RGBA = (0.20, 0.47, 0.62, 1.0)
TROUSER_RGBA = (0.23, 0.26, 0.33, 1.0)
DARK_RGBA = (0.10, 0.10, 0.12, 1.0)
_COLOURS = {"chest": CLOTH_RGBA, "abdomen": CLOTH_RGBA, "upper_arm": CLOTH_RGBA, "foot": DARK_RGBA}
_COLOURS |= dict.fromkeys(("pelvis", "thigh", "shin"), TROUSER_RGBA)

# For looks alone: a radius, two ends and a colour, on the reference body. The face shows where it looks.
_TRIMMINGS: dict[str, list[tuple[float, tuple[float, ...], tuple[float, ...]]]] = {
    "head": [
        (0.042, (0, 0, -0.02, 0, 0, 0.06), SKIN_RGBA),
        (0.013, (0.096, 0, 0.122, 0.102, 0, 0.11), SKIN_RGBA),
        (0.011, (0.083, 0.032, 0.146, 0.083, 0.032, 0.152), DARK_RGBA),
        (0.011, (0.083, -0.032, 0.146, 0.083, -0.032, 0.152), DARK_RGBA),
    ],
    "chest": [
        (0.052, (0, -0.175, 0.168, 0, 0.175, 0.168), CLOTH_RGBA),
        *((0.112, (0, y, 0.1, 0, 0.6 * y, -0.02), CLOTH_RGBA) for y in (-0.042, 0.042)),
    ],
    "abdomen": [(0.103, (0, y, 0.06, 0, y, 0.2), CLOTH_RGBA) for y in (-0.032, 0.032)],
}

_HEAD = f"""<mujoco><compiler angle="radian" inertiafromgeom="false"/><default>
<geom contype="{SOLID}" conaffinity="{SOLID}" friction="{FRICTION}"/>
<joint limited="true" solreflimit="0.012 1"/></default>"""


def puppet_spec(rig: Rig, trimmed: bool) -> mujoco.MjSpec:
    return _spec(*_puppet(rig, trimmed))


def reserve_spec(prefixes: list[tuple[str, list[str]]], trimmed: bool) -> mujoco.MjSpec:
    """Takes the prefix of each puppet's names, and those of the spare limbs that follow it.

    Arms and legs have the same joints and kinds of shape, so one spare can stand in for any.
    """
    rig = Rig()
    puppet, motors = _puppet(rig, trimmed)
    spare = _body(rig, next(segment for segment in rig.segments if segment.region == "thigh_l"), False, is_free=True)
    bodies = (_named(puppet, own) + "".join(_named(spare, each) for each in spares) for own, spares in prefixes)
    return _spec("".join(bodies), "".join(_named(motors, own) for own, _ in prefixes))


@lru_cache(maxsize=64)
def pattern(rig: Rig, trimmed: bool) -> mujoco.MjModel:
    """One puppet compiled alone. Its numbers are copied into a slot, so the level is never recompiled."""
    return puppet_spec(rig, trimmed).compile()


def _spec(bodies: str, motors: str) -> mujoco.MjSpec:
    return mujoco.MjSpec.from_string(f"{_HEAD}<worldbody>{bodies}</worldbody><actuator>{motors}</actuator></mujoco>")


def _named(text: str, prefix: str) -> str:
    return text.replace(' name="', f' name="{prefix}').replace(' joint="', f' joint="{prefix}')


def _puppet(rig: Rig, trimmed: bool) -> tuple[str, str]:
    """The MJCF of a puppet's bodies, and that of its motors."""
    pelvis = next(segment for segment in rig.segments if segment.parent is None)
    motors = "".join(
        f'<general name="{joint.muscle}" joint="{joint.muscle}" biastype="affine" gainprm="0" '
        f'forcelimited="true" forcerange="{-joint.torque_nm[0]} {joint.torque_nm[1]}"/>'
        for joint in rig.joints
    )
    return _body(rig, pelvis, trimmed, is_free=True), motors


def _body(rig: Rig, segment: Segment, trimmed: bool, is_free: bool = False) -> str:
    name, shape = segment.region, segment.shape
    hinges = (
        f'<joint name="{joint.muscle}" axis="{_text(joint.axis)}" range="{_text(joint.range_rad)}" '
        f'armature="{joint.armature}" damping="{joint.damping}"/>'
        for joint in rig.joints
        if joint.region == name
    )
    size = rig.height / REFERENCE_HEIGHT_M
    trimmings = (
        f'<geom type="capsule" contype="0" conaffinity="0" size="{radius * size}" '
        f'fromto="{_text(end * size for end in ends)}" rgba="{_text(rgba)}"/>'
        for radius, ends, rgba in (_TRIMMINGS.get(name, []) if trimmed else [])
    )
    colour = _COLOURS.get(name.removesuffix("_l").removesuffix("_r"), SKIN_RGBA)
    solref = f' solref="{_text(SOLE_SOLREF)}"' if name in (REGIONS[FOOT_L], REGIONS[FOOT_R]) else ""
    return "".join(
        [
            f'<body name="{name}" pos="{_text(segment.joint_in_parent)}">',
            '<freejoint name="root" align="false"/>' if is_free else "".join(hinges),
            f'<inertial pos="{_text(segment.centre_of_mass)}" mass="{segment.mass_kg}" ',
            f'diaginertia="{_text(segment.inertia)}"/>',
            f'<geom name="{name}" type="{shape.kind}" size="{_text(shape.size)}" pos="{_text(shape.centre)}" ',
            f'zaxis="{"0 1 0" if shape.axis == "y" else "0 0 1"}" rgba="{_text(colour)}"{solref}/>',
            *trimmings,
            *(_body(rig, child, trimmed) for child in rig.segments if child.parent == name),
            "</body>",
        ]
    )


def _text(numbers: Iterable[float]) -> str:
    return " ".join(map(str, numbers))
