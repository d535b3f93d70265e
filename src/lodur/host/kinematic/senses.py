"""What reaches a kinematic character, which the engine knows nothing of: rays, heat and thrown things."""

from math import inf

import numpy as np

from lodur.core.maths.vectors import (
    Vector,
    add,
    add_scaled,
    dot,
    length,
    load,
    load_quaternion,
    rotate,
    scale,
    store,
    subtract,
    unrotate,
)
from lodur.core.model.anatomy import HEAD, PELVIS, REGION_COUNT
from lodur.core.perception.contacts import receive_contact, receive_heat
from lodur.core.state.rows import CharacterRow, Characters, SpeciesRow, SpeciesRows
from lodur.host.engine import Geometry
from lodur.host.kinematic.posing import is_in_use
from lodur.host.kinematic.records import URGENT_NEED, FigureRow, Figures
from lodur.host.meshes import Meshes
from lodur.host.sensing.radiation import PLANE_DISC_M2, disc_of, exposure, least_view_of, reach_of
from lodur.host.sensing.rays import is_hidden
from lodur.host.sensing.records import ShapeRecords, ShapeRow, is_solid
from lodur.host.shapes import BOX, PLANE, PUPPET_RADIUS_M, enter_shape, half_sizes, nearest_approach, toward_shape
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats1, Floats2, Ints1

HARD_SPEED, HARD_NS, FORESIGHT_S, MARGIN_M = 1.0, 0.5, 0.05, 0.04
THROWN_BODY_SPEED, BODY_RADIUS_M = 2.5, 0.25
FELT_VIEWS = 10.0  # times the least that a simulated body feels; below that no skin warms enough to matter
NEIGHBOUR_M = 4.0
NO_BOUNDS = np.zeros(6)


@kernel
def capsule_of(figure: FigureRow, me: CharacterRow, region: int) -> tuple[Vector, Vector, float]:
    """A region's capsule, or the one inside its box."""
    x, y, z = load(figure.shape_size[region])
    radius, half = x, (0.0, y, 0.0) if figure.is_along_y[region] else (0.0, 0.0, y)
    if figure.shape_kind[region] == BOX:
        radius = min(x, y, z)
        half = (x - radius, 0.0, 0.0) if x > z else (0.0, 0.0, z - radius)
    turn = load_quaternion(me.rotation_world[region])
    centre = add(load(me.position_world[region]), rotate(turn, load(figure.shape_centre[region])))
    return subtract(centre, rotate(turn, half)), add(centre, rotate(turn, half)), radius


@entry
def lowest_of(figures: Figures, characters: Characters, slot: int) -> float:
    lowest, me = inf, characters[slot]
    for region in range(REGION_COUNT):
        a, b, radius = capsule_of(figures[slot], me, region)
        lowest = min(lowest, inf if me.missing[region] else min(a[2], b[2]) - radius)
    return lowest


@entry
def first_figure_hit(
    figures: Figures, characters: Characters, origin: Floats1, way: Floats1, ignored: int, normal: Floats1
) -> tuple[float, int, int]:
    """The distance, the slot or -1, and the region at which a ray first enters a kinematic character."""
    nearest, hit_slot, hit_region = inf, -1, -1
    for slot in range(len(figures)):
        figure, me = figures[slot], characters[slot]
        if slot == ignored or not (figure.is_kinematic and is_in_use(figure, me)):
            continue
        offset = subtract(load(me.position_world[PELVIS]), load(origin))
        if length(add_scaled(offset, load(way), -max(dot(offset, load(way)), 0.0))) > PUPPET_RADIUS_M:
            continue
        for region in range(REGION_COUNT):
            a, b, radius = capsule_of(figure, me, region)
            if me.missing[region] or nearest_approach(load(origin), load(origin), a, b)[0] <= radius:
                continue
            turn, size = load_quaternion(me.rotation_world[region]), figure.shape_size[region]
            start, local = unrotate(turn, subtract(load(origin), scale(add(a, b), 0.5))), unrotate(turn, load(way))
            is_swapped = figure.is_along_y[region] != 0
            start, local = _swapped(start, is_swapped), _swapped(local, is_swapped)
            distance, outward = enter_shape(figure.shape_kind[region], size, NO_BOUNDS, start, local)
            if 0.0 <= distance < nearest:
                nearest, hit_slot, hit_region = distance, slot, region
                store(normal, rotate(turn, _swapped(outward, is_swapped)))
    return nearest, hit_slot, hit_region


@kernel
def _swapped(vector: Vector, is_swapped: bool) -> Vector:
    return (vector[0], vector[2], vector[1]) if is_swapped else vector


