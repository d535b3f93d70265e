"""One physics step of a lone puppet, as a formula for the SIMD compiler.

This is Featherstone's articulated-body algorithm, with all six-vectors (angular part first) taken about the
pelvis in world axes. Ground contacts and joint limits follow MuJoCo's soft model, in which each acts as an added
mass. MuJoCo iterates to find which are active; here each is active if its own spring and damper would push.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lodur.body import Rig
from lodur.core.model.anatomy import (
    CHEST,
    FOOT_L,
    FOOT_R,
    HAND_L,
    HAND_R,
    MUSCLE_COUNT,
    MUSCLE_REGION,
    PARENT,
    PELVIS,
    REGION_COUNT,
)
from lodur.mujoco.mannequin import SOLE_SOLREF
from lodur.training.engines.collision import CollisionModel, closest_points
from lodur.training.engines.state import BUMPS_PER_M

GRAVITY = np.array([0.0, 0.0, 9.81])
# Time constants and damping ratios: MuJoCo's default for a contact, and the mannequin's for a joint limit.
CONTACT_SOLREF, LIMIT_SOLREF = (0.02, 1.0), (0.012, 1.0)
IMPEDANCE = 0.95
ADDED_MASS = 16.0
DEEPEST_EDGE_M = 0.03  # a sole that lies farther under a step's edge is beside the step, and not on it
# Limbs meet each other through a plain spring, which must be soft enough to stay stable.
LIMB_SPRING, LIMB_DAMPER = 12000.0, 70.0
AXES = np.eye(3)


@dataclass
class _Link:
    position: Any
    rotation: Any
    velocity: Any
    bias_acceleration: Any  # its acceleration if no joint accelerated
    inertia: Any = field(default_factory=lambda: np.zeros((6, 6), object))
    load: Any = field(default_factory=lambda: np.zeros(6, object))


def step(collision: CollisionModel, state: dict[str, Any]) -> dict[str, Any]:
    parts, axes = _kinematics(state)
    for region, part in parts.items():
        _add_mass(state, region, part)
    for pair in collision.pairs:
        _collide_limbs(collision, state, parts, *pair)
    touches = [_sphere_touch(state, parts[region], region, *sphere) for region, *sphere in collision.spheres]
    touches += [_edge_touch(state, parts[region], region, *ends) for region, *ends in collision.rims]
    contacts = [_ground_contact(collision, state, parts, *touch) for touch in touches]
    torques, joint_loads, joint_masses = zip(
        *(_joint_forces(collision, state, each) for each in range(MUSCLE_COUNT)), strict=True
    )
    changes, joint_acceleration = _solve(parts, axes, joint_loads, joint_masses)

    touch_n: Any = [0.0] * REGION_COUNT
    for region, point, normal, mass, lacking in contacts:
        touch_n[region] += mass * ((lacking - _at(changes[region], point)) @ normal)
    root = changes[PELVIS]
    acceleration = np.array([*root[3:], *root[:3] @ parts[PELVIS].rotation, *joint_acceleration])
    speed = state["speed"] + acceleration * state["timestep_s"]
    pose = _advance(state["pose"], speed, state["timestep_s"])
    return {"pose": pose, "speed": speed, "torque_nm": torques, "touch_n": touch_n}


def _kinematics(state: dict[str, Any]) -> tuple[dict[int, _Link], list[Any]]:
    w, skew = state["pose"][3], _skew(state["pose"][4:7])
    rotation = AXES + 2.0 * (skew * w + skew @ skew)
    angular_velocity = np.array([*rotation @ state["speed"][3:6], 0.0, 0.0, 0.0])
    parts = {
        PELVIS: _Link(np.zeros(3, object), rotation, angular_velocity, np.array([0, 0, 0, *_gravity(state)], object))
    }
    axes, rig = [], Rig()
    for muscle, region in enumerate(MUSCLE_REGION.tolist()):
        if region not in parts:
            parent = parts[PARENT[region]]
            position = parent.position + parent.rotation @ (
                np.array(rig.segments[region].joint_in_parent) * state["size"]
            )
            parts[region] = _Link(position, parent.rotation, parent.velocity, parent.bias_acceleration)
        part, local = parts[region], np.array(rig.joints[muscle].axis)
        axis = part.rotation @ local
        axes.append(np.array([*axis, *_cross(part.position, axis)]))
        added, (angular_velocity, linear) = axes[-1] * state["speed"][6 + muscle], np.split(part.velocity, 2)
        turning = np.array(
            [*_cross(angular_velocity, added[:3]), *_cross(angular_velocity, added[3:]) + _cross(linear, added[:3])]
        )
        part.bias_acceleration = part.bias_acceleration + turning
        part.velocity = part.velocity + added
        sine, cosine = state["pose"][7 + muscle].sin_cos()
        along = np.outer(local, local)
        part.rotation = part.rotation @ (along + (AXES - along) * cosine + _skew(local) * sine)
    return parts, axes


def _add_mass(state: dict[str, Any], region: int, part: _Link) -> None:
    segment, mass_scale = Rig().segments[region], state["mass_scale"] * state["present"][region]
    centre = part.position + part.rotation @ (np.array(segment.centre_of_mass) * state["size"])
    turning = (
        part.rotation * (np.array(segment.inertia) * (mass_scale * state["size"] * state["size"]))
    ) @ part.rotation.T
    angular_velocity, mass = part.velocity[:3], mass_scale * segment.mass_kg
    part.inertia[:3, :3] += turning
    part.load[:3] += turning @ part.bias_acceleration[:3] + _cross(angular_velocity, turning @ angular_velocity)
    _add_point_mass(part, centre, [mass] * 3)
    applied = {CHEST: state["push_n"], HAND_L: state["left_hand_pull_n"], HAND_R: state["hand_pull_n"]}.get(region, 0.0)
    _push(part, centre, _bias_acceleration_at(part, centre) * -mass + applied)


def _spring_and_damper(state: dict[str, Any], solref: Any) -> tuple[Any, Any]:
    """As in MuJoCo, a time constant is at least two steps."""
    rate = 1.0 / (state["timestep_s"] * 2.0).clamp(float(solref[0]), 1.0)
    return rate * rate * float(1.0 / (IMPEDANCE * solref[1] ** 2)), rate * (2.0 / IMPEDANCE)


def _gravity(state: dict[str, Any]) -> Any:
    return GRAVITY * (1.0 + state["extra_gravity"])


def _sphere_touch(state: dict[str, Any], part: _Link, region: int, centre: Any, radius: float) -> tuple[Any, ...]:
    point = part.position + (part.rotation @ centre - AXES[2] * radius) * state["size"]
    return region, point, *_ground_gap(state, *point + state["pose"][:3])


def _edge_touch(state: dict[str, Any], part: _Link, region: int, start: Any, end: Any) -> tuple[Any, ...]:
    """Where one side of a sole crosses the nearest step's edge. A foot that overhangs tips about that point."""
    start, span = part.position + part.rotation @ start * state["size"], part.rotation @ (end - start) * state["size"]
    start_x, tread = start[0] + state["pose"][0], state["tread_m"].clamp(0.01, 100.0)
    outward = (start_x > 0.0).select(1.0, -1.0)
    steps = (state["hill_m"] - (start_x + 0.5 * span[0]) * outward) * (1.0 / tread)
    edge = (steps - 0.5).ceil().clamp(0.0, state["step_count"] - 1.0)
    across = (span[0] * span[0] > 1e-6).select(span[0], 1e-3)
    share = (outward * (state["hill_m"] - edge * tread) - start_x) * (1.0 / across)
    point, rise = start + span * share.clamp(0.0, 1.0), (span[2] * (1.0 / across)).clamp(-1.5, 1.5)
    upward = 1.0 / (rise * rise + 1.0).sqrt()
    gap = (point[2] + state["pose"][2] - state["riser_m"] * (edge + 1.0)) * upward
    # A sole that slopes down toward the top of the step meets it with a corner first.
    has_steps, is_propped = state["step_count"] * (1.0 - state["is_ramp"]) > 0.5, rise * outward < 0.02
    for condition in (has_steps, is_propped, share > 0.0, share < 1.0, gap > -DEEPEST_EDGE_M):
        gap = condition.select(gap, 1.0)
    return region, point, gap, np.array([-rise * upward, 0.0, upward])


