"""Chooses the walking velocity: to a goal, off a hot floor or away from a threat, sparing a hurt leg."""

from math import atan2, cos, inf, pi, sin, sqrt

from lodur.core.behaviour.avoidance import avoid, drop_along, room_along
from lodur.core.behaviour.flight import flight_bearing_rad
from lodur.core.behaviour.footholds import (
    EDGE_M,
    STEEP_SLOPE,
    forget_footholds,
    plan_footholds,
    speed_allowed,
    speed_before_steps,
)
from lodur.core.behaviour.gait import (
    FASTEST,
    FASTEST_ASIDE,
    FASTEST_BACK,
    FASTEST_HOP,
    FASTEST_RUN,
    FASTEST_TURN,
    GAIT_BLEND_S,
    MOST_TRIM,
    advance_gait,
    is_beyond_a_walk,
    steered_pace,
    steered_run,
    trimmed,
)
from lodur.core.behaviour.root_motion import follow_root
from lodur.core.behaviour.route import ask_again
from lodur.core.behaviour.stance import can_stand, is_on_both_feet, leg_count
from lodur.core.behaviour.stoop import HAUL_STOOP, haul_pace
from lodur.core.behaviour.style import has_style, weave
from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import (
    LEFTWARD,
    ZERO,
    Vector,
    approach,
    clamp,
    ease,
    load,
    load_quaternion,
    ramp,
    rotate,
    store,
    subtract,
    wrapped,
)
from lodur.core.model.anatomy import ANKLE_HEIGHT_M, FOOT_L, FOOT_R, LEG_L, LIMB_ROOT, PELVIS
from lodur.core.model.behaviours import (
    BACK_AWAY,
    DRAG,
    FLEE,
    FOLLOW_PULL,
    IS_PURSUING,
    IS_STEPPING,
    LINE_UP,
    REEL,
    STAND,
    STEP_OFF,
)
from lodur.core.model.causes import IMPACT
from lodur.core.model.clock import STEP_S
from lodur.core.model.grips import HAULING
from lodur.core.model.objectives import WANT_MOVE
from lodur.core.model.parameters import Parameter, pose
from lodur.core.model.targets import CLIMBING, FOLLOWING, LIFTING, RUNNING, WALKING
from lodur.core.perception.motion import velocity_over_ground
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import Array, kernel

