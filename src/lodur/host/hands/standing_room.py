"""Finds where a character should stand to reach a point."""

from math import exp, inf, sqrt

from lodur.core.behaviour.reach import EASY_REACH_M, SHOULDER_ASIDE_M, feet_world, stand_off_m, stoop_for
from lodur.core.maths.frames import centre_world
from lodur.core.maths.vectors import DOWN, UP, ZERO, Vector, add_scaled, dot, length, load, store, subtract, unit
from lodur.core.model.anatomy import PELVIS, REGION_COUNT
from lodur.core.model.surroundings import BEARING_COUNT, BEARINGS
from lodur.core.state.rows import CharacterRow, Characters
from lodur.host.engine import Geometry
from lodur.host.hands.probes import first_along
from lodur.host.meshes import Meshes
from lodur.host.shapes import nearest_approach
from lodur.jit import Array, kernel

FOOTPRINT_M, EVEN_M, HEAD_ROOM_M, BODY_BERTH_M = 0.25, 0.1, 0.55, 0.3
STAND_OFF_STEP_M, STAND_OFF_COUNT = 0.09, 5
CRAMPED = 20.0  # the cost, in metres of walking, of a spot that it does not fit


@kernel
def find_stand(
    world: Geometry, meshes: Meshes, rows: Array, me: CharacterRow, target: Vector, radius_m: float,
    lying: CharacterRow, bound: Vector,
) -> tuple[Vector, float]:  # fmt: skip
    """The best spot and its cost. `rows` lie near the target, which is this big.

    `lying` is a character not to tread on, or itself. A spot toward `bound` is better, by the length of that.
    """
    feet, size = feet_world(me), me.size
    best, least = feet, inf
    for index in range(BEARING_COUNT + 1):
        x, y, _ = subtract(feet, target)
        outward = unit((x, y + 1e-6, 0.0) if bound == ZERO else bound) if index == 0 else load(BEARINGS[index - 1])
        usual_m = max(stand_off_m((target[2] - feet[2]) / size) * size, radius_m + 0.24 * size)
        for step in range(STAND_OFF_COUNT):
            off_m = usual_m + step * STAND_OFF_STEP_M * size
            x, y, _ = add_scaled(target, outward, off_m)
            cost = sqrt((x - feet[0]) ** 2 + (y - feet[1]) ** 2) + 0.45 * step
            cost += 0.7 * (length(bound) - dot(outward, bound))
            # A spot from which it has failed is not tried again at once.
            cost += 1.5 * (
                me.errand_tries > 0.0 and length(subtract((x, y, me.stand_world[2]), load(me.stand_world))) < 0.15
            )
            if cost >= least:
                continue
            top = (x, y, target[2] + 0.3 * size)
            depth_m = first_along(world, meshes, rows, top, DOWN, 2.6 * size)[0]
            if not 0.0 < depth_m < inf:
                continue
            spot = add_scaled(top, DOWN, depth_m)
            stoop, gap_m = stoop_for((off_m - 0.5 * radius_m) / size, SHOULDER_ASIDE_M, (target[2] - spot[2]) / size)
            cost += 12.0 * max(gap_m - EASY_REACH_M, 0.0) + 4.0 * min(abs(spot[2] - feet[2]), 1.0)
            if cost < least:
                cost += _crowding(world, meshes, rows, spot, size, target, radius_m, stoop)
            if cost < least and lying.serial != me.serial:
                cost += _treading(lying, feet, add_scaled(spot, outward, -0.05 * size), size)
            if cost < least:
                best, least = spot, cost
    if least == inf:
        x, y, _ = subtract(feet, target)
        x, y, _ = add_scaled(target, unit((x, y, 0.0)), 0.5 * size)
        best = (x, y, feet[2])
    return best, least


@kernel
def _crowding(
    world: Geometry, meshes: Meshes, rows: Array, spot: Vector, size: float, target: Vector, radius_m: float,
    stoop: float,
) -> float:  # fmt: skip
    cost = 0.0
    for bearing in range(0, BEARING_COUNT, 2):
        way = load(BEARINGS[bearing])
        above = add_scaled(add_scaled(spot, way, FOOTPRINT_M * size), UP, 1.6 * size)
        rise_m = 1.6 * size - first_along(world, meshes, rows, above, DOWN, 2.0 * size)[0]
        wall_m = first_along(world, meshes, rows, add_scaled(spot, UP, 0.9 * size), way, FOOTPRINT_M * size)[0]
        if abs(rise_m) > EVEN_M * size or wall_m < inf:
            cost += CRAMPED / 4
    x, y, _ = subtract(target, spot)
    ahead = unit((x, y, 0.0))
    for height_m in (1.45, 1.15, 0.85):  # where the head passes as it stoops
        if stoop > 1.55 - height_m:
            start = add_scaled(spot, UP, height_m * size)
            cost += 2.0 * (first_along(world, meshes, rows, start, ahead, HEAD_ROOM_M * size)[0] < inf)
    shoulder = add_scaled(add_scaled(spot, UP, (1.44 - 0.75 * stoop * stoop) * size), ahead, 0.2 * stoop * size)
    toward = subtract(add_scaled(target, UP, 0.03), shoulder)
    is_hidden = first_along(world, meshes, rows, shoulder, unit(toward), length(toward) - radius_m - 0.1)[0] < inf
    return cost + CRAMPED * is_hidden / 2


@kernel
def sense_lying(characters: Characters, slots: Array, me: CharacterRow) -> None:
    """The way out is a mean over near bones, so that it leads round a body and not into the crook of an arm."""
    feet, away, least_m = feet_world(me), ZERO, inf
    for slot in slots:
        other = characters[slot]
        if other.upright or length(subtract(load(other.position_world[PELVIS]), feet)) > 2.0 * other.size:
            continue
        for region in range(REGION_COUNT):
            if not other.missing[region]:
                start, end, girth_m = _bone_in_plan(other, region, feet[2])
                gap_m, along = nearest_approach(start, end, feet, feet)
                outward = unit(subtract(feet, add_scaled(start, subtract(end, start), along)))
                away, least_m = add_scaled(away, outward, exp((girth_m - gap_m) / 0.1)), min(least_m, gap_m - girth_m)
    x, y, _ = unit(away)
    store(me.from_lying_world, (x, y, least_m) if least_m < inf else ZERO)


@kernel
def _bone_in_plan(lying: CharacterRow, region: int, z: float) -> tuple[Vector, Vector, float]:
    """Its ends, and by how much it is thicker than a limb."""
    x, y, _ = joint = load(lying.position_world[region])
    end_x, end_y, _ = add_scaled(joint, subtract(centre_world(lying, region), joint), 2.0)
    return (x, y, z), (end_x, end_y, z), 0.12 if region <= PELVIS else 0.0


@kernel
def _treading(lying: CharacterRow, start: Vector, spot: Vector, size: float) -> float:
    """The cost of standing on a body, and of having to go round it."""
    cost = 0.0
    for region in range(REGION_COUNT):
        if lying.missing[region]:
            continue
        top, end, girth_m = _bone_in_plan(lying, region, spot[2])
        cost += 10.0 * max(BODY_BERTH_M * size + girth_m - nearest_approach(spot, spot, top, end)[0], 0.0)
        cost += 0.3 * (nearest_approach((start[0], start[1], spot[2]), spot, top, end)[0] < 0.2 * size)
    return cost
