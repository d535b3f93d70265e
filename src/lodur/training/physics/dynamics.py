"""One physics step of a lone puppet, as a formula over lanes.

This is Featherstone's articulated-body algorithm, with all six-vectors (angular part first) taken about the
pelvis in world axes. Ground contacts and joint limits follow MuJoCo's soft model, in which each acts as an added
mass. MuJoCo iterates to find which are active; here each is active if its own spring and damper would push.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lodur.body import Rig
from lodur.core.model.anatomy import CHEST, MUSCLE_COUNT, MUSCLE_REGION, PARENT, PELVIS, REGION_COUNT
from lodur.training.physics.shapes import Outline, closest_points
from lodur.training.physics.worlds import BUMPS_PER_M, TIMESTEP_S

GRAVITY = np.array([0.0, 0.0, 9.81])
# MuJoCo's defaults for a contact, and the mannequin's for a joint limit, as spring and damper rates.
CONTACT_SPRING, CONTACT_DAMPER, LIMIT_SPRING, LIMIT_DAMPER = 2630.0, 105.0, 7310.0, 175.0
ADDED_MASS = 16.0
# Limbs meet each other through a plain spring, which must be soft enough to stay stable.
LIMB_SPRING, LIMB_DAMPER = 12000.0, 70.0
AXES = np.eye(3)


@dataclass
class _Part:
    position: Any
    rotation: Any
    velocity: Any
    drift: Any  # its acceleration if no joint accelerated
    inertia: Any = field(default_factory=lambda: np.zeros((6, 6), object))
    load: Any = field(default_factory=lambda: np.zeros(6, object))


def step(outline: Outline, now: dict[str, Any]) -> dict[str, Any]:
    parts, axes = _kinematics(now)
    for region, part in parts.items():
        _add_mass(now, region, part)
    for pair in outline.pairs:
        _collide_limbs(outline, now, parts, *pair)
    contacts = [_touch_ground(outline, now, parts, index) for index in range(len(outline.spheres))]
    torques, joint_loads, joint_masses = zip(*(_joint(outline, now, each) for each in range(MUSCLE_COUNT)), strict=True)
    changes, joint_acceleration = _solve(parts, axes, joint_loads, joint_masses)

    touch_n: Any = [0.0] * REGION_COUNT
    for region, point, drift, masses, wanted in contacts:
        touch_n[region] += masses[2] * (wanted - drift - _at(changes[region], point))[2]
    root = changes[PELVIS]
    speed = now["speed"] + TIMESTEP_S * np.array([*root[3:], *root[:3] @ parts[PELVIS].rotation, *joint_acceleration])
    return {"pose": _advance(now["pose"], speed), "speed": speed, "torque_nm": torques, "touch_n": touch_n}


def _kinematics(now: dict[str, Any]) -> tuple[dict[int, _Part], list[Any]]:
    w, skew = now["pose"][3], _skew(now["pose"][4:7])
    rotation = AXES + 2.0 * (skew * w + skew @ skew)
    spin = np.array([*rotation @ now["speed"][3:6], 0.0, 0.0, 0.0])
    parts = {PELVIS: _Part(np.zeros(3, object), rotation, spin, np.array([0.0, 0.0, 0.0, *GRAVITY], object))}
    axes, rig = [], Rig()
    for muscle, region in enumerate(MUSCLE_REGION.tolist()):
        if region not in parts:
            parent = parts[PARENT[region]]
            position = parent.position + parent.rotation @ (
                np.array(rig.segments[region].joint_in_parent) * now["size"]
            )
            parts[region] = _Part(position, parent.rotation, parent.velocity, parent.drift)
        part, local = parts[region], np.array(rig.joints[muscle].axis)
        axis = part.rotation @ local
        axes.append(np.array([*axis, *_cross(part.position, axis)]))
        added, (spin, linear) = axes[-1] * now["speed"][6 + muscle], np.split(part.velocity, 2)
        turning = np.array([*_cross(spin, added[:3]), *_cross(spin, added[3:]) + _cross(linear, added[:3])])
        part.drift = part.drift + turning
        part.velocity = part.velocity + added
        sine, cosine = now["pose"][7 + muscle].sin_cos()
        along = np.outer(local, local)
        part.rotation = part.rotation @ (along + (AXES - along) * cosine + _skew(local) * sine)
    return parts, axes


def _add_mass(now: dict[str, Any], region: int, part: _Part) -> None:
    segment, heft = Rig().segments[region], now["heft"] * now["present"][region]
    centre = part.position + part.rotation @ (np.array(segment.centre_of_mass) * now["size"])
    turning = (part.rotation * (np.array(segment.inertia) * (heft * now["size"] * now["size"]))) @ part.rotation.T
    spin, mass = part.velocity[:3], heft * segment.mass_kg
    part.inertia[:3, :3] += turning
    part.load[:3] += turning @ part.drift[:3] + _cross(spin, turning @ spin)
    _add_point_mass(part, centre, [mass] * 3)
    _push(part, centre, _drift_at(part, centre) * -mass + (now["push_n"] if region == CHEST else 0.0))


def _touch_ground(outline: Outline, now: dict[str, Any], parts: dict[int, _Part], index: int) -> tuple[Any, ...]:
    region, centre, radius = outline.spheres[index]
    part = parts[region]
    point = part.position + (part.rotation @ centre - AXES[2] * radius) * now["size"]
    x, y, z = point + now["pose"][:3]
    gap = z - now["slope"] * x - now["bump_m"] * (x * BUMPS_PER_M).sin_cos()[0] * (y * BUMPS_PER_M).sin_cos()[0]
    wanted = (_at(part.velocity, point) + now["speed"][:3]) * -CONTACT_DAMPER - AXES[2] * (gap * CONTACT_SPRING)
    along, across, normal = wanted
    mass = now["heft"] * (ADDED_MASS * outline.felt_kg[region])
    mass = (now["present"][region] > 0.5).choose((gap < 0.0).choose((normal > 0.0).choose(mass)))
    grip = (now["friction"] * normal / (along * along + across * across + 1e-6).sqrt()).clamp(0.0, 0.5)
    masses, drift = np.array([mass * grip, mass * grip, mass]), _drift_at(part, point) - GRAVITY
    _add_point_mass(part, point, masses)
    _push(part, point, masses * (wanted - drift))
    return region, point, drift, masses, wanted


def _collide_limbs(outline: Outline, now: dict[str, Any], parts: dict[int, _Part], one: int, other: int) -> None:
    ends = [
        parts[region].position + parts[region].rotation @ end * now["size"]
        for region in (one, other)
        for end in outline.capsules[region][:2]
    ]
    here, there = closest_points(*ends)
    distance = ((here - there) @ (here - there) + 1e-8).sqrt()
    normal = (here - there) * (1.0 / distance)
    depth = now["size"] * (outline.capsules[one][2] + outline.capsules[other][2]) - distance
    relative = _at(parts[one].velocity - parts[other].velocity, here)
    parting = relative @ normal
    mass = now["heft"] / (1.0 / outline.felt_kg[one] + 1.0 / outline.felt_kg[other])
    newtons = (mass * (LIMB_SPRING * depth - LIMB_DAMPER * parting)).clamp(0.0, 3000.0)
    newtons = (now["present"][one] * now["present"][other] > 0.5).choose((depth > 0.0).choose(newtons))
    force, sliding = normal * newtons, relative - normal * parting
    if outline.limb_friction:
        drag = (outline.limb_friction * newtons / (sliding @ sliding + 1e-6).sqrt()).clamp(0.0, mass / TIMESTEP_S / 2)
        force = force - sliding * drag
    _push(parts[one], here, force)
    _push(parts[other], here, -force)


def _joint(outline: Outline, now: dict[str, Any], muscle: int) -> tuple[Any, Any, Any]:
    """The muscle's torque, all the torque on the joint, and the inertia that the joint adds."""
    joint, angle, speed = Rig().joints[muscle], now["pose"][7 + muscle], now["speed"][6 + muscle]
    target, stiffness, damping, least, most = now["drives"][:, muscle]
    asked = stiffness * (target - angle) - damping * speed
    might, torque = now["heft"] * now["size"], asked.clamp(least, most)
    implicit = (asked > least).choose((asked < most).choose(damping)) + might * joint.damping

    beyond = angle - angle.clamp(*joint.range_rad)
    wanted = -LIMIT_SPRING * beyond - LIMIT_DAMPER * speed
    is_stopped = beyond * wanted < 0.0
    stop = is_stopped.choose(might * (ADDED_MASS * outline.felt_inertia[muscle]))
    load = torque - might * joint.damping * speed + stop * wanted
    return torque, load, might * joint.armature + TIMESTEP_S * implicit + stop


