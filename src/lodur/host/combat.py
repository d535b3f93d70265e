"""Rays, shots and blasts, for characters of either kind and for the level's loose things."""

from dataclasses import dataclass

import numpy as np

from lodur.api.character import Character
from lodur.api.crowd import Crowd
from lodur.body import Rig
from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import Vector, add, load, scale, store
from lodur.core.model.anatomy import HEAD, LIMBS, PART_OF, PELVIS, REFERENCE_MASS_KG, REGION_COUNT, REGIONS
from lodur.core.model.stimuli import Heat, Impact
from lodur.core.state.rows import Characters
from lodur.host.blast_wave import find_arrival
from lodur.host.engine import NOBODY, Engine
from lodur.host.engine_checks import checked_hit
from lodur.host.kinematic.handover import Handover
from lodur.host.sensing.sensors import Sensors
from lodur.host.shapes import PUPPET_RADIUS_M
from lodur.jit import Array, entry
from lodur.jit.signatures import Floats3, Ints1

BULLET_NS, FASTEST_SHOT_PART = 12.0, 9.0  # at severity 1; and the m/s that it can give a light part
GUNSHOT_HEARD_M, BLAST_HEARD_RADII = 20.0, 6.0
BODY_M2 = 0.69  # the side that the reference body shows to a blast
FASTEST_THROWN = 14.0
TUMBLING_M, TUMBLING_SHARE = 0.01, 0.05  # how far off centre it pushes; and at most, of a shape's least half size
# In N s on a whole body, where the blast arrives
FELT_FROM_NS, WOUNDS_FROM_NS, SEVERS_FROM_NS = 8.0, 229.0, 388.0
FLASH_CELSIUS, FLASH_S, BLOW_SHARE = 400.0, 0.1, 0.058
_CENTRES = np.array([each.centre_of_mass for each in Rig().segments])
_MASS_SHARES = np.array([each.mass_kg for each in Rig().segments]) / REFERENCE_MASS_KG


@dataclass(frozen=True, slots=True)
class RayHit:
    """Where a ray met something solid."""

    character: Character | None  # None for the level or a loose limb
    region: str | None
    point: Vector
    normal: Vector
    distance: float