STATE = [
    ("facing_rad", "f8"),  # of the hips, without the wag of each step
    ("lameness", "f8"),  # 0..1, of the worse leg
    ("unbalance", "f8"),  # 0..1, fading
    ("carried_speed", "f8"),  # the steady speed that a game or a moving floor gives the body
    ("step_off_left_s", "f8"),  # for which the character keeps fleeing a hot floor
    ("flight_rad", "f8"),  # the bearing of that flight
    ("blocked_s", "f8"),  # counts up while it makes no way, and from below 0 while it backs off
    ("veer_rad", "f8"),  # off the line to the goal
    ("gait", "i8"),  # in `GAITS`
    ("settling_s", "f8"),  # until it goes back to the walk
]
PARAMETERS = [
    Parameter("walk_speed", 1.15, 0.2, FASTEST, "In m/s, for an objective with little pull"),
    Parameter("hurry_speed", 1.65, 0.2, FASTEST, "In m/s, for one with full pull"),
    Parameter("run_speed", FASTEST_RUN, FASTEST, FASTEST_RUN, "In m/s, the fastest that it can be asked to run"),
    Parameter("hop_speed", 0.6, 0.1, FASTEST_HOP, "In m/s"),
    Parameter("back_speed", 0.6, 0.1, FASTEST_BACK, "In m/s, backing away"),
    Parameter("turn_lag_s", 0.45, 0.1, 5, "Time constant of turning toward where it is going"),
    Parameter("limp_from_hurt", 0.08, 0, 1, "Pain or damage in a leg at which it starts to limp"),
    Parameter("limp_full_hurt", 0.5, 0, 1, "Pain or damage at which it limps in full"),
    Parameter("limp_slowing", 0.55, 0, 0.9, "Share of its speed that a full limp costs"),
    Parameter("step_off_score", 1.0, 0, 2, "Score of getting off a floor that burns or shocks"),
    Parameter("step_off_s", 0.7, 0.1, 10, "Time for which it carries on after the last painful step"),
    Parameter("back_away_threat", 0.65, 0, 2, "Threat from which it backs away"),
    Parameter("back_away_score", 0.45, 0, 2, "Score that a full threat adds to backing away"),
    Parameter("stagger_speed", 0.35, 0.05, 5, "Speed, in m/s, that it did not mean to have and that unbalances it"),
    Parameter("stagger_score", 0.6, 0, 2, "Score that full unbalance adds to staggering"),
    Parameter("stagger_s", 0.9, 0.1, 10, "Time for unbalance to pass"),
    pose("stagger_rad", "Added to standing, with arms out for balance", shoulder_flex=18, shoulder_out=32, elbow=30),
    Parameter("blocked_after_s", 1.0, 0.2, 60, "Time with no headway after which it backs off and veers"),
]
FACING_LAG_S, CARRIED_LAG_S, BACKING_OFF_S, VEER_RAD, BRAKING = 0.12, 1.5, 1.0, 1.1, 0.9
WAITING_SPEED, BURNING_SPEED = 0.12, 1.4
CROWDED_M, FAR_M, DODGING_S, CADENCE_QUIRK = 1.9, 100.0, 0.9, 0.03
LADEN_SHARE = 0.07
RUN_BRAKING, SETTLING_S, CLIMBING_PATIENCE, TRIM_LAG_S = 1.6, 0.6, 3.0, 2.0


@kernel
def sense_footing(me: CharacterRow, params: SpeciesRow) -> None:
    swing = wrapped(_heading_rad(me.rotation_world[PELVIS]) - me.facing_rad)
    me.facing_rad = wrapped(me.facing_rad + (swing if me.stepping == 0.0 else ease(0.0, swing, FACING_LAG_S)))

    left, right = _hurt_in(me, params, LEG_L), _hurt_in(me, params, LEG_L + 1)
    limp = clamp(left - right + params.habitual_limp, -1.0, 1.0)
    me.lameness, me.limp = max(left, right), approach(me.limp, limp, 2.0 * STEP_S)
    me.extra_cadence = params.cadence - 1.0
    me.cadence_quirk = CADENCE_QUIRK * (2.0 * me.quirks[3] - 1.0) * (1.0 - me.climbing)

    ahead, aside = _in_heading_frame(me, *velocity_over_ground(me)[:2])
    unintended_speed = sqrt((ahead / sqrt(me.size) - me.pace[0]) ** 2 + (aside / sqrt(me.size) - me.pace[1]) ** 2)
    me.carried_speed = ease(me.carried_speed, unintended_speed, CARRIED_LAG_S)
    is_at_ease = can_stand(me) and me.stepping == 0.0 and me.animating == 0.0 and me.supporting_mask != 0
    is_at_ease = is_at_ease and me.lifting == 0.0  # a stoop swings the trunk
    is_off = is_at_ease and unintended_speed > me.carried_speed + params.stagger_speed
    me.unbalance = 1.0 if is_off else max(me.unbalance - STEP_S / params.stagger_s, 0.0)

    is_left, is_right = _is_sole_hurt(me, params, FOOT_L), _is_sole_hurt(me, params, FOOT_R)
    if (is_left or is_right) and me.step_off_left_s == 0.0:
        # The character cannot see where the floor is cool, so it heads for the side of the unhurt foot.
        me.flight_rad = me.facing_rad + (0.0 if is_left and is_right else -0.6 if is_left else 0.6)
    me.step_off_left_s = params.step_off_s if is_left or is_right else max(me.step_off_left_s - STEP_S, 0.0)


