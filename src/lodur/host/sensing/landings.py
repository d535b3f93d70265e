"""The blows of a landing or a crash, from the momentum that each segment lost in it.

An engine such as MuJoCo keeps only the forces of a frame's last step. They stand for the frame in a steady contact, but
an impact is over in a step or two, so they would give three times its impulse or none of it. Which segment takes the
impulse also depends on how deep that step happened to sink. So an impact is followed to its end, and then reported as
one blow to each region. Until then its contacts are reported as touches.
"""

from math import sqrt
from typing import TypeAlias

import numpy as np

from lodur.api.character import Character
from lodur.api.crowd import Crowd
from lodur.core.maths.vectors import TINY, Vector, dot, length, load, ramp, scale, store, subtract
from lodur.core.model.anatomy import HEAD, PELVIS, REFERENCE_MASS_KG, REGION_COUNT
from lodur.core.model.clock import STEP_S
from lodur.host.engine import NOBODY, Geometry
from lodur.host.sensing.records import ShapeRecords, capsule_of, is_solid, velocity_at
from lodur.jit import Array, bind, entry, inline_kernel, kernel
from lodur.jit.signatures import Floats1, Floats3, Ints1, Ints2, Row, Rows

IMPACT_SPEED = 1.5  # of the head or the trunk toward a surface, in m/s: a drop of 11 cm
SHORTEST_S, LONGEST_S = 0.08, 0.25  # for which an impact is followed
SAME_SURFACE = 0.7  # the cosine between two contacts' normals
FIRM_S = 0.035  # a contact with a longer time constant cushions a landing
SOFTEST_S = 0.15  # a contact with a longer time constant is spread over frames, so its forces can be trusted
TOUCH_NS = 0.2  # what a contact keeps, so that it is still felt, and still counts as support
CUSHION_S = 0.035  # a segment that would reach the surface this much later than the first takes half its own blow
YIELDING_SPEED = 10.0  # below this, in m/s, joints give way and take up most of the blow of what they hold up
BEARING_M = 0.06  # a segment this far above the lowest bears 1/e as much of that
REBOUND_SHARE, FASTEST_REBOUND = 0.15, 1.0  # the second in m/s
TELEPORT_M = 0.3
CHECKED_SPEED = 4.0  # a change in the pelvis's velocity between two readings that only a blow can make
NEW_CONTACT_S = 1 / 120  # for which a head's new contact is taken to have lasted, whatever the engine's step
BOUNCED_M = (0.01, 0.04)  # gaps within which a segment has surely touched, and may have

_REGIONS = (REGION_COUNT,)
LANDING = np.dtype(
    (
        np.record,
        [
            # At the last two readings, which take turns. Each frame writes them, so they are kept small.
            ("latest", "i8"),
            ("ends_world", "f4", (2, REGION_COUNT, 2, 3)),  # of the capsule that stands for each segment
            ("velocity_world", "f4", (2, REGION_COUNT, 3)),
            ("kept_s", "f8"),  # for which the earlier one has been kept
            ("is_head_borne", "i8"),  # by something firm, at this reading
            ("was_head_borne", "i8"),
            ("readings", "i8"),  # how many of those two count: none from before it was placed, or before an impact
            # Of the impact in progress
            ("age_s", "f8"),  # 0 if there is none
            ("is_over", "i8"),
            ("source", "i8"),  # that was hit
            ("cushioning", "f8"),  # the share of the blow that the surface passes on
            ("normal_world", "f8", (3,)),
            ("surface_speed", "f8"),  # along the normal
            ("height_m", "f8", _REGIONS),  # over the surface, as it began
            ("approach", "f8", _REGIONS),  # the greatest speed toward the surface
            ("surface_m", "f8"),  # along the normal, as it began
            ("touch", "f8", _REGIONS),  # the share of that speed with which it met the surface
        ],
    )
)


class LandingRow(Row):
    DTYPE = "lodur.host.sensing.landings:LANDING"


LandingRows: TypeAlias = Rows[LandingRow]


