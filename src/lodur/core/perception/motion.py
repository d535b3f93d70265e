"""Estimates the body's velocity from one reported pose to the next."""

from lodur.core.maths.frames import centre_world
from lodur.core.maths.vectors import ZERO, Vector, add, add_scaled, clear, length, load, scale, store, subtract
from lodur.core.model.anatomy import ABDOMEN, CHEST, PELVIS
from lodur.core.model.clock import LONGEST_FRAME_S, STEP_S
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel


@kernel
def sense_velocity(me: CharacterRow, params: SpeciesRow, carry_s: float) -> None:
    """Take in a new pose. It was reported `carry_s` after the last step, so frames need not line up with steps."""
    trunk_world = scale(add(add(centre_world(me, CHEST), centre_world(me, ABDOMEN)), centre_world(me, PELVIS)), 1 / 3)
    span_s, velocity = me.pose_age_s + carry_s, load(me.velocity_world)
    if me.has_body and span_s > 0.0:
        prediction_error = add_scaled(subtract(trunk_world, load(me.trunk_world)), velocity, -span_s)
        # One jump in position is the host moving the body. A second in a row is real speed.
        has_teleported = length(prediction_error) > params.teleport_m
        if me.has_teleported or not has_teleported:
            store(me.velocity_world, add_scaled(velocity, prediction_error, 1.0 / (params.velocity_lag_s + span_s)))
        me.has_teleported = has_teleported
    store(me.trunk_world, trunk_world)
    me.pose_age_s = -carry_s


@kernel
def forget_motion(me: CharacterRow) -> None:
    """Its next pose is its first."""
    me.has_body = me.has_teleported = me.reported_mask = me.has_ground = me.stand_serial = 0
    me.has_surroundings = me.neighbour_count = 0
    me.airborne_s = me.mover_s = me.witnessed = me.effort = 0.0
    store(me.velocity_world, ZERO)
    clear(me.ground_velocity_world)


@kernel
def velocity_over_ground(me: CharacterRow) -> Vector:
    return subtract(load(me.velocity_world), load(me.ground_velocity_world))


@kernel
def time_motion(me: CharacterRow) -> None:
    if not me.has_body:
        return
    me.airborne_s = me.airborne_s + STEP_S if me.conscious and me.supporting_mask == 0 else 0.0
    me.pose_age_s += STEP_S
    if me.pose_age_s > LONGEST_FRAME_S + STEP_S:
        store(me.velocity_world, ZERO)  # the host has stopped reporting, and its last pose stands
