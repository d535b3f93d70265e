"""The entries by which a host says what hands hold and could hold, and a game directs them. Arguments are checked."""

from lodur.core.drive.grip import update_grips
from lodur.core.maths.vectors import ZERO, Vector, clamp, store, unit
from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD, MUSCLE_COUNT, MUSCLE_REGION
from lodur.core.state.rows import CharacterRow, Characters, SpeciesRows
from lodur.jit import entry, kernel
from lodur.jit.signatures import Floats1


@entry
def take_grip(
    characters: Characters, species: SpeciesRows, slot: int, arm: int, is_holding: int, source: int, kilograms: float,
    x: float, y: float, z: float,
) -> None:  # fmt: skip
    """Takes the force on the hand. A thing that the game puts in an open hand is gripped at once."""
    me = characters[slot]
    if not is_holding:
        report_empty_hand(me, arm)
        return
    if not me.holding_mask & (1 << arm) or me.held_source[arm] != source:
        me.releasing_mask &= ~(1 << arm)
        me.grip[arm] = 1.0
        update_grips(me, species[me.species])
    report_held(me, arm, source, kilograms, (x, y, z))


@kernel
def report_held(me: CharacterRow, arm: int, source: int, kilograms: float, force_world: Vector) -> None:
    me.holding_mask |= 1 << arm
    me.expecting_mask |= 1 << arm
    me.held_source[arm], me.held_kg[arm] = source, kilograms
    store(me.grip_force_world[arm], force_world)


@kernel
def report_empty_hand(me: CharacterRow, arm: int) -> None:
    me.holding_mask &= ~(1 << arm)
    me.releasing_mask &= ~(1 << arm)
    store(me.grip_force_world[arm], ZERO)


@entry
def take_handhold(
    characters: Characters, slot: int, arm: int, source: int, kilograms: float, is_flat: int, x: float, y: float,
    z: float, normal_x: float, normal_y: float, normal_z: float,
) -> None:  # fmt: skip
    offer_handhold(characters[slot], arm, source, kilograms, is_flat != 0, (x, y, z), (normal_x, normal_y, normal_z))


@kernel
def offer_handhold(
    me: CharacterRow, arm: int, source: int, kilograms: float, is_flat: bool, point: Vector, normal: Vector
) -> None:
    me.handhold_mask |= 1 << arm
    me.handhold_source[arm], me.handhold_kg, me.is_handhold_flat = source, kilograms, is_flat
    store(me.handhold_world[arm], point)
    store(me.handhold_normal_world[arm], unit(normal))


@entry
def take_layer(characters: Characters, slot: int, region_mask: int, angles: Floats1) -> None:
    me = characters[slot]
    me.layered_mask |= region_mask
    for muscle in range(MUSCLE_COUNT):
        if region_mask & (1 << MUSCLE_REGION[muscle]):
            me.layer_rad[muscle] = clamp(angles[muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