@kernel
def should_back_away(me: CharacterRow, params: SpeciesRow) -> bool:
    """Whether a threat is strong enough to back away from, and has a direction. Looking comes first."""
    least = params.back_away_threat * (0.7 if me.chosen == BACK_AWAY else 1.0)
    x, y, _ = load(me.threat_toward_world)
    return bool(me.attention > least and x * x + y * y > 0.25 and leg_count(me) == 2 and me.heaviest != STAND)


@kernel
def take_steps(me: CharacterRow, params: SpeciesRow) -> None:
    _follow_ground(me)
    pace, is_going = ZERO, can_stand(me) and IS_STEPPING[me.chosen]
    if me.chosen == DRAG and (me.setting_down_s > 0.0 or me.errand != HAULING):
        is_going = False
    elif me.stoop > 0.0:  # it straightens up first
        is_going = is_going and me.stoop < (HAUL_STOOP + 0.15 if me.chosen == DRAG else 0.1)
    wants_run = bool(is_going and leg_count(me) == 2 and not me.is_steep and _needs_quick_feet(me, params))
    if not is_going:
        me.blocked_s, me.veer_rad = 0.0, 0.0
    elif me.chosen in (LINE_UP, DRAG):
        pace = _as_errand_asks(me, params, wants_run)
    elif IS_PURSUING[me.chosen]:
        pace = _follow_stick(me, params, wants_run) if me.intent == WANT_MOVE else _toward_goal(me, params, wants_run)
    elif me.chosen == STEP_OFF:
        pace = _steer(me, params, me.flight_rad, min(params.hurry_speed, _top_speed(me, params, params.hurry_speed)))
    elif me.chosen == BACK_AWAY:
        pace = _away_from_threat(me, params)
    else:
        pace = _in_haste(me, params, wants_run)
    # In a queue or at an edge it stands, and does not mark time.
    is_waiting = me.has_surroundings and abs(pace[0]) + abs(pace[1]) + 0.2 * abs(pace[2]) < WAITING_SPEED
    is_going = is_going and not is_waiting
    if not can_stand(me):
        store(me.pace, ZERO)
    if wants_run and params.sway > 0.0:
        pace = weave(me, params, pace)
    _trim_speed(me, pace if wants_run else ZERO)
    _follow_animation(me)
    _weigh_gaits(me, wants_run)
    if is_going or me.stepping > 0.0:
        advance_gait(me, pace, is_going, leg_count(me) == 1, bool(me.intent == WANT_MOVE or me.is_steep))
    else:
        store(me.pace, ZERO)


@kernel
def _needs_quick_feet(me: CharacterRow, params: SpeciesRow) -> bool:
    if not IS_PURSUING[me.chosen]:
        return me.chosen not in (STEP_OFF, BACK_AWAY) and me.load_share <= LADEN_SHARE
    if me.chosen in (LINE_UP, DRAG) or me.load_share > LADEN_SHARE:
        return not _is_labouring(me)
    is_crowded = False
    for index in range(me.neighbour_count):
        x, y, _ = subtract(load(me.neighbours[index]), load(me.position_world[PELVIS]))
        is_crowded |= x * x + y * y < CROWDED_M**2
    return bool(me.intent == WANT_MOVE or me.intent_speed > FASTEST * sqrt(me.size) or has_style(params) or is_crowded)


@kernel
def _as_errand_asks(me: CharacterRow, params: SpeciesRow, is_running: bool) -> Vector:
    x, y = me.step_velocity_world[0], me.step_velocity_world[1]
    ahead, aside = _in_heading_frame(me, x, y)
    turn_rad, top_speed = _turn_toward(me, me.step_facing_rad), _fastest(me, params, is_running)
    if me.chosen == DRAG:
        return haul_pace(sqrt(x * x + y * y), wrapped(turn_rad - me.haul_steer_rad), me.haul_steer_rad)
    if is_running:
        return steered_run(me, ahead, aside, turn_rad, top_speed, velocity_over_ground(me))
    if leg_count(me) == 2:
        return steered_pace(ahead, aside, turn_rad, top_speed)
    speed = sqrt(x * x + y * y)
    return _steer(me, params, atan2(y, x) if speed > 0.3 else me.step_facing_rad, speed if speed > 0.3 else 0.0)


