"""Samples the lifting expert's episodes: stooping and rising with a load, carrying one, and hauling one backward."""

from math import atan2, cos, sin, sqrt

from lodur.body.tracking.record import ROTATION
from lodur.body.tracking.skeleton import along, heading_of
from lodur.core.behaviour import stoop
from lodur.core.maths.vectors import (
    ZERO,
    add_scaled,
    approach,
    clamp,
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
from lodur.core.model.anatomy import (
    CHEST_LEAN,
    CHEST_TWIST,
    FLEX,
    HAND_L,
    HAND_R,
    HINGE,
    LIMB_MUSCLE,
    LIMB_SIDE,
    OUT,
    REFERENCE_MASS_KG,
    WAIST_BEND,
    WAIST_LEAN,
)
from lodur.core.model.clock import STEP_S
from lodur.jit import Record, kernel
from lodur.training.envs.env import chance, is_carrier, uniform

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
    ("haul_goal_n", "f8"),  # which that drifts to, as a body straightens out, rolls and snags
    ("haul_skew", "f8"),  # the sideways force over the level one
    ("haul_skew_goal", "f8"),
    ("haul_drift_s", "f8"),
    ("haul_damping", "f8"),
    ("haul_slope", "f8"),  # the downward force over the level one
    ("give_m", "f8"),  # by which the arms and the load stretch before it slides
    ("tether_m", "f8"),  # from the pelvis to the load, when the arms are just taut
    ("haul_speed", "f8"),
    ("haul_steer_rad", "f8"),  # from the load to the way that it is told to face
    ("load_bearing_rad", "f8"),
    ("slide_speed", "f8"),  # of the load, lagged
    ("circling_speed", "f8"),  # of the pelvis, to the left of the line to the load, lagged
    ("hauled_world", "f8", (3,)),
    ("haul_stoop", "f8"),
    ("haul_lift_n", "f8"),  # the weight of the limb that it holds, which it bears even with no pull
    ("is_hauling", "i8"),  # it has been going for long enough to be under way
]
HAUL_SHARE, HEAVIEST_LIFT_N, HARDEST_HAUL_N = 0.66, 240.0, 420.0
HAND_KG = 0.445
LOADING_N_S, HAUL_DAMPING, UNDER_WAY_S, SLIDE_LAG_S, HARDEST_PRESS_N = 700.0, 150.0, 3.5, 0.8, 110.0


@kernel
def sample_labour(env: Record) -> None:
    has_both = env.present[HAND_L] > 0.5 and env.present[HAND_R] > 0.5
    env.is_steered = is_carrier(env) and (env.has_terrain or chance(env, 0.7))
    is_haul = has_both and not is_carrier(env) and chance(env, HAUL_SHARE)
    env.haul_n = env.haul_goal_n = uniform(env, 0.03, 0.7) * HARDEST_HAUL_N * is_haul
    env.haul_skew = env.haul_skew_goal = env.circling_speed = 0.0
    env.haul_drift_s, env.haul_damping = uniform(env, 0.2, 1.2), uniform(env, 0.0, HAUL_DAMPING) * chance(env, 0.5)
    env.haul_slope, env.give_m = uniform(env, 0.3, 0.9), uniform(env, 0.08, 0.6)
    env.tether_m, env.load_bearing_rad, env.slide_speed = uniform(env, 0.6, 1.15), 0.0, 0.0
    env.haul_lift_n, env.is_hauling = uniform(env, 0.0, 220.0) * is_haul, 0
    env.haul_stoop, env.lean_share = uniform(env, 0.25, 0.6), uniform(env, 0.8, 1.15)
    env.stoop = env.stoop_goal = uniform(env, 0.0, 1.0) * chance(env, 0.5)
    env.lean_m = env.lifted_n = env.lifted_goal_n = 0.0
    env.left_share = uniform(env, 0.35, 0.65) if has_both else 1.0 * (env.present[HAND_L] > 0.5)
    env.move_chance, env.gesture_share = (0.88 if is_haul else 0.0), 0.0
    env.shove_share *= 0.3 * chance(env, 0.4)
    for muscle in range(LIMB_MUSCLE[0], LIMB_MUSCLE[2]):
        env.reference_strength[muscle] = 0.07 if is_haul else 0.85
    if env.is_steered:
        _sample_carry(env)


@kernel
def _sample_carry(env: Record) -> None:
    left, right = (env.present[HAND_L] - 1.0) * HAND_KG, (env.present[HAND_R] - 1.0) * HAND_KG
    share, is_shared = (max(left, 0.0) + max(right, 0.0)) / REFERENCE_MASS_KG, min(left, right) > 0.0
    env.stoop = env.stoop_goal = 0.0
    env.move_chance, env.top_speed = 0.88, env.top_speed * (1.0 - 1.3 * share)
    flex, elbow = uniform(env, 0.0, 0.6), uniform(env, 0.7, 1.2)
    for arm in range(2):
        first, is_laden = LIMB_MUSCLE[arm], (right if arm else left) > 0.0
        if is_shared:
            env.stance_rad[first + FLEX], env.stance_rad[first + HINGE] = flex, elbow
        elif is_laden:
            env.stance_rad[first + OUT] = 0.22
            env.stance_rad[WAIST_LEAN], env.stance_rad[CHEST_LEAN] = (
                -0.6 * share * LIMB_SIDE[arm],
                -0.4 * share * LIMB_SIDE[arm],
            )
    env.stance_rad[WAIST_BEND] = -0.6 * share * is_shared


@kernel
def place_load(env: Record, x: float, y: float, heading_rad: float) -> None:
    bearing_rad, tether_m = heading_rad + uniform(env, -0.5, 0.5), (env.tether_m - uniform(env, 0.0, 0.2)) * env.size
    store(env.hauled_world, (x + tether_m * cos(bearing_rad), y + tether_m * sin(bearing_rad), 0.0))