def _ground_contact(
    collision: CollisionModel, state: dict[str, Any], parts: dict[int, _Link], region: int, point: Any, gap: Any,
    normal: Any,
) -> tuple[Any, ...]:  # fmt: skip
    part = parts[region]
    own = SOLE_SOLREF if region in (FOOT_L, FOOT_R) else CONTACT_SOLREF
    spring, damper = _spring_and_damper(state, np.mean([own, CONTACT_SOLREF], axis=0))
    wanted = (_at(part.velocity, point) + state["speed"][:3]) * -damper - normal * (gap * spring)
    pressing = wanted @ normal
    sliding = wanted - normal * pressing
    mass = state["mass_scale"] * (ADDED_MASS * collision.effective_kg[region])
    mass = (state["present"][region] > 0.5).select((gap < 0.0).select((pressing > 0.0).select(mass)))
    friction_mass = mass * (state["friction"] * pressing / (sliding @ sliding + 1e-6).sqrt()).clamp(0.0, 0.5)
    bias_acceleration = _bias_acceleration_at(part, point) - _gravity(state)
    lacking, lever = wanted - bias_acceleration, np.array([*_cross(point, normal), *normal])
    _add_point_mass(part, point, [friction_mass] * 3)
    part.inertia += np.outer(lever, lever * (mass - friction_mass))
    _push(part, point, lacking * friction_mass + normal * ((mass - friction_mass) * (lacking @ normal)))
    return region, point, normal, mass, lacking