@kernel
def _in_haste(me: CharacterRow, params: SpeciesRow, is_running: bool) -> Vector:
    """The pace of a character that flees, escapes, reels or is pulled."""
    if me.chosen == REEL:
        return _head_for(me, params, me.reel_rad, params.reel_speed, me.facing_rad, is_running)
    if me.chosen == FOLLOW_PULL:
        x, y, _ = load(me.pull_world)
        speed = params.follow_pull_speed * ramp(sqrt(x * x + y * y) / me.size, 0.1, 0.6)
        return _head_for(me, params, atan2(y, x), speed, atan2(y, x), is_running)
    bearing_rad, speed, left_m, is_routed = me.escape_rad, params.escape_speed, FAR_M, False
    if me.chosen == FLEE:
        bearing_rad, speed, is_routed = (
            flight_bearing_rad(me),
            min(params.flee_speed, me.corner_speed),
            me.is_routed != 0,
        )
        left_m = me.way_left_m if is_routed else FAR_M
        speed = min(speed, sqrt(2.0 * RUN_BRAKING * max(left_m - 0.2, 0.05)))
    bearing_rad, speed = avoid(me, params, bearing_rad, speed, left_m, is_routed)
    if me.flame_mask and drop_along(me, bearing_rad) < inf:  # it will need room to fall and roll
        speed = 0.0
    elif me.flame_mask:
        speed = min(speed, BURNING_SPEED)
    # A step back or aside gets it clear sooner than a turn does.
    is_dodging = me.chosen != FLEE and me.escaping_s < DODGING_S and cos(bearing_rad - me.facing_rad) < 0.5
    return _head_for(me, params, bearing_rad, speed, me.facing_rad if is_dodging else bearing_rad, is_running)


@kernel
def _head_for(
    me: CharacterRow, params: SpeciesRow, bearing_rad: float, speed: float, facing_rad: float, is_running: bool
) -> Vector:
    top_speed = _fastest(me, params, is_running)
    if not is_running:
        return _steer(me, params, bearing_rad, min(speed, top_speed))
    ahead, aside = _in_heading_frame(me, speed * cos(bearing_rad), speed * sin(bearing_rad))
    return steered_run(me, ahead, aside, _turn_toward(me, facing_rad), top_speed, velocity_over_ground(me))


@kernel
def _trim_speed(me: CharacterRow, pace: Vector) -> None:
    """Integral feedback on its speed. It acts only while the pace is steady, so that a start does not wind it up."""
    wanted, squared = trimmed(me, pace), pace[0] ** 2 + pace[1] ** 2
    unsettled = abs(wanted[0] - me.pace[0]) + abs(wanted[1] - me.pace[1])
    if not me.has_body or squared < 0.04:
        me.speed_trim = 0.0
    elif unsettled < 0.05 + 0.05 * sqrt(squared):
        ahead, aside = _in_heading_frame(me, *velocity_over_ground(me)[:2])
        shortfall = 1.0 - (ahead * pace[0] + aside * pace[1]) / (squared * sqrt(me.size))
        me.speed_trim = clamp(me.speed_trim + shortfall * STEP_S / TRIM_LAG_S, -MOST_TRIM, MOST_TRIM)
    else:
        me.speed_trim = ease(me.speed_trim, 0.0, TRIM_LAG_S / 4)  # the new pace will need another


@kernel
def _follow_animation(me: CharacterRow) -> None:
    if not (me.animating > 0.0 and me.has_animation_root and me.has_body):
        me.is_following_root = 0
        return
    place = me.animation_root[0], me.animation_root[1], _heading_rad(me.animation_root[3:])
    ground = me.ground_velocity_world[0], me.ground_velocity_world[1], me.ground_velocity_world[3]
    follow_root(me, place, load(me.position_world[PELVIS]), _heading_rad(me.rotation_world[PELVIS]), ground)