def _solve(parts: dict[int, _Part], axes: list[Any], loads: Any, masses: Any) -> tuple[dict[int, Any], list[Any]]:
    """How each part's acceleration differs from its drift, and each joint's acceleration."""
    responses: dict[int, tuple[Any, Any]] = {}
    for muscle in reversed(range(MUSCLE_COUNT)):
        region, axis = MUSCLE_REGION[muscle], axes[muscle]
        part = parts[region]
        momentum = _symmetric(part.inertia) @ axis
        mobility = 1.0 / (axis @ momentum + masses[muscle])
        coupling, free = responses[muscle] = momentum * mobility, (loads[muscle] - axis @ part.load) * mobility
        part.inertia, part.load = part.inertia - np.outer(momentum, coupling), part.load + momentum * free
        if muscle == 0 or MUSCLE_REGION[muscle - 1] != region:
            parts[PARENT[region]].inertia += part.inertia
            parts[PARENT[region]].load += part.load

    rows = np.c_[_symmetric(parts[PELVIS].inertia), -parts[PELVIS].load]
    for pivot in range(6):
        row = rows[pivot] * (1.0 / rows[pivot, pivot])
        rows = rows - np.outer(rows[:, pivot], row)
        rows[pivot] = row
    changes, accelerations = {PELVIS: rows[:, 6]}, []
    for muscle, region in enumerate(MUSCLE_REGION.tolist()):
        change, (coupling, free) = changes.get(region, changes[PARENT[region]]), responses[muscle]
        accelerations.append(free - coupling @ change)
        changes[region] = change + axes[muscle] * accelerations[-1]
    return changes, accelerations