def _ground_gap(state: dict[str, Any], x: Any, y: Any, z: Any) -> tuple[Any, Any]:
    """A point's distance from the ground of `ground_m`, and the normal there. Inside a step, the nearer face counts."""
    outward, is_ramp = (x > 0.0).select(1.0, -1.0), state["is_ramp"] > 0.5
    tread, riser = state["tread_m"].clamp(0.01, 100.0), state["riser_m"]
    steps = (state["hill_m"] - x * outward) * (1.0 / tread)
    climbed = is_ramp.select(steps, steps.ceil()).clamp(0.0, state["step_count"])
    ramp_slope = is_ramp.select((steps > 0.0).select((steps < state["step_count"]).select(riser * (1.0 / tread))))
    (sin_x, cos_x), (sin_y, cos_y), bump = (x * BUMPS_PER_M).sin_cos(), (y * BUMPS_PER_M).sin_cos(), state["bump_m"]
    above = z - state["slope"] * x - riser * climbed - bump * sin_x * sin_y
    rise_x = state["slope"] - ramp_slope * outward + bump * BUMPS_PER_M * cos_x * sin_y
    rise_y = bump * BUMPS_PER_M * sin_x * cos_y
    upward = 1.0 / (rise_x * rise_x + rise_y * rise_y + 1.0).sqrt()
    behind_riser = is_ramp.select(100.0, (climbed > 0.5).select((steps - climbed + 1.0) * tread, 100.0))
    at_riser = behind_riser < -above
    normal = [
        at_riser.select(outward, -rise_x * upward),
        at_riser.select(0.0, -rise_y * upward),
        at_riser.select(0.0, upward),
    ]
    return at_riser.select(-behind_riser, above * upward), np.array(normal)


