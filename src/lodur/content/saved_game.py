"""The document of a saved game. Like every document, it only ever gains fields, each with a default."""

from math import hypot
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

import lodur
from lodur.content.documents import Document, Parameters
from lodur.content.values import Share, known
from lodur.debug import check_condition

Number: TypeAlias = Annotated[float, Meta(ge=-1e6, le=1e6)]
Triple: TypeAlias = tuple[Number, Number, Number]
Quaternion: TypeAlias = tuple[Number, Number, Number, Number]
Label: TypeAlias = Annotated[str, Meta(min_length=1, max_length=200)]
_STILL = (0.0, 0.0, 0.0)


class SavedMotion(Struct, frozen=True):
    """Of a puppet or a loose limb. The root's angular velocity is in its own frame."""

    position: Triple
    rotation: Quaternion
    velocity: Triple = _STILL
    angular_velocity: Triple = _STILL
    angles: dict[str, Number] = {}  # by muscle
    speeds: dict[str, Number] = {}

    def __post_init__(self) -> None:
        known("muscle", [*self.angles, *self.speeds], lodur.MUSCLES)
        _check_rotation(self.rotation)


class SavedGrip(Struct, frozen=True):
    hand: str
    name: str  # of the thing or the character
    region: str | None  # of a character
    shape: Annotated[int, Meta(ge=0)]  # of a thing, counted from 0
    kilograms: Annotated[float, Meta(ge=0, le=1e6)]  # 0 if it is fixed
    anchor_in_hand: Triple
    anchor_in_shape: Triple
    shape_in_hand: Quaternion
    is_seated: bool = False  # the fingers keep it turned as it is
    is_caught: bool = False  # by reflex, in a fall
    shape_at: Triple | None = None  # of a fixed shape, which need have no name

    def __post_init__(self) -> None:
        known("hand", [self.hand], ("hand_l", "hand_r"))
        known("region", [self.region] if self.region else [], lodur.REGIONS)
        _check_rotation(self.shape_in_hand)


class SavedObjective(Struct, frozen=True):
    kind: str  # such as "go_to"
    fields: dict[str, str | bool | float | list[float] | None] = {}  # those of its class
    pull: Share = 1.0
    is_done: bool = False
    waypoints: list[Triple] | None = None  # the game's own, still ahead


class SavedCharacter(Struct, frozen=True):
    name: Label
    motion: SavedMotion
    species: Label = "human"
    parameters: Parameters = {}  # how it differs from the species `human`
    resolve: Share = 0.5
    frozen: bool = False
    height: float = 1.75
    weight: float | None = None
    lost_limbs: tuple[str, ...] = ()
    tourniquets: tuple[str, ...] = ()
    condition: dict[str, float] = {}  # from `lodur.debug.condition`
    cause_of_death: str | None = None
    airway_blocked: bool = False
    flames: dict[str, Share] = {}
    feared: Triple = _STILL  # where what frightened it was
    objective: SavedObjective | None = None
    grips: tuple[SavedGrip, ...] = ()
    looks_at: Triple | None = None
    aims: dict[str, Triple] = {}  # by hand
    is_simulated: bool = True
    is_posed: bool = False  # the game has given it poses
    is_following: bool = False  # those, as a kinematic character
    stoop: Share = 0.0
    fades_to: SavedMotion | None = None  # the game's pose, while it fades back to those
    awaits_body: bool = False  # it has been hit, and none has been free

    def __post_init__(self) -> None:
        known("limb", self.lost_limbs + self.tourniquets, lodur.LIMBS)
        known("region", self.flames, lodur.REGIONS)
        known("hand", self.aims, ("hand_l", "hand_r"))
        check_condition(self.condition, self.cause_of_death)


class SavedLimb(Struct, frozen=True):
    limb: str
    owner: Label | None
    height: float
    weight: float
    motion: SavedMotion

    def __post_init__(self) -> None:
        known("limb", [self.limb], lodur.LIMBS)


class GameDocument(Document, frozen=True):
    """A stage's characters and the moving things of its level."""

    KIND = "game"

    time_s: Annotated[float, Meta(ge=0, le=1e12)] = 0.0
    characters: tuple[SavedCharacter, ...] = ()
    limbs: tuple[SavedLimb, ...] = ()
    things: dict[str, list[Number]] = {}  # noqa: RUF012 (by name: positions and then speeds, as the engine has them)


def _check_rotation(rotation: Quaternion) -> None:
    if abs(hypot(*rotation) - 1) > 0.01:
        raise ValueError(f"A rotation must have length 1, not {rotation}.")