@entry
def sense_figures(
    figures: Figures, characters: Characters, species: SpeciesRows, places: Floats2, slots: Ints1, world: Geometry,
    meshes: Meshes, shapes: ShapeRecords, level: Ints1, heated: Ints1, movers: Ints1, simulated: Ints1, nearby: Ints1,
) -> int:  # fmt: skip
    """`places` and `slots` are scratch. Fills `nearby` with those that a simulated one could walk into."""
    count = near_count = 0
    for slot in range(len(figures)):
        if figures[slot].is_kinematic and is_in_use(figures[slot], characters[slot]):
            store(places[count], load(characters[slot].position_world[PELVIS]))
            slots[count] = slot
            count += 1
    for row in heated:
        kind, size, bounds = world.shape_kind[row], world.shape_size[row], world.shape_bounds[row]
        disc = PLANE_DISC_M2 if kind == PLANE else disc_of(half_sizes(kind, size, bounds))
        least_view = FELT_VIEWS * least_view_of(shapes[row].celsius)
        for index in range(count):
            toward = toward_shape(
                load(places[index]), kind, size, bounds, world.shape_position[row], world.shape_axes[row]
            )
            if length(toward) < reach_of(disc, least_view):
                figure, me = figures[slots[index]], characters[slots[index]]
                if not is_hidden(world, meshes, level, load(places[index]), add(load(places[index]), toward)):
                    _warm(figure, me, species[me.species], world, shapes, row, disc, least_view)
    for row in movers:
        thing, kilograms = shapes[row], world.body_mass[world.shape_body[row]]
        speed = length(load(thing.velocity))
        if not is_hard(speed, kilograms) or thing.is_held or not is_solid(world, row):
            continue
        shape = world.shape_kind[row], world.shape_size[row], world.shape_bounds[row], world.shape_axes[row]
        for index in range(count):
            reach_m = PUPPET_RADIUS_M + world.shape_radius[row] + speed * FORESIGHT_S
            if length(subtract(load(places[index]), load(thing.position))) < reach_m:
                figure, me = figures[slots[index]], characters[slots[index]]
                meet_thing(figure, me, species[me.species], thing, shape, kilograms)
    for index in range(count):
        is_near = False
        for slot in simulated:
            x, y, z = subtract(load(places[index]), load(characters[slot].position_world[PELVIS]))
            is_near |= x * x + y * y + z * z < NEIGHBOUR_M**2
        if is_near:
            nearby[near_count] = slots[index]
            near_count += 1
            for slot in simulated:
                meet_body(figures[slots[index]], characters[slots[index]], characters[slot])
    return near_count


@kernel
def _warm(
    figure: FigureRow, me: CharacterRow, params: SpeciesRow, world: Geometry, shapes: ShapeRecords, row: int,
    disc: float, least_view: float,
) -> None:  # fmt: skip
    kind, size, bounds = world.shape_kind[row], world.shape_size[row], world.shape_bounds[row]
    for region in range(REGION_COUNT):
        a, b, radius = capsule_of(figure, me, region)
        toward = toward_shape(
            scale(add(a, b), 0.5), kind, size, bounds, world.shape_position[row], world.shape_axes[row]
        )
        view, toward = exposure(disc, least_view, is_solid(world, row), radius + MARGIN_M / 2, toward)
        if view > 0.0:
            receive_heat(me, params, region, shapes[row].celsius, view, shapes[row].source, toward)


@kernel
def is_hard(speed: float, kilograms: float) -> bool:
    """Whether a thing would be a hit. One that the game moves has no mass."""
    return speed >= HARD_SPEED and not 0.0 < speed * kilograms < HARD_NS


@kernel
def meet_thing(
    figure: FigureRow, me: CharacterRow, params: SpeciesRow, thing: ShapeRow, shape: tuple[int, Array, Array, Array],
    kilograms: float,
) -> None:  # fmt: skip
    """It asks for a body just before the hit, so that the physics makes it. With none, it still feels it."""
    kind, size, bounds, axes = shape
    closing, girth_m = subtract(load(thing.velocity), load(me.velocity_world)), min(half_sizes(kind, size, bounds))
    if length(closing) < HARD_SPEED:  # it rides on the thing
        return
    here, ahead = load(thing.position), add_scaled(load(thing.position), closing, FORESIGHT_S)
    for region in range(REGION_COUNT):
        a, b, radius = capsule_of(figure, me, region)
        toward = toward_shape(scale(add(a, b), 0.5), kind, size, bounds, thing.position, axes)
        closing_m = max(-dot(toward, closing), 0.0) / (length(toward) + 1e-9) * FORESIGHT_S
        is_sweeping = closing_m > HARD_SPEED * FORESIGHT_S and length(toward) < radius + MARGIN_M + min(
            closing_m, girth_m
        )
        if me.missing[region] or not (
            is_sweeping or nearest_approach(here, ahead, a, b)[0] < radius + girth_m + MARGIN_M
        ):
            continue
        is_unserved, figure.need = figure.need == URGENT_NEED, URGENT_NEED
        if is_unserved and figure.struck_source != thing.source + 1:
            figure.struck_source = thing.source + 1
            impulse = scale(closing, min(kilograms, 0.1 * me.mass_kg) if kilograms > 0.0 else 0.1 * me.mass_kg)
            receive_contact(me, params, region, impulse, length(closing), thing.source)
        return


@kernel
def is_thrown(me: CharacterRow) -> bool:
    """Or falling. One that runs steers round the others."""
    return bool(length(load(me.velocity_world)) > THROWN_BODY_SPEED and (me.fall_s > 0.0 or not me.conscious))


@kernel
def meet_body(figure: FigureRow, me: CharacterRow, other: CharacterRow) -> None:
    start, velocity = load(other.position_world[PELVIS]), load(other.velocity_world)
    if is_thrown(other):
        trunk = load(me.position_world[PELVIS]), load(me.position_world[HEAD])
        if (
            nearest_approach(start, add_scaled(start, velocity, 3.0 * FORESIGHT_S), trunk[0], trunk[1])[0]
            < 2.0 * BODY_RADIUS_M
        ):
            figure.need = URGENT_NEED