@kernel
def sample_labour_command(env: Record) -> None:
    env.stoop_per_s = uniform(env, 0.6, 1.4) * stoop.STOOP_PER_S
    kind, is_alike = uniform(env, 0.0, 1.0), env.haul_n > 0.0 or chance(env, 0.5)
    if env.haul_n > 0.0:
        env.stoop_goal = env.haul_stoop if env.is_going else uniform(env, 0.0, 0.7)
        env.command_left_s = uniform(env, 2.0, 5.0) if env.is_going else uniform(env, 0.7, 2.0)
        env.haul_speed, steer_rad = uniform(env, 0.45, 0.68), uniform(env, -1.1, 1.1) * chance(env, 0.8)
        env.haul_steer_rad = clamp(steer_rad, -stoop.WIDEST_HAUL_RAD, stoop.WIDEST_HAUL_RAD)
        store(env.command, stoop.haul_pace(env.haul_speed, 0.0, env.haul_steer_rad))
    else:
        env.stoop_goal = 1.0 if kind < 0.4 else 0.0 if kind < 0.65 else uniform(env, 0.0, 1.0)
        env.command_left_s = uniform(env, 0.8, 2.8)
        env.lifted_goal_n = uniform(env, 0.0, HEAVIEST_LIFT_N) * chance(env, 0.6 if env.stoop > 0.3 else 0.25)
        if env.stoop_goal > 0.3 and chance(env, 0.2):
            env.lifted_goal_n = -uniform(env, 0.0, HARDEST_PRESS_N)
        env.lifted_goal_n *= not is_carrier(env)
        store(env.command, ZERO)
    env.stance_rad[CHEST_TWIST] = 0.0 if is_alike else uniform(env, -0.5, 0.5)
    is_light = env.lifted_goal_n < 40.0 and not is_carrier(env)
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
    if env.is_steered:
        store(env.left_hand_pull_n, ZERO)
        store(env.hand_pull_n, ZERO)
        return
    env.is_hauling = env.haul_n > 0.0 and env.going_s > UNDER_WAY_S and env.pace[0] < -0.3
    env.stoop = approach(env.stoop, env.stoop_goal, env.stoop_per_s * STEP_S)
    env.lifted_n = approach(env.lifted_n, env.lifted_goal_n, LOADING_N_S * STEP_S)
    force = (0.0, 0.0, -env.lifted_n)
    if env.haul_n > 0.0 and env.unseen_s >= 0.0:
        toward = subtract(load(env.hauled_world), (env.pose[0], env.pose[1], 0.0))
        stretch_m, way = length(toward) / env.size - env.tether_m, unit(toward)
        slid_m = max(stretch_m - env.give_m, 0.0) * env.size
        store(env.hauled_world, add_scaled(load(env.hauled_world), way, -slid_m))
        circling = (env.speed[1] * way[0] - env.speed[0] * way[1]) / sqrt(env.size)
        env.circling_speed = ease(env.circling_speed, circling, 0.5)
        env.slide_speed = ease(env.slide_speed, min(slid_m / sqrt(env.size) / STEP_S, 1.5), SLIDE_LAG_S)
        if chance(env, STEP_S / env.haul_drift_s):
            least = 0.03 if env.going_s < UNDER_WAY_S or chance(env, 0.25) else 0.45
            env.haul_goal_n = (0.45 + 0.55 * env.terrain_level) * uniform(env, least, 1.0) * HARDEST_HAUL_N
            env.haul_skew_goal = uniform(env, -0.4, 0.4)
        env.haul_n = ease(env.haul_n, env.haul_goal_n, env.haul_drift_s)
        env.haul_skew = ease(env.haul_skew, env.haul_skew_goal, 0.3)
        level_n = env.haul_n - env.haul_damping * (dot(load(env.speed), way) / sqrt(env.size) + 0.4)
        level_n = max(level_n, 0.0) * ramp(stretch_m, 0.0, env.give_m)
        force = add_scaled(
            scale(way, level_n), (0.0, 0.0, -1.0), env.haul_slope * level_n + env.haul_lift_n * (1.0 - env.stoop)
        )
        force = add_scaled(force, (-way[1], way[0], 0.0), env.haul_skew * (level_n + 0.5 * env.haul_lift_n))
        heading = heading_of(load_quaternion(env.pose[ROTATION:]))
        ahead, aside, _ = along(heading, way)
        env.load_bearing_rad = atan2(aside, ahead)
        store(env.command, stoop.haul_pace(env.haul_speed, env.load_bearing_rad, env.haul_steer_rad))
    store(env.left_hand_pull_n, scale(force, env.left_share * env.mass_scale))
    store(env.hand_pull_n, scale(force, (1.0 - env.left_share) * env.mass_scale))
    lean_m = 0.0
    if env.unseen_s >= 0.0:
        ahead, _, up = along(heading_of(load_quaternion(env.pose[ROTATION:])), force)
        lean_m = stoop.lean_against(ahead / (9.81 * REFERENCE_MASS_KG), max(-up, 0.0) / (9.81 * REFERENCE_MASS_KG))
    lean_m = env.lean_share * lean_m + stoop.HAUL_LEAN_M * env.stepping
    env.lean_m = ease(env.lean_m, lean_m, stoop.LEAN_LAG_S)
    stoop.add_stoop(env.reference_rad, env.stoop, env.lean_m)
    for arm in range(2):
        env.reference_rad[LIMB_MUSCLE[arm] + FLEX] += env.stoop * stoop.FULL_PITCH_RAD
