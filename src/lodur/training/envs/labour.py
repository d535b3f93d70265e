"""Samples the lifting expert's episodes: stooping and rising with a load, and hauling one backward along the ground."""

from math import atan2, cos, pi, sin, sqrt

from lodur.body.tracking.record import ROTATION
from lodur.body.tracking.skeleton import along, heading_of
from lodur.core.behaviour import stoop
from lodur.core.maths.vectors import (
    ZERO,
    add_scaled,
    approach,
    dot,
    ease,
    length,
    load,
    load_quaternion,
    ramp,
    scale,
    store,
    subtract,
    unit,
)
from lodur.core.model.anatomy import CHEST_TWIST, FLEX, HAND_L, HAND_R, HINGE, LIMB_MUSCLE, REFERENCE_MASS_KG
from lodur.core.model.clock import STEP_S
from lodur.jit import Record, kernel
from lodur.training.envs.env import chance, uniform

FIELDS = [
    ("stoop", "f8"),
    ("stoop_goal", "f8"),
    ("stoop_per_s", "f8"),
    ("lean_m", "f8"),
    ("lean_share", "f8"),  # a character judges its lean only roughly
    ("lifted_n", "f8"),
    ("lifted_goal_n", "f8"),
    ("left_share", "f8"),  # of the load
    ("haul_n", "f8"),  # the level force at which the hauled load slides; 0 in an episode of lifting
    ("haul_slope", "f8"),  # the downward force over the level one
    ("give_m", "f8"),  # by which the arms and the load stretch before it slides
    ("hauled_world", "f8", (3,)),
    ("haul_stoop", "f8"),
]
HAUL_SHARE, HEAVIEST_LIFT_N, HARDEST_HAUL_N = 0.55, 240.0, 420.0
LOADING_N_S, HAUL_DAMPING, TETHER_M = 700.0, 250.0, 1.2


@kernel
def sample_labour(env: Record) -> None:
    has_both = env.present[HAND_L] > 0.5 and env.present[HAND_R] > 0.5
    is_haul = has_both and chance(env, HAUL_SHARE)
    env.haul_n = (0.35 + 0.65 * env.terrain_level) * uniform(env, 0.35, 1.0) * HARDEST_HAUL_N * is_haul
    env.haul_slope, env.give_m = uniform(env, 0.45, 1.2), uniform(env, 0.1, 0.35)
    env.haul_stoop, env.lean_share = uniform(env, 0.25, 0.6), uniform(env, 0.8, 1.15)
    env.stoop = env.stoop_goal = uniform(env, 0.0, 1.0) * chance(env, 0.5)
    env.lean_m = env.lifted_n = env.lifted_goal_n = 0.0
    env.left_share = uniform(env, 0.35, 0.65) if has_both else 1.0 * (env.present[HAND_L] > 0.5)
    env.move_chance, env.gesture_share = (0.88 if is_haul else 0.0), 0.0
    env.shove_share *= 0.3 * chance(env, 0.4)


@kernel
def place_load(env: Record, x: float, y: float, heading_rad: float) -> None:
    bearing_rad, tether_m = heading_rad + uniform(env, -0.5, 0.5), (TETHER_M - uniform(env, 0.0, 0.3)) * env.size
    store(env.hauled_world, (x + tether_m * cos(bearing_rad), y + tether_m * sin(bearing_rad), 0.0))


@kernel
def sample_labour_command(env: Record) -> None:
    env.stoop_per_s = uniform(env, 0.6, 1.4) * stoop.STOOP_PER_S
    kind, is_alike = uniform(env, 0.0, 1.0), env.haul_n > 0.0 or chance(env, 0.5)
    if env.haul_n > 0.0:
        env.stoop_goal = env.haul_stoop if env.is_going else uniform(env, 0.0, 0.7)
        env.command_left_s = uniform(env, 2.0, 5.0) if env.is_going else uniform(env, 0.7, 2.0)
        turn = uniform(env, -0.5, 0.5) * chance(env, 0.6)
        store(env.command, (-uniform(env, 0.25, 0.7), uniform(env, -0.15, 0.15) * chance(env, 0.4), turn))
    else:
        env.stoop_goal = 1.0 if kind < 0.4 else 0.0 if kind < 0.65 else uniform(env, 0.0, 1.0)
        env.command_left_s = uniform(env, 0.8, 2.8)
        env.lifted_goal_n = uniform(env, 0.0, HEAVIEST_LIFT_N) * chance(env, 0.6 if env.stoop > 0.3 else 0.25)
        store(env.command, ZERO)
    env.stance_rad[CHEST_TWIST] = 0.0 if is_alike else uniform(env, -0.5, 0.5)
    is_light = env.lifted_goal_n < 40.0
    for arm in range(2):
        first = LIMB_MUSCLE[arm]
        if arm and is_alike:
            flex, elbow = env.stance_rad[LIMB_MUSCLE[0] + FLEX], env.stance_rad[LIMB_MUSCLE[0] + HINGE]
        elif env.haul_n > 0.0:
            flex, elbow = uniform(env, 0.2, 0.8), uniform(env, 0.0, 0.4)
        else:
            flex, elbow = uniform(env, -0.4, 1.3 if is_light else 0.3), uniform(env, 0.0, 1.2) * chance(env, 0.5)
        env.stance_rad[first + FLEX], env.stance_rad[first + HINGE] = flex, elbow


@kernel
def advance_labour(env: Record) -> None:
    """Adds the posture to the reference, and puts the load on the hands."""
    env.stoop = approach(env.stoop, env.stoop_goal, env.stoop_per_s * STEP_S)
    env.lifted_n = approach(env.lifted_n, env.lifted_goal_n, LOADING_N_S * STEP_S)
    force = (0.0, 0.0, -env.lifted_n)
    if env.haul_n > 0.0 and env.unseen_s >= 0.0:
        toward = subtract(load(env.hauled_world), (env.pose[0], env.pose[1], 0.0))
        stretch_m, way = length(toward) / env.size - TETHER_M, unit(toward)
        slid_m = max(stretch_m - env.give_m, 0.0) * env.size
        store(env.hauled_world, add_scaled(load(env.hauled_world), way, -slid_m))
        level_n = env.haul_n - HAUL_DAMPING * (dot(load(env.speed), way) / sqrt(env.size) + 0.4)
        level_n = max(level_n, 0.0) * ramp(stretch_m, 0.0, env.give_m)
        force = add_scaled(scale(way, level_n), (0.0, 0.0, -1.0), env.haul_slope * level_n)
        heading = heading_of(load_quaternion(env.pose[ROTATION:]))
        ahead, aside, _ = along(heading, way)
        if abs(atan2(aside, ahead)) > pi / 4:  # a character keeps its load in front
            env.command[2] = 0.4 if aside > 0.0 else -0.4
    store(env.left_hand_pull_n, scale(force, env.left_share * env.mass_scale))
    store(env.hand_pull_n, scale(force, (1.0 - env.left_share) * env.mass_scale))
    lean_m = 0.0
    if env.unseen_s >= 0.0:
        ahead, _, up = along(heading_of(load_quaternion(env.pose[ROTATION:])), force)
        lean_m = stoop.lean_against(ahead / (9.81 * REFERENCE_MASS_KG), -up / (9.81 * REFERENCE_MASS_KG))
    env.lean_m = ease(env.lean_m, env.lean_share * lean_m, stoop.LEAN_LAG_S)
    stoop.add_stoop(env.reference_rad, env.stoop, env.lean_m)
    for arm in range(2):
        env.reference_rad[LIMB_MUSCLE[arm] + FLEX] += env.stoop * stoop.FULL_PITCH_RAD