class Combat:
    def __init__(self, engine: Engine, crowd: Crowd, sensors: Sensors, handover: Handover) -> None:
        self._engine, self._crowd, self._sensors, self._handover = engine, crowd, sensors, handover
        self._characters = crowd._tables.characters

    def ray(self, start: Array, way: Array, reach_m: float, ignored: int = NOBODY) -> tuple[RayHit | None, int]:
        """Also returns the engine's shape, or -1. It passes through the `ignored` slot and what that holds."""
        world = self._sensors.survey()
        is_tested = np.ones(len(world.shape_kind), bool)
        if ignored != NOBODY:
            gripped = self._sensors.hands.grips["row"][2 * ignored : 2 * ignored + 2]
            carried = gripped[(gripped >= 0) & (self._characters["held_kg"][ignored] > 0)]
            roots = world.body_root[world.shape_body]
            is_tested = (world.shape_slot != ignored) & ~np.isin(roots, roots[carried])
        distance, row, slot, region, normal = np.inf, NOBODY, NOBODY, NOBODY, (0.0, 0.0, 0.0)
        if (hit := self._engine.cast_ray(start, way, reach_m, np.flatnonzero(is_tested))) is not None:
            distance, row, normal = checked_hit(hit, len(world.shape_kind))
            slot, region = world.shape_slot[row], world.shape_region[row]
        if self._handover.is_busy:
            found_m, found_slot, found_region, outward = self._handover.first_hit(start, way, ignored)
            if found_m < distance and found_m <= reach_m:
                distance, row, slot, region, normal = found_m, NOBODY, found_slot, found_region, _vector(outward)
        if distance == np.inf:
            return None, NOBODY
        character = self._crowd._character_in(slot) if slot != NOBODY else None
        point = _vector(start + distance * way)
        return RayHit(character, REGIONS[region] if character else None, point, normal, distance), row

    def shoot(self, start: Array, way: Array, severity: float, by: int, source: str | None) -> RayHit | None:
        hit, row = self.ray(start, way, np.inf, by)
        self._sound("gunshot", start, GUNSHOT_HEARD_M, source, by)
        impulse, moved = BULLET_NS * severity, np.zeros(3)
        if hit and hit.character and hit.region:
            slot, region = hit.character.slot, REGIONS.index(hit.region)
            impulse = min(impulse, FASTEST_SHOT_PART * _MASS_SHARES[region] * hit.character.weight)
            centre = self._mass_centres([slot])[0, region]
            has_body = self._handover.strike(slot)
            moved = self._mass_centres([slot])[0, region] - centre  # by a hand-over
            hit.character.shoot(hit.region, severity, direction=_vector(-way), source=source)
            if not has_body:
                self._handover.push_later(slot, [(region, impulse * way)])
                return hit
            row = self._sensors.survey().puppet_shapes[slot, region]
        elif hit:
            self._engine.update_geometry(np.array([row]))
            world = self._sensors.survey()
            impulse = min(impulse, FASTEST_SHOT_PART * world.body_mass[world.shape_body[row]])
        if hit and impulse > 0:
            self._engine.push(np.array([row]), impulse * way[None], moved[None] + hit.point)
        return hit

    def blast(self, point: Array, newton_seconds: float, radius: float, source: str | None) -> None:
        self._handover.refresh()
        self._sound("explosion", point, BLAST_HEARD_RADII * radius, source)
        slots = np.flatnonzero(self._crowd.serials)
        offsets = self._characters["position_world"][slots, PELVIS] - point
        squared = np.einsum("ij,ij->i", offsets, offsets)
        is_near = squared < (radius + PUPPET_RADIUS_M) ** 2
        near = list(filter(self._handover.knows, slots[is_near][squared[is_near].argsort()].tolist()))
        centres = self._mass_centres(near)
        felt, ways = self._arrival(point, centres, newton_seconds, radius)
        felt[self._characters["missing"][near] != 0] = 0.0
        thrown = {
            slot: self._blast_character(slot, felt[index], ways[index], point - centres[index], source)
            for index, slot in enumerate(near)
            if felt[index].max() >= FELT_FROM_NS
        }
        rows, impulses = self._blast_things(point, newton_seconds, radius)
        world = self._sensors.survey()
        for slot, pushes in thrown.items():
            if self._handover.is_kinematic(slot):
                self._handover.push_later(slot, pushes)
                continue
            own = world.puppet_shapes[slot, [region for region, _ in pushes]]
            self._engine.update_geometry(own)
            rows, impulses = rows + own.tolist(), impulses + [each for _, each in pushes]
        if rows:  # a little below the middle, so that things tumble
            points, half_m = world.shape_position[rows], world.shape_bounds[rows, 3:].min(axis=1)
            points[:, 2] -= np.minimum(TUMBLING_M, TUMBLING_SHARE * half_m)
            self._engine.push(np.array(rows), np.array(impulses), points)

    def _mass_centres(self, slots: list[int]) -> Array:
        centres = np.empty((len(slots), REGION_COUNT, 3))
        _find_mass_centres(self._characters, np.array(slots, np.int64), centres)
        return centres

    def _blast_character(
        self, slot: int, felt: Array, ways: Array, to_blast: Array, source: str | None
    ) -> list[tuple[int, Array]]:
        """Takes a row for each region. Wounds the character, and returns the impulse on each region."""
        character = self._crowd._character_in(slot)
        self._handover.strike(slot)
        worst = np.argsort(-felt, kind="stable")[:3].tolist()
        for region in (each for each in worst if felt[each] > 0):
            name, toward = REGIONS[region], _vector(to_blast[region])
            character.feel(Impact(name, min(BLOW_SHARE * felt[region], 1e4), direction=toward, source=source))
            if felt[region] > WOUNDS_FROM_NS:
                character.cut(name, min(felt[region] / WOUNDS_FROM_NS - 0.85, 1.0), direction=toward, source=source)
                character.feel(Heat(name, FLASH_CELSIUS, direction=toward, source=source), FLASH_S)
        if felt[worst[0]] > SEVERS_FROM_NS and worst[0] > PELVIS:
            character.sever(LIMBS[PART_OF[worst[0]]], source=source)
        speeds = np.minimum(felt / REFERENCE_MASS_KG, FASTEST_THROWN)
        impulses = ways * (speeds * _MASS_SHARES * character.weight)[:, None]
        return [(each, impulses[each]) for each in np.flatnonzero(felt).tolist()]

    def _blast_things(self, point: Array, newton_seconds: float, radius: float) -> tuple[list[int], list[Array]]:
        """Each body that can move is pushed once, at its largest shape. Loose limbs are among them."""
        world = self._sensors.survey()
        rows = np.flatnonzero(world.shape_slot == NOBODY)
        self._engine.update_geometry(rows)
        rows = rows[world.is_solid()[rows] & (world.body_tree[world.shape_body[rows]] >= 0)]
        if not len(rows := rows[np.linalg.norm(world.shape_position[rows] - point, axis=1) < radius]):
            return [], []
        rows = rows[np.argsort(-world.shape_radius[rows], kind="stable")]
        rows = rows[np.unique(world.shape_body[rows], return_index=True)[1]]
        felt, ways = self._arrival(point, world.shape_position[rows], newton_seconds, radius)
        x, y, z = world.shape_bounds[rows, 3:].T
        side_m2 = np.maximum(4 * (x * y + y * z + z * x) / 3, world.shape_radius[rows] ** 2)
        sizes = np.minimum(felt * side_m2 / BODY_M2, FASTEST_THROWN * world.body_mass[world.shape_body[rows]])
        rows, impulses = rows[sizes > 0], (ways * sizes[:, None])[sizes > 0]
        return rows.tolist(), list(impulses)

    def _arrival(self, point: Array, places: Array, newton_seconds: float, radius: float) -> tuple[Array, Array]:
        """The strength of a blast at each place, and the way that it pushes there."""
        shares, ways = np.empty(places.shape[:-1]), np.empty(places.shape)
        rows = places.reshape(-1, 3), shares.reshape(-1), ways.reshape(-1, 3)
        find_arrival(*self._sensors.fixed_level(), point, radius, *rows)
        return newton_seconds * shares, ways

    def _sound(self, name: str, point: Array, heard_m: float, source: str | None, expected_by: int = NOBODY) -> None:
        slots = np.flatnonzero(self._crowd.serials)
        toward = point - self._characters["position_world"][slots, HEAD]
        loudness = 1 - np.einsum("ij,ij->i", toward, toward) / heard_m**2
        hears = (loudness > 0) & (slots != expected_by)
        self._crowd.report_named(name, slots[hears], loudness[hears], toward[hears], source=source)


def _vector(values: Array) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


@entry
def _find_mass_centres(characters: Characters, slots: Ints1, centres: Floats3) -> None:
    for row in range(len(slots)):
        me = characters[slots[row]]
        for region in range(REGION_COUNT):
            offset = direction_in_world(me, region, scale(load(_CENTRES[region]), me.size))
            store(centres[row, region], add(load(me.position_world[region]), offset))