@kernel
def _weigh_gaits(me: CharacterRow, wants_run: bool) -> None:
    """Chooses the gait. Each but the walk lingers until the body has settled."""
    is_stepping, is_astride = me.stepping > 0.0, abs(me.foot_level[0] - me.foot_level[1]) > EDGE_M
    is_tilted = max(abs(me.foot_pitch_rad[0]), abs(me.foot_pitch_rad[1])) > STEEP_SLOPE
    must_climb = me.is_steep and (is_stepping or is_astride or is_tilted or me.crouch > 0.0)
    is_stopping = me.running > 0.0 and is_stepping and (me.intent == WANT_MOVE or not IS_STEPPING[me.chosen])
    must_run = wants_run or me.crouch > 0.0 or is_stopping
    me.settling_s = max(me.settling_s - STEP_S, 0.0)
    if not (is_on_both_feet(me) and (me.rising_s == 0.0 or must_climb)):
        me.gait = WALKING
    elif _is_labouring(me):
        me.gait, me.settling_s = LIFTING, SETTLING_S
    elif me.is_following_root and not (must_climb or wants_run):
        me.gait, me.settling_s = FOLLOWING, SETTLING_S
    elif is_beyond_a_walk(me) or (must_run and not must_climb):
        me.gait, me.settling_s = RUNNING, SETTLING_S
    elif must_climb:
        me.gait, me.settling_s = CLIMBING, SETTLING_S
    elif me.settling_s == 0.0 or (me.gait == LIFTING and IS_STEPPING[me.chosen]):
        me.gait = WALKING
    most = STEP_S / GAIT_BLEND_S
    me.running = approach(me.running, 1.0 if me.gait == RUNNING else 0.0, most)
    me.climbing = min(approach(me.climbing, 1.0 if me.gait == CLIMBING else 0.0, most), 1.0 - me.running)
    following = approach(me.following, 1.0 if me.gait == FOLLOWING else 0.0, most)
    me.following = min(following, 1.0 - me.running - me.climbing)
    lifting = approach(me.lifting, 1.0 if me.gait == LIFTING else 0.0, most)
    me.lifting = min(lifting, max(1.0 - me.running - me.climbing - me.following, 0.0))


@kernel
def _follow_ground(me: CharacterRow) -> None:
    if not (me.has_ground and is_on_both_feet(me)) or ((me.stoop > 0.0 or me.chosen == DRAG) and not _is_astride(me)):
        if me.is_uneven:
            forget_footholds(me)
        return
    lift = me.ground_velocity_world[2] * STEP_S / me.size
    me.base_level += lift
    me.foot_level[0] += lift
    me.foot_level[1] += lift
    (left, left_sole), (right, right_sole) = _ankle_and_sole(me, FOOT_L), _ankle_and_sole(me, FOOT_R)
    plan_footholds(me, me.ground_heights, (left, right), (left_sole, right_sole))


@kernel
def _is_labouring(me: CharacterRow) -> bool:
    is_stopping = me.gait == LIFTING and me.stepping > 0.0 and not IS_STEPPING[me.chosen]
    return bool(me.stoop > 0.0 or me.chosen == DRAG or me.load_share > LADEN_SHARE or is_stopping)


@kernel
def _is_astride(me: CharacterRow) -> bool:
    return bool(me.is_uneven and me.stepping == 0.0 and abs(me.foot_level[0] - me.foot_level[1]) > EDGE_M)


@kernel
def _ankle_and_sole(me: CharacterRow, foot: int) -> tuple[float, float]:
    left_x, left_y, _ = direction_in_world(me, PELVIS, LEFTWARD)
    x, y, _ = subtract(load(me.position_world[foot]), load(me.position_world[PELVIS]))
    return (x * left_y - y * left_x) / me.size, me.position_world[foot, 2] / me.size - ANKLE_HEIGHT_M


