"""Lifts. A lift is a free body like any other object, which a bounded force holds level and on its way."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import atan2, cos, pi, sin

import mujoco
import numpy as np

from lodur.content.behaviours import Lifts
from lodur_harness.sandbox.objects.queries import objects_with
from lodur_harness.sandbox.physics.forces import clamp_length
from lodur_harness.sandbox.physics.spawning import turn
from lodur_harness.sandbox.physics.state import Floats, SandboxObject, Track, vector
from lodur_harness.sandbox.physics.world import BRIEF_S, PhysicsWorld

RESPONSE = 0.65  # radians of the spring's natural frequency in each frame; it would ring from about 1
MAX_ACCELERATION = 20.0  # m/s², so it carries twice its own weight
MAX_DOWNWARD = 1.5  # m/s², so that it does not bear down with all its weight on whoever is under it
MAX_ANGULAR_ACCELERATION = 60.0
MAX_CATCH_UP_M = 0.2  # limits its speed to about 3 m/s when something has held it back
AT_REST = 0.05  # m/s and rad/s
UPRIGHT_COSINE = 0.9


@contextmanager
def driving(physics: PhysicsWorld) -> Iterator[None]:
    """Applies each lift's force while the block steps the physics, and then moves its round trip on."""
    data = physics.data
    began = data.time
    driven = [(obj, lifts) for obj, lifts in objects_with(physics, Lifts) if obj.track or _settle(physics, obj, lifts)]
    for obj, lifts in driven:
        data.xfrc_applied[physics.body(obj)] += _wrench(physics, obj, lifts)
    try:
        yield
    finally:
        for obj, _ in driven:
            data.xfrc_applied[physics.body(obj)] = 0
    for obj, lifts in driven:
        if obj.on or _rise(lifts, obj.trip)[1]:
            obj.trip = (obj.trip + (data.time - began) / _round_trip_s(lifts)) % 1


def _travel_s(lifts: Lifts) -> float:
    return pi / 2 * lifts.height / lifts.speed


def _round_trip_s(lifts: Lifts) -> float:
    return 2 * (lifts.wait_s + _travel_s(lifts))


def _rise(lifts: Lifts, trip: float) -> tuple[float, float]:
    """Returns the height over the lower stop, and the upward speed. It waits, rises, waits and comes down."""
    is_returning, share = divmod(2 * trip, 1)
    angle = pi * max(share * _round_trip_s(lifts) / 2 - lifts.wait_s, 0.0) / _travel_s(lifts)
    sign = -1 if is_returning else 1
    return lifts.height * (1 - sign * cos(angle)) / 2, sign * lifts.speed * sin(angle)


def _settle(physics: PhysicsWorld, obj: SandboxObject, lifts: Lifts) -> bool:
    """Gives a lift its track, once it is upright, at rest and in nobody's hand. Returns whether it has one."""
    body = physics.body(obj)
    pose = physics.props.pose(obj.prop)
    axes = _axes(pose[3:])
    is_held = any(joint.end.body == body for joint in physics.mouse_joints.by_tab.values())
    if is_held or axes[2, 2] < UPRIGHT_COSINE or np.abs(physics.props.velocity(obj.prop)).max() > AT_REST:
        return False
    lower_stop = pose[:3] - (0, 0, _rise(lifts, obj.trip)[0])
    obj.track = Track(vector(lower_stop), atan2(axes[1, 0], axes[0, 0]))
    return True


def _wrench(physics: PhysicsWorld, obj: SandboxObject, lifts: Lifts) -> Floats:
    """Returns the force and torque of a critically damped spring, which also bears the lift's own weight."""
    assert obj.track
    model = physics.model
    body = physics.body(obj)
    pose = physics.props.pose(obj.prop)
    velocity = physics.props.velocity(obj.prop)
    frequency = RESPONSE / (BRIEF_S + model.opt.timestep)
    height, speed = _rise(lifts, obj.trip)

    offset = clamp_length(np.add(obj.track.lower_stop, (0, 0, height)) - pose[:3], MAX_CATCH_UP_M)
    acceleration = frequency**2 * offset + 2 * frequency * ((0, 0, speed) - velocity[:3])
    acceleration = clamp_length(acceleration, MAX_ACCELERATION)
    acceleration[2] = max(acceleration[2], -MAX_DOWNWARD)
    force = model.body_mass[body] * (acceleration - model.opt.gravity)

    tilt_local = np.zeros(3)
    mujoco.mju_subQuat(tilt_local, np.array(turn(obj.track.facing)), pose[3:])
    angular_local = clamp_length(frequency**2 * tilt_local - 2 * frequency * velocity[3:], MAX_ANGULAR_ACCELERATION)
    principal = _axes(model.body_iquat[body])
    torque = _axes(pose[3:]) @ principal @ (model.body_inertia[body] * (angular_local @ principal))
    return np.concatenate([force, torque])


def _axes(quaternion: Floats) -> Floats:
    """MuJoCo's own `xmat` is a step behind, but not after a restore, so a scrubbed run would not repeat with it."""
    axes = np.zeros(9)
    mujoco.mju_quat2Mat(axes, quaternion)
    return axes.reshape(3, 3)