class Landings:
    """`rows` holds a `LANDING` record for each slot."""

    def __init__(self, crowd: Crowd, world: Geometry, shapes: np.ndarray, rows: np.ndarray) -> None:
        self._crowd, self._world, self._rows = crowd, world, rows
        self._follow = bind(_follow_impacts, world, shapes, rows)

    def follow(self, slots: np.ndarray, pairs: np.ndarray, vectors: np.ndarray, times: Array, dt: float) -> None:
        """Takes the fields of a `Contacts`, and turns those contacts that are part of an impact into touches."""
        if self._follow(slots, pairs, vectors, times, dt):
            for character in self._crowd:
                if (me := self._rows[character.slot]).is_over:
                    self._report(character, self._blows(character.slot), dt)
                    me.age_s, me.is_over, me.readings = 0.0, 0, 1

    def _blows(self, slot: int) -> np.ndarray:
        me, world, own = self._rows[slot], self._world, self._world.puppet_shapes[slot]
        is_there, masses = world.is_solid()[own], world.body_mass[world.shape_body[own]]
        closing = me.surface_speed - me.velocity_world[me.latest] @ me.normal_world
        slowed = me.approach - np.clip(closing, 0, me.approach)
        # The rebound is a typical one, since the real one comes of how deep a step happened to sink.
        lost = masses * (slowed + np.minimum(REBOUND_SHARE * slowed, FASTEST_REBOUND))
        speed = max(float(np.average(me.approach, weights=masses)), IMPACT_SPEED)
        heights = np.maximum(me.height_m - me.height_m[is_there].min(), 0)
        own_share = np.maximum(1 / (1 + (heights / (speed * CUSHION_S)) ** 2), me.touch)
        bearing = np.exp(-heights / BEARING_M) * is_there
        held_up = (lost * (1 - own_share)).sum() * speed / (speed + YIELDING_SPEED)
        return me.cushioning * (lost * own_share + held_up * bearing / bearing.sum())  # type: ignore[no-any-return]

    def _report(self, character: Character, blows: np.ndarray, dt: float) -> None:
        slot, regions = character.slot, np.flatnonzero(blows > TOUCH_NS)
        me, count = self._rows[slot], len(regions)
        # The core shares a long frame's impulse out over its steps, and each of them bears some.
        bearable_n = np.array(character.species.values["bearable_n"]) * character.weight / REFERENCE_MASS_KG
        blows += np.minimum(blows / STEP_S, bearable_n) * max(dt - STEP_S, 0.0)
        sources = np.full(count, me.source)
        impulses = np.outer(blows[regions], me.normal_world)
        self._crowd.report_contacts(np.full(count, slot), regions, impulses, np.zeros(count), sources)


@entry
def _follow_impacts(
    world: Geometry, shapes: ShapeRecords, landings: LandingRows, slots: Ints1, pairs: Ints2, vectors: Floats3,
    time_constants: Floats1, dt: float,
) -> bool:  # fmt: skip
    """Returns whether any impact is over."""
    for contact in range(len(pairs)):
        for side in range(2):
            part, other, time_s = pairs[contact, side], pairs[contact, 1 - side], time_constants[contact]
            is_known = min(part, other) >= 0 and max(part, other) < len(shapes)
            if is_known and world.shape_slot[part] != NOBODY and time_s <= SOFTEST_S and _is_firm(world, part, other):
                me, normal = landings[world.shape_slot[part]], scale(load(vectors[contact, 1]), 1.0 if side else -1.0)
                if me.age_s == 0.0:
                    # The peak force of a contact falls in proportion to its time constant.
                    me.source, me.cushioning = shapes[other].source, FIRM_S / max(time_s, FIRM_S)
                if _is_impact(world, me, part, other, vectors[contact], normal, dt):
                    store(vectors[contact, 2], scale(load(vectors[contact, 1]), TOUCH_NS))
                elif world.shape_region[part] == HEAD:
                    _take_head_contact(me, vectors[contact], dt)
    is_any_over = False
    for row in range(len(slots)):
        me = landings[slots[row]]
        me.was_head_borne, me.is_head_borne = me.is_head_borne, 0
        # Legs can hit and bounce unseen between two readings. The speed from before that is kept for the trunk's turn.
        change = subtract(load(me.velocity_world[0, PELVIS]), load(me.velocity_world[1, PELVIS]))
        is_checked = me.age_s == 0.0 and me.readings > 1 and length(change) > CHECKED_SPEED and me.kept_s < SHORTEST_S
        me.latest, me.kept_s = (me.latest, me.kept_s + dt) if is_checked else (1 - me.latest, 0.0)
        for region in range(REGION_COUNT):
            shape = world.puppet_shapes[slots[row], region]
            _remember(world, me, region, shape)
            if me.age_s > 0.0:
                me.approach[region] = max(me.approach[region], _closing(me, 0, region))
                # A touch can come and go between two readings, and leaves the segment close by.
                gap_m = _lowest_m(world, me, 0, region, shape) - me.surface_m - me.surface_speed * me.age_s
                _touch(me, region, _closing(me, 1, region), 1.0 - ramp(abs(gap_m), BOUNCED_M[0], BOUNCED_M[1]))
        me.readings = min(me.readings + 1, 2)
        if me.age_s > 0.0:
            me.age_s += dt
            has_stopped = _trunk_closing(me, 0) < IMPACT_SPEED * me.cushioning  # soft ground is slow to take the last
            me.is_over = me.age_s > (SHORTEST_S if has_stopped else LONGEST_S)
            is_any_over |= me.is_over != 0
    return is_any_over