def _advance(pose: Any, speed: Any) -> list[Any]:
    w, axis, half = pose[3], pose[4:7], speed[3:6] * (TIMESTEP_S / 2)
    turned = np.array([w - axis @ half, *axis + half * w + _cross(axis, half)])
    turned = turned * (1.0 / (turned @ turned).sqrt())
    return [*pose[:3] + speed[:3] * TIMESTEP_S, *turned, *pose[7:] + speed[6:] * TIMESTEP_S]


def _add_point_mass(part: _Part, point: Any, masses: Any) -> None:
    for axis, mass in zip(AXES, masses, strict=True):
        lever = np.array([*_cross(point, axis), *axis])
        part.inertia += np.outer(lever, lever * mass)


def _push(part: _Part, point: Any, force: Any) -> None:
    part.load -= np.array([*_cross(point, force), *force])


def _at(motion: Any, point: Any) -> Any:
    return motion[3:] + _cross(motion[:3], point)


def _drift_at(part: _Part, point: Any) -> Any:
    return _at(part.drift, point) + _cross(part.velocity[:3], _at(part.velocity, point))


def _symmetric(matrix: Any) -> Any:
    """Reading only one half lets the compiler drop the other."""
    return np.where(np.tri(6, dtype=bool), matrix, matrix.T)


def _skew(vector: Any) -> Any:
    x, y, z = vector
    return np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])


def _cross(a: Any, b: Any) -> Any:
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