def _collide_limbs(
    collision: CollisionModel, state: dict[str, Any], parts: dict[int, _Link], one: int, other: int
) -> None:
    ends = [
        parts[region].position + parts[region].rotation @ end * state["size"]
        for region in (one, other)
        for end in collision.capsules[region][:2]
    ]
    here, there = closest_points(*ends)
    distance = ((here - there) @ (here - there) + 1e-8).sqrt()
    normal = (here - there) * (1.0 / distance)
    depth = state["size"] * (collision.capsules[one][2] + collision.capsules[other][2]) - distance
    relative = _at(parts[one].velocity - parts[other].velocity, here)
    parting = relative @ normal
    mass = state["mass_scale"] / (1.0 / collision.effective_kg[one] + 1.0 / collision.effective_kg[other])
    newtons = (mass * (LIMB_SPRING * depth - LIMB_DAMPER * parting)).clamp(0.0, 3000.0)
    newtons = (state["present"][one] * state["present"][other] > 0.5).select((depth > 0.0).select(newtons))
    force, sliding = normal * newtons, relative - normal * parting
    if collision.limb_friction:
        drag = collision.limb_friction * newtons / (sliding @ sliding + 1e-6).sqrt()
        drag = drag.clamp(0.0, mass * (0.5 / state["timestep_s"]))
        force = force - sliding * drag
    _push(parts[one], here, force)
    _push(parts[other], here, -force)


def _joint_forces(collision: CollisionModel, state: dict[str, Any], muscle: int) -> tuple[Any, Any, Any]:
    """The muscle's torque, all the torque on the joint, and the inertia that the joint adds."""
    joint, angle, speed = Rig().joints[muscle], state["pose"][7 + muscle], state["speed"][6 + muscle]
    target, stiffness, damping, least, most = state["drives"][:, muscle]
    asked = stiffness * (target - angle) - damping * speed
    torque_scale, torque = state["mass_scale"] * state["size"], asked.clamp(least, most)
    implicit = (asked > least).select((asked < most).select(damping)) + torque_scale * joint.damping

    beyond = angle - angle.clamp(*joint.range_rad)
    spring, damper = _spring_and_damper(state, LIMIT_SOLREF)
    wanted = -spring * beyond - damper * speed
    is_stopped = beyond * wanted < 0.0
    stop = is_stopped.select(torque_scale * (ADDED_MASS * collision.effective_inertia[muscle]))
    load = torque - torque_scale * joint.damping * speed + stop * wanted
    return torque, load, torque_scale * joint.armature + state["timestep_s"] * implicit + stop


def _solve(parts: dict[int, _Link], axes: list[Any], loads: Any, masses: Any) -> tuple[dict[int, Any], list[Any]]:
    """How each link's acceleration differs from its bias acceleration, and each joint's acceleration."""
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


def _advance(pose: Any, speed: Any, dt: Any) -> list[Any]:
    w, axis, half = pose[3], pose[4:7], speed[3:6] * (dt * 0.5)
    turned = np.array([w - axis @ half, *axis + half * w + _cross(axis, half)])
    turned = turned * (1.0 / (turned @ turned).sqrt())
    return [*pose[:3] + speed[:3] * dt, *turned, *pose[7:] + speed[6:] * dt]


def _add_point_mass(part: _Link, point: Any, masses: Any) -> None:
    for axis, mass in zip(AXES, masses, strict=True):
        lever = np.array([*_cross(point, axis), *axis])
        part.inertia += np.outer(lever, lever * mass)


def _push(part: _Link, point: Any, force: Any) -> None:
    part.load -= np.array([*_cross(point, force), *force])


def _at(motion: Any, point: Any) -> Any:
    return motion[3:] + _cross(motion[:3], point)


def _bias_acceleration_at(part: _Link, point: Any) -> Any:
    return _at(part.bias_acceleration, point) + _cross(part.velocity[:3], _at(part.velocity, point))


def _symmetric(matrix: Any) -> Any:
    """Mirrors the lower triangle, so that the compiler can drop the code for the upper."""
    return np.where(np.tri(6, dtype=bool), matrix, matrix.T)


def _skew(vector: Any) -> Any:
    x, y, z = vector
    return np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])


def _cross(a: Any, b: Any) -> Any:
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