@kernel
def _take_head_contact(me: LandingRow, contact: Array, dt: float) -> None:
    """A new contact's force may have lasted for one step only. Taken for a whole frame's, a bump would knock it out."""
    me.is_head_borne |= length(load(contact[2])) > 0.0
    if not me.was_head_borne:
        store(contact[2], scale(load(contact[2]), min(NEW_CONTACT_S / dt, 1.0)))


@inline_kernel
def _remember(world: Geometry, me: LandingRow, region: int, shape: int) -> None:
    a, b, _ = capsule_of(world, shape)
    store(me.ends_world[me.latest, region, 0], a)
    store(me.ends_world[me.latest, region, 1], b)
    velocity = velocity_at(world, world.shape_body[shape], load(world.shape_position[shape]))
    store(me.velocity_world[me.latest, region], velocity)


@kernel
def _closing(me: LandingRow, reading: int, region: int) -> float:
    """A segment's speed toward the surface, at the last reading (0) or the one before (1)."""
    return float(me.surface_speed - dot(load(me.velocity_world[me.latest ^ reading, region]), load(me.normal_world)))


@kernel
def _touch(me: LandingRow, region: int, closing: float, certainty: float) -> None:
    """A head that the neck has all but stopped takes little of its blow from the ground."""
    share = min(closing / (me.approach[region] + TINY), 1.0)
    me.touch[region] = max(me.touch[region], certainty * share)


@kernel
def _lowest_m(world: Geometry, me: LandingRow, reading: int, region: int, shape: int) -> float:
    normal, ends = load(me.normal_world), me.ends_world[me.latest ^ reading, region]
    return min(dot(load(ends[0]), normal), dot(load(ends[1]), normal)) - capsule_of(world, shape)[2]


@kernel
def _trunk_closing(me: LandingRow, reading: int) -> float:
    fastest = 0.0
    for region in range(PELVIS + 1):
        fastest = max(fastest, _closing(me, reading, region))
    return fastest


@inline_kernel
def _is_firm(world: Geometry, part: int, other: int) -> bool:
    """A thing that is lighter than the puppet gives way, and its blow is found from its own path."""
    body, own = world.shape_body[other], world.body_root[world.shape_body[part]]
    is_heavy = world.body_subtree_mass[world.body_root[body]] > world.body_subtree_mass[own]
    return bool((world.body_tree[body] < 0 or is_heavy) and world.shape_slot[other] == NOBODY)


@inline_kernel
def _is_impact(
    world: Geometry, me: LandingRow, part: int, other: int, contact: Array, normal: Vector, dt: float
) -> bool:
    """Whether a contact begins an impact, or is part of the one in progress."""
    if me.age_s == 0.0 and me.readings:
        me.surface_speed = dot(velocity_at(world, world.shape_body[other], load(contact[0])), normal)
        store(me.normal_world, normal)
        # The first touch may have come and gone before the last reading, which then shows the body slowed.
        reading = int(me.readings > 1 and _trunk_closing(me, 1) > _trunk_closing(me, 0))
        if _trunk_closing(me, reading) > IMPACT_SPEED:
            _begin(world, me, world.shape_slot[part], load(contact[0]), reading, dt)
    if me.age_s == 0.0 or dot(normal, load(me.normal_world)) < SAME_SURFACE:
        return False
    # A segment that its neighbours were already slowing went on slowing until it touched.
    region = world.shape_region[part]
    closing, gap_m = _closing(me, 0, region), _lowest_m(world, me, 0, region, part) - me.surface_m
    slowing = max(_closing(me, 1, region) - closing, 0.0) if me.readings > 1 else 0.0
    _touch(me, region, closing - slowing * ramp(gap_m - me.surface_speed * me.age_s, 0.0, closing * dt), 1.0)
    return True


@kernel
def _begin(world: Geometry, me: LandingRow, slot: int, point: Vector, reading: int, dt: float) -> None:
    normal, gap_m = load(me.normal_world), np.inf
    for region in range(REGION_COUNT):
        shape = world.puppet_shapes[slot, region]
        me.height_m[region] = _lowest_m(world, me, reading, region, shape) - dot(point, normal)
        gap_m = min(gap_m, me.height_m[region] if is_solid(world, shape) else np.inf)
    if gap_m > (reading + 1) * dt * _trunk_closing(me, reading) + TELEPORT_M:
        return  # the body could not have got there, so the game has moved it
    me.age_s, me.surface_m = TINY, dot(point, normal)
    falling = max(-dot(load(world.gravity), normal), 0.0)
    for region in range(REGION_COUNT):
        closing = max(_closing(me, reading, region), 0.0)
        # The segment went on falling between the last reading and the surface.
        me.approach[region] = sqrt(closing * closing + 2.0 * falling * min(max(gap_m, 0.0), closing * dt))
        me.touch[region] = 0.0