@kernel
def _toward_goal(me: CharacterRow, params: SpeciesRow, is_running: bool) -> Vector:
    x, y, _ = subtract(load(me.way_world), load(me.position_world[PELVIS]))
    distance = me.way_left_m / me.size
    speed = params.walk_speed + (params.hurry_speed - params.walk_speed) * ramp(me.intent_pull, 0.5, 1.0)
    speed *= params.cadence * params.stride
    top_speed = _top_speed(me, params, min(params.hurry_speed * params.cadence * params.stride, FASTEST))
    if me.intent_speed > 0.0:
        speed, top_speed = me.intent_speed / sqrt(me.size), _fastest(me, params, is_running)
    speed = min(speed, top_speed, sqrt(2.0 * (RUN_BRAKING if is_running else BRAKING) * max(distance - 0.2, 0.05)))
    if me.has_body and _is_backing_off(me, params):
        ask_again(me)
        return -0.4, 0.0, 0.0
    wanted_rad = atan2(y, x) + me.veer_rad * ramp(distance, 0.4, 1.0)
    bearing_rad, speed = avoid(me, params, wanted_rad, min(speed, me.corner_speed), me.way_left_m, me.is_routed != 0)
    if not is_running:
        return _steer(me, params, bearing_rad, speed)
    ahead, aside = _in_heading_frame(me, speed * cos(bearing_rad), speed * sin(bearing_rad))
    # In a crowd it steps aside, and keeps facing nearly the way that it is bound.
    turn_rad = _turn_toward(me, wanted_rad + 0.8 * sin(bearing_rad - wanted_rad) * min(speed, 1.0))
    return steered_run(me, ahead, aside, turn_rad, top_speed, velocity_over_ground(me))


@kernel
def _follow_stick(me: CharacterRow, params: SpeciesRow, is_running: bool) -> Vector:
    x, y = me.intent_velocity_world[0] / sqrt(me.size), me.intent_velocity_world[1] / sqrt(me.size)
    speed, top_speed = sqrt(x * x + y * y), _fastest(me, params, is_running)
    if me.arrived:
        return ZERO
    bearing_rad = atan2(y, x) if speed > 0.0 else me.intent_facing_rad
    if not is_running and (leg_count(me) == 1 or not me.has_intent_facing):
        return _steer(me, params, bearing_rad, min(speed, top_speed))
    turn_rad = _turn_toward(me, me.intent_facing_rad if me.has_intent_facing else bearing_rad)
    ahead, aside = _in_heading_frame(me, x, y)
    if is_running:
        return steered_run(me, ahead, aside, turn_rad, top_speed, velocity_over_ground(me))
    return steered_pace(ahead, aside, turn_rad, top_speed)


@kernel
def _turn_toward(me: CharacterRow, bearing_rad: float) -> float:
    turn_rad = wrapped(bearing_rad - me.facing_rad)
    # With the way right behind, it keeps turning the same way.
    return -turn_rad if abs(turn_rad) > 0.8 * pi and turn_rad * me.pace[2] < 0.0 else turn_rad


@kernel
def _fastest(me: CharacterRow, params: SpeciesRow, is_running: bool) -> float:
    """A character that is lame, weak, tired or crouching cannot run. A runner slows for steps ahead."""
    hindrance = 3.0 * (abs(me.limp) + me.lameness + me.sag) + me.crouch + ramp(me.fatigue, 0.1, 0.35)
    speed = FASTEST + (1.0 - min(hindrance, 1.0)) * is_running * (params.run_speed - FASTEST)
    if me.has_ground and me.running > 0.0:
        speed = min(speed, speed_before_steps(me))
    return _top_speed(me, params, speed)


