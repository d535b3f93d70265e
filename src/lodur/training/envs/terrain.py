"""Samples the locomotion task's ground: kerbs, stairs, ramps and rough ground, on a curriculum."""

from math import pi, tau

from lodur.body.tracking.record import ANGLES, ROTATION
from lodur.body.tracking.skeleton import FIRST_LEG_MUSCLE, along, heading_of, pose_regions
from lodur.core.behaviour import footholds
from lodur.core.maths.vectors import clamp, load, load_quaternion
from lodur.core.model.anatomy import ANKLE_HEIGHT_M, FOOT_L, FOOT_R
from lodur.core.model.ground import GROUND_POINT_COUNT, GROUND_POINTS
from lodur.core.model.targets import CLIMBING, LIFTING
from lodur.jit import Record, kernel
from lodur.training.engines.state import MOST_STEPS, ground_m
from lodur.training.envs.env import chance, is_carrier, uniform

FIELDS = [
    *footholds.STATE,
    ("ground_heights", "f8", (GROUND_POINT_COUNT,)),
    ("has_terrain", "i8"),  # in this episode
    ("terrain_level", "f8"),  # of steps and of speed, 0..1: it rises with each episode survived, and drops after a fall
]
TERRAIN_SHARE, LADEN_TERRAIN_SHARE = 0.95, 0.55
MIDWAY_SHARE = 0.3
LEVEL_GAIN, LEVEL_LOSS = 0.08, 0.1
HIGHEST_KERB_M, HIGHEST_RISER_M, STEEPEST_RAMP, HIGHEST_BUMP_M = 0.29, 0.23, 0.42, 0.085


@kernel
def sample_terrain(env: Record) -> None:
    env.has_terrain = env.gait == CLIMBING and chance(env, TERRAIN_SHARE)
    if env.gait == LIFTING:
        env.has_terrain = is_carrier(env) and chance(env, LADEN_TERRAIN_SHARE)
    env.riser_m = env.step_count = env.is_ramp = env.hill_m = env.bump_m = 0.0
    if env.can_be_bumpy and chance(env, 0.15):
        env.bump_m = uniform(env, 0.0, 0.025) * env.size
    if not env.has_terrain:
        return
    kind, share = uniform(env, 0.0, 1.0), (0.3 + 0.7 * env.terrain_level) * uniform(env, 0.55, 1.0)
    env.tread_m, env.bump_m = uniform(env, 0.21, 0.41) * env.size, 0.0
    if kind < (0.4 if env.gait == LIFTING else 0.1):
        env.riser_m, env.step_count = share * HIGHEST_KERB_M * env.size, 1.0
    elif kind < 0.7:
        env.riser_m, env.step_count = share * HIGHEST_RISER_M * env.size, float(int(uniform(env, 3.0, MOST_STEPS + 1)))
    elif kind < 0.95 or not env.can_be_bumpy:
        env.tread_m, env.is_ramp, env.step_count = 0.5 * env.size, 1.0, MOST_STEPS
        env.riser_m = share * STEEPEST_RAMP * env.tread_m
    else:
        env.bump_m = share * HIGHEST_BUMP_M * env.size
    env.hill_m = env.step_count * env.tread_m + uniform(env, 0.6, 0.9) * env.size


@kernel
def sample_start(env: Record) -> tuple[float, float, float]:
    """x, y and the heading: mostly on level ground, and facing the hill's steps from below or above."""
    if env.step_count == 0.0:
        return uniform(env, -2.0, 2.0), uniform(env, -2.0, 2.0), uniform(env, 0.0, tau)
    if env.gait == CLIMBING and env.stepping == 0.0 and chance(env, MIDWAY_SHARE):  # as after getting up there
        return env.hill_m - uniform(env, 0.2, 0.8) * env.step_count * env.tread_m, 0.0, uniform(env, 0.0, tau)
    x = env.hill_m + uniform(env, 0.55, 1.4) * env.size if chance(env, 0.55) else uniform(env, -0.2, 0.2) * env.size
    aside = 1.4 if env.is_ramp and chance(env, 0.4) else 0.8 if chance(env, 0.6) else 0.2
    return x, uniform(env, -2.0, 2.0), pi + uniform(env, -aside, aside)


@kernel
def follow_ground(env: Record) -> None:
    """Sense the ground and plan the footholds, as a character does."""
    pelvis = load_quaternion(env.pose[ROTATION:])
    heading = cosine, sine = heading_of(pelvis)
    for index in range(GROUND_POINT_COUNT):
        ahead, left = GROUND_POINTS[index, 0] * env.size, GROUND_POINTS[index, 1] * env.size
        x, y = env.pose[0] + ahead * cosine - left * sine, env.pose[1] + ahead * sine + left * cosine
        env.ground_heights[index] = min(ground_m(env, x, y), env.pose[2])
    pose_regions(env, pelvis, env.pose[ANGLES:], FIRST_LEG_MUSCLE)
    left_x, _, left_z = along(heading, load(env.positions[FOOT_L]))
    right_x, _, right_z = along(heading, load(env.positions[FOOT_R]))
    floor = env.pose[2] / env.size - ANKLE_HEIGHT_M
    footholds.plan_footholds(env, env.ground_heights, (left_x, right_x), (floor + left_z, floor + right_z))


@kernel
def update_curriculum(env: Record, has_fallen: bool) -> None:
    if env.has_terrain or (env.running and env.is_steered) or env.gait == LIFTING:
        env.terrain_level = clamp(env.terrain_level + (-LEVEL_LOSS if has_fallen else LEVEL_GAIN), 0.0, 1.0)
