"""The records that cross the C API. Each is laid out with no gaps, so every compiler agrees with NumPy on it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lodur.api.readings import READINGS
from lodur.core.model.objectives import OBJECTIVE_TABLE, ObjectiveKind
from lodur.core.model.stimuli import STIMULUS_TABLE, StimulusKind
from lodur.native.api.words import CONSTANTS, ENUMS

# A flag is 0 or 1 in 32 bits, as an enumeration is. The library is built for 64-bit pointers alone.
SCALARS = {"i4": "<i4", "flag": "<i4", "i8": "<i8", "f8": "<f8", "f4*": "<u8"}


class Field(NamedTuple):
    name: str
    type: str  # one of SCALARS, an enumeration or a record
    doc: str = ""
    shape: tuple[int | str, ...] = ()  # a text is one of CONSTANTS

    @property
    def lengths(self) -> tuple[int, ...]:
        return tuple(CONSTANTS[each] if isinstance(each, str) else each for each in self.shape)


@dataclass(frozen=True)
class Record:
    name: str
    doc: str
    fields: tuple[Field, ...]

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype([(each.name, _dtype_of(each.type), each.lengths) for each in self.fields])


RECORDS: dict[str, Record] = {}


def _dtype_of(name: str) -> Any:
    return RECORDS[name].dtype if name in RECORDS else SCALARS["i4" if name in ENUMS else name]


def _record(name: str, doc: str, *fields: Field) -> None:
    RECORDS[name] = Record(name, doc, fields)


def _number(name: str, doc: str = "", *shape: int | str) -> Field:
    return Field(name, "f8", doc, shape)


def _kinds(kinds: Iterable[StimulusKind | ObjectiveKind]) -> str:
    return ", ".join(each.name.upper() for each in kinds)


def _objectives_with(field: str) -> str:
    return _kinds(each for each in OBJECTIVE_TABLE if field in each.fields)


def _quantities() -> Iterator[Field]:
    """Kinds of stimulus share the field of a quantity that has the same name."""
    for name in dict.fromkeys(name for kind in STIMULUS_TABLE for name in kind.quantities):
        kinds = [kind for kind in STIMULUS_TABLE if name in kind.quantities]
        yield _number(name, ". ".join(f"{kind.name.upper()}: {kind.quantities[name].meaning}" for kind in kinds))


def _readings(*kinds: str) -> list[Field]:
    return [
        Field(
            name, "flag" if each.kind == "flag" else "f8", each.meaning, ("region_count",) * (each.kind == "by_region")
        )
        for name, each in READINGS.items()
        if each.kind in kinds
    ]


_UNUSED = Field("unused", "i4", "Fills a gap")
_SOURCE = Field("source", "i4", "Any number of yours from 1 up, or 0 for none. It comes back on events")
_DIRECTION = _number("direction", "In the world, from the character toward it; zero if it has none", 3)

_record(
    "Config",
    "What a crowd has room for.",
    Field("layout", "i8", "LODUR_LAYOUT, by which the library knows its own header"),
    Field("seed", "i8", "0 or more. The same seed and the same calls give the same run"),
    Field("capacity", "i4", "Characters, from 1 to LODUR_MOST_CHARACTERS"),
    Field("added_species", "i4", "How many times lodur_add_species may be called"),
)
_record(
    "Traits",
    "Who a new character is. Its height and weight are those of its rig.",
    _number("resolve", "Strength of will, 0..1"),
    _number("tempo", "How much faster than life its slow physiology runs, 0.01..100"),
    Field("species", "i4", "LODUR_HUMAN, LODUR_BEING, or a number from lodur_add_species"),
    Field("frozen", "flag", "Whether its drive stands still. Its reflexes work either way"),
    Field("without", "i4", "Bit 1 << limb for each limb that it lost long ago"),
    _UNUSED,
)
_record(
    "Segment",
    "One region as a rigid body. Its frame sits at its joint; at rest x is forward, y left and z up.",
    Field("parent", "Region"),
    Field("shape", "Shape"),
    _number("joint_in_parent", "For the pelvis, above the ground", 3),
    _number("mass_kg"),
    _number("centre_of_mass", "", 3),
    _number("inertia", "kg m^2, about x, y and z through the centre of mass", 3),
    _number("shape_size", "A box's half sizes, or a capsule's radius and half its length between the caps", 3),
    _number("shape_centre", "", 3),
)
_record(
    "Joint",
    "One muscle as a hinge. A segment's hinges turn in the order of the muscles.",
    Field("region", "Region", "The segment that it turns"),
    _UNUSED,
    _number("axis", "A positive angle turns about it by the right-hand rule", 3),
    _number("range_rad", "The least and the most", 2),
    _number("torque_nm", "The most toward each end of the range; both are positive", 2),
    _number("armature", "kg m^2 added about the axis, which keeps a light part on a stiff muscle stable"),
    _number("damping", "N m s per radian, of the flesh: a limp body has only this"),
)
_record(
    "Rig",
    "The mannequin for one height and weight. An exported .rig file holds one of these.",
    Field("layout", "i8", "LODUR_LAYOUT"),
    _number("height", "In metres"),
    _number("weight", "In kilograms"),
    Field("segments", "Segment", "", ("region_count",)),
    Field("joints", "Joint", "", ("muscle_count",)),
)
_record(
    "Objective",
    "The one thing that a character wants.",
    Field("kind", "ObjectiveKind"),
    Field(
        "region",
        "Region",
        ". ".join(f"{each.name.upper()}: a {each.region_word}" for each in OBJECTIVE_TABLE if each.regions),
    ),
    _number("point", f"{_objectives_with('point')}, DRAG: in the world", 3),
    _number("pull", "How badly, 0..1"),
    Field("crawling", "flag", f"{_objectives_with('crawling')}: crawl there even if it can walk"),
    Field("has_facing", "flag", f"{_objectives_with('facing')}: without it, it faces the way that it goes"),
    _number("speed", f"{_objectives_with('speed')}: in m/s. With 0, the pull sets it"),
    _number("velocity", f"{_objectives_with('velocity')}: over the ground, in m/s. Its z is ignored", 3),
    _number("facing", f"{_objectives_with('facing')}: in radians from +x"),
    _number("crouch", f"{_objectives_with('crouch')}: 0..1"),
    Field("source", "i4", "TAKE, DRAG: your number, from 1 up, for the thing or the character"),
    _UNUSED,
)
_record(
    "Stimulus",
    "Something to feel. A kind reads only its own fields.",
    Field("kind", "StimulusKind"),
    Field(
        "region", "Region", f"It may be none for: {_kinds(each for each in STIMULUS_TABLE if not each.needs_region)}"
    ),
    Field("name", "Cause", "NAMED: GUNSHOT or another that is shipped, or one from lodur_define"),
    _SOURCE,
    _number(
        "seconds", "How long it lasts. With 0, one such as heat lasts until it is cancelled, and the rest an instant"
    ),
    *_quantities(),
    _DIRECTION,
)
_record(
    "Care",
    "Something done to a body. A kind reads only its own fields.",
    Field("kind", "CareKind"),
    Field("region", "Region", "BLEED, CUT and SHOOT"),
    Field("limb", "Limb", "SEVER and TOURNIQUET"),
    _SOURCE,
    _number(
        "amount",
        "FEED: helpings. THINK: tokens. BLEED: ml a second. TRANSFUSE: ml. CUT, SHOOT, PAINKILLER and ADRENALINE: "
        "0..1. BLOCK_AIRWAY and TOURNIQUET: 1 for on, 0 for off",
    ),
    _DIRECTION,
)
_record(
    "Pose",
    "A body as the engine has it now.",
    _number("positions", "Each region's joint, in the world", "region_count", 3),
    _number("rotations", "Each region's unit quaternion in the world: w, x, y, z", "region_count", 4),
    _number("velocity", "Of the pelvis's joint, in the world", 3),
    _number("spin", "Of the pelvis, in its own frame", 3),
    _number("angles", "Radians from the rest pose", "muscle_count"),
    _number("speeds", "Radians a second", "muscle_count"),
    _number("efforts", "Each muscle's torque as a share of its limit", "muscle_count"),
)
_record(
    "Contact",
    "One contact of the last frame. Report the ground's too.",
    Field("region", "Region"),
    _SOURCE,
    _number("impulse", "On the body, in N s in the world", 3),
    _number("speed", "Of the other thing, which tells a poke from bumping into scenery"),
)
_record(
    "Heat",
    "A hot or cold thing that reaches a region in this frame.",
    Field("region", "Region"),
    _SOURCE,
    _number("celsius"),
    _number("view", "1 for contact, or the share of the skin's view that it fills"),
    _DIRECTION,
)
_record(
    "Mover",
    "A fast thing in the world in this frame.",
    _SOURCE,
    _UNUSED,
    _number("position", "", 3),
    _number("velocity", "", 3),
    _number("radius"),
)
_record(
    "Grip",
    "What a hand holds. It stands until the next report.",
    Field("hand", "Region"),
    Field("is_holding", "flag", "False for an empty hand, and then the rest is ignored"),
    _SOURCE,
    _UNUSED,
    _number("kilograms", "Of the thing, or 0 if it is fixed"),
    _number("force", "That the grip puts on the hand, in N in the world", 3),
)
_record(
    "Handhold",
    "Where a hand could take hold in this frame: on what its objective names, or on a fixed thing that it could catch.",
    Field("hand", "Region"),
    Field("is_flat", "flag", "It can only be leant on"),
    _SOURCE,
    _UNUSED,
    _number("kilograms", "Of the thing, or 0 if it is fixed"),
    _number("point", "In the world", 3),
    _number("normal", "Out of the surface there, or zero", 3),
)
_record(
    "Targets",
    "All that the core gives a body.",
    _number("angles", "Radians from the rest pose", "muscle_count"),
    _number("strengths", "0 slack .. 1 the human limit", "muscle_count"),
    Field("support", "Support"),
    Field("has_pelvis_velocity", "flag", "False while an animation that has no root motion gives the pose"),
    _number("pelvis_velocity", "Ahead and to the left in m/s, and the turn to the left in rad/s", 3),
    _number("pelvis_height", "In metres over the ground, while the feet support it"),
    _number("grips", "How hard each hand grips, 0..1. Join it to what it touches while this is over 0", "hand_count"),
    _number("grip_newtons", "Times that, the force past which its grip must give way", "hand_count"),
)
_record(
    "Drives",
    "For the joint motors: torque = clamp(stiffness * (target - angle) - damping * speed, least, most).",
    _number("target_rad", "", "muscle_count"),
    _number("stiffness", "N m per radian", "muscle_count"),
    _number("damping", "N m s per radian", "muscle_count"),
    _number("least_nm", "0 or less", "muscle_count"),
    _number("most_nm", "0 or more", "muscle_count"),
)
_record(
    "Batch",
    "One policy's work for this frame. The arrays lie in the crowd's memory, one row after another.",
    Field("observations", "f4*", "To read: the model's input `observations`"),
    Field("actions", "f4*", "To fill in: the model's output `actions`"),
    Field("skill", "Skill"),
    Field("rows", "i4", "Often 0"),
    Field("observation_count", "i4", "In a row"),
    Field("action_count", "i4", "In a row"),
)
_record(
    "State",
    "What can be read of a character. Levels are 0..1.",
    Field("id", "i4", "Counts the crowd's spawns from 1, so it tells apart those who have had a slot"),
    Field("behaviour", "Behaviour", "The heaviest"),
    Field("objective", "ObjectiveKind", "NOTHING once a withdrawal has ended it"),
    Field("skill", "Skill", "The policy that its body is under"),
    Field("lost_limbs", "i4", "Bit 1 << limb for each"),
    Field("cause_of_death", "Cause"),
    *_readings("flag"),
    *[_UNUSED] * (len(_readings("flag")) % 2),
    Field("dropped_stimuli", "i8", "Pushed out of its buffer by a flood"),
    Field("dropped_events", "i8", "Likewise, from its slot"),
    *_readings("number", "by_region"),
    *(_number(name, "", "organ_count") for name in ("oxygen", "glucose", "activity")),
    _number("track", "The food in the stomach, from the mouth on", "track_slots"),
    _number("food_waiting", "Given, and not yet on the track"),
    _number("scores", "Why it does what it does: each behaviour's score", "behaviour_count"),
    _number("weights", "And its share of the targets", "behaviour_count"),
)
_record(
    "Event",
    "Something that happened to a character.",
    _number("time", "In simulated seconds"),
    Field("slot", "i4"),
    Field("id", "i4", "As in its state"),
    Field("kind", "EventKind"),
    Field("region", "Region"),
    Field("cause", "Cause"),
    Field("source", "i4", "As it was given"),
)