@kernel
def _is_backing_off(me: CharacterRow, params: SpeciesRow) -> bool:
    """A walker that makes no headway backs off and veers, and straightens as it makes progress."""
    ahead, aside = _in_heading_frame(me, *velocity_over_ground(me)[:2])
    if me.blocked_s < 0.0:
        me.blocked_s = min(me.blocked_s + STEP_S, 0.0)
    elif me.pace[0] > 0.3 and ahead < 0.3 * me.pace[0] * sqrt(me.size):
        me.blocked_s += STEP_S
    else:
        me.blocked_s = max(me.blocked_s - STEP_S, 0.0)
        me.veer_rad = approach(me.veer_rad, 0.0, max(ahead, 0.0) * 0.6 * STEP_S / me.size)
    # A climber often stalls for a step, and could not back down safely.
    if me.blocked_s > params.blocked_after_s * (CLIMBING_PATIENCE if me.is_steep else 1.0):
        lean = me.veer_rad if me.veer_rad != 0.0 else aside
        me.veer_rad = clamp(me.veer_rad + (VEER_RAD if lean >= 0.0 else -VEER_RAD), -0.6 * pi, 0.6 * pi)
        me.blocked_s = -BACKING_OFF_S if leg_count(me) == 2 and not me.is_steep else 0.0
    return bool(me.blocked_s < 0.0)


@kernel
def _steer(me: CharacterRow, params: SpeciesRow, bearing_rad: float, speed: float) -> Vector:
    error = _turn_toward(me, bearing_rad)
    fastest = FASTEST_TURN / max(me.pace[0], 1.0) * (1.0 if leg_count(me) == 2 else 0.6)
    return speed * ramp(cos(error), 0.0, 0.85), 0.0, clamp(error / params.turn_lag_s, -fastest, fastest)


@kernel
def _away_from_threat(me: CharacterRow, params: SpeciesRow) -> Vector:
    ahead, aside = _in_heading_frame(me, me.threat_toward_world[0], me.threat_toward_world[1])
    bearing = atan2(aside, ahead)
    # The character keeps facing a threat in front of it, and walks straight away from one behind.
    turn = bearing if abs(bearing) < 0.6 * pi else wrapped(bearing + pi)
    share = ramp(room_along(me, me.facing_rad + bearing + pi) / me.size, 0.6, 1.2)
    return (
        -share * params.back_speed * cos(bearing),
        -share * 0.75 * FASTEST_ASIDE * sin(bearing),
        clamp(turn, -0.6, 0.6),
    )


@kernel
def _top_speed(me: CharacterRow, params: SpeciesRow, unhurt_speed: float) -> float:
    if leg_count(me) == 1:
        return float(params.hop_speed)
    speed = unhurt_speed * (1.0 - params.limp_slowing * me.lameness) * (1.0 - 0.65 * me.sag) * (1.0 - 0.45 * me.crouch)
    return min(
        speed * (1.0 - 1.5 * min(me.load_share, 0.35)) if me.load_share > LADEN_SHARE else speed, speed_allowed(me)
    )


@kernel
def _hurt_in(me: CharacterRow, params: SpeciesRow, leg: int) -> float:
    worst = 0.0
    for region in range(LIMB_ROOT[leg], LIMB_ROOT[leg] + 3):
        worst = max(worst, me.region_pain[region] * (1.0 - params.painkiller_masking * me.analgesia), me.damage[region])
    return ramp(worst, params.limp_from_hurt, params.limp_full_hurt)


@kernel
def _is_sole_hurt(me: CharacterRow, params: SpeciesRow, foot: int) -> bool:
    is_urgent = me.urge[foot] * me.withdrawal_gain[foot] > params.withdrawal_threshold
    return bool(is_urgent and me.urge_cause[foot] != IMPACT and me.supporting_mask & (1 << foot))


@kernel
def _heading_rad(pelvis: Array) -> float:
    """Takes a quaternion. The line of the hips gives the heading, however far the body bends over."""
    left_x, left_y, _ = rotate(load_quaternion(pelvis), LEFTWARD)
    return atan2(-left_x, left_y)


@kernel
def _in_heading_frame(me: CharacterRow, x: float, y: float) -> tuple[float, float]:
    cosine, sine = cos(me.facing_rad), sin(me.facing_rad)
    return x * cosine + y * sine, y * cosine - x * sine
