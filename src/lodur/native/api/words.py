"""The C API's constants and enumerations."""

from typing import NamedTuple

from lodur.api.species import SHIPPED
from lodur.api.tables import MOST_SPECIES
from lodur.body.tracking.record import SKILLS
from lodur.core.drive.names import ORGANS, TRACK_SLOTS
from lodur.core.model.anatomy import HANDS, LIMBS, MUSCLES, REGIONS
from lodur.core.model.behaviours import BEHAVIOURS
from lodur.core.model.causes import WORDS
from lodur.core.model.events import EVENT_KINDS
from lodur.core.model.objectives import OBJECTIVE_TABLE
from lodur.core.model.stimuli import SHIPPED_MEANINGS, STIMULUS_TABLE
from lodur.core.model.targets import SUPPORTS
from lodur.core.state.records import LARGEST_CAPACITY
from lodur.host.sensing.radiation import PROBES_PER_REGION


class Enum(NamedTuple):
    """32 bits wide. Its C names are `LODUR_`, the prefix, and the word in capitals."""

    name: str
    prefix: str
    doc: str
    words: tuple[str, ...]
    first: int = 0

    @property
    def values(self) -> dict[str, int]:
        return {word: self.first + index for index, word in enumerate(self.words)}


STATUSES = {
    "ok": "It was done.",
    "null_pointer": "A pointer that is needed is null.",
    "other_layout": "A header, a file or a snapshot comes from another export than this library.",
    "bad_memory": "The memory is too small, is not aligned to 8 bytes, or holds no crowd or opened avatar.",
    "no_character": "The slot holds no character.",
    "bad_number": "A number is out of range, or is not finite.",
    "bad_choice": "A kind, region, limb, cause or species is not one of those allowed.",
    "full": "There is no room for more.",
    "damaged": "A file or a snapshot is damaged.",
    "out_of_turn": "The call must follow another, as lodur_act must follow lodur_observe.",
}
CAUSES = ("none", *WORDS[1:], *SHIPPED_MEANINGS, "own")
CARES = (
    *("feed", "think", "block_airway", "bleed", "cut", "shoot", "sever", "tourniquet", "transfuse"),
    *("painkiller", "adrenaline", "heal", "kill"),
)
NAMED_ENUMS = ("Status", "Region", "Limb", "Muscle", "Behaviour", "EventKind", "Cause", "Organ", "Skill")

_ENUMS = (
    Enum("Status", "", "What a call returns. Any but OK means that nothing has changed.", tuple(STATUSES)),
    Enum("Region", "region", "The rig's bodies.", ("none", *REGIONS), -1),
    Enum("Limb", "limb", "What can be severed or tied off.", LIMBS),
    Enum("Muscle", "muscle", "The driven joint axes, in the order of every array of them.", MUSCLES),
    Enum("Behaviour", "behaviour", "What a character can be doing.", BEHAVIOURS),
    Enum("EventKind", "event", "What can happen.", EVENT_KINDS),
    Enum("Cause", "cause", "Why it happened. Your own named stimuli take OWN, OWN + 1 and so on.", CAUSES),
    Enum("Organ", "organ", "The order of the arrays of organs.", ORGANS),
    Enum("Skill", "skill", "The tracker's policies. A body under none is a ragdoll.", ("none", *SKILLS), -1),
    Enum("Support", "support", "What should hold a body up. With none, it lies as it falls.", SUPPORTS),
    Enum("ObjectiveKind", "want", "What a character can want.", ("nothing", *(each.name for each in OBJECTIVE_TABLE))),
    Enum("StimulusKind", "feel", "What a character can feel.", tuple(each.name for each in STIMULUS_TABLE)),
    Enum("CareKind", "care", "What can be done to a body.", CARES),
    Enum("Shape", "shape", "A segment's solid. A capsule lies along y or z.", ("box", "capsule_y", "capsule_z")),
    Enum(
        "BodyMode",
        "body",
        "What moves a character: the physics, the game's poses, a fade to those, or nothing.",
        ("simulated", "posed", "fading", "still"),
    ),
    Enum("Words", "words", "The enumerations that lodur_name knows.", NAMED_ENUMS),
)
ENUMS = {each.name: each for each in _ENUMS}

CONSTANTS = {
    "region_count": len(REGIONS),
    "limb_count": len(LIMBS),
    "hand_count": len(HANDS),
    "muscle_count": len(MUSCLES),
    "behaviour_count": len(BEHAVIOURS),
    "organ_count": len(ORGANS),
    "track_slots": TRACK_SLOTS,
    "skill_count": len(SKILLS),
    "probe_count": PROBES_PER_REGION * len(REGIONS),
    "most_characters": LARGEST_CAPACITY,
    "most_added_species": MOST_SPECIES - len(SHIPPED),
    "most_own_causes": 256,
    "longest_name_bytes": 800,
    **{name: number for number, name in enumerate(SHIPPED)},
}
