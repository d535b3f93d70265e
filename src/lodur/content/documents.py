"""The documents that a designer edits: species, sorts of puppet, objects, levels and avatars.

A document is stored as an array, so its fields are only ever appended to, each with a default. Everything
inside one is stored by field name. Any other change raises the document's `VERSION` and needs a migration.

The docstring of a stored class is its description in the schema, whose hash is in every store.

Limits are checked on decoding. A document made in code is checked by passing it through `checked`.
"""

from collections import Counter
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

import lodur
from lodur.content.behaviours import Behaviour
from lodur.content.values import UPRIGHT, Colour, Name, Part, Point, Rotation, Share, Text, known
from lodur.core.model.objectives import OBJECTIVE_TABLE
from lodur.debug import check_condition

if TYPE_CHECKING:
    from lodur.motion import Avatar

MOST_PUPPETS = 32  # this limit and the next four are for a level
MOST_OBJECTS = 96
MOST_LINKS = 32
MOST_LIMBS = 4 * MOST_PUPPETS
MOST_SCENERY = 512
MOST_PARTS = 48  # of an object
MOST_BODILY_PARTS = 8  # of those, the ones that are solid or active
LARGEST_MJCF_BYTES = 16 * 2**20  # the text and its assets together
LARGEST_AVATAR_BYTES = 32 * 2**20

_Radians: TypeAlias = Annotated[float, Meta(ge=-7, le=7)]
_Seconds: TypeAlias = Annotated[float, Meta(ge=0, le=1e6)]
_Coordinate: TypeAlias = Annotated[float, Meta(ge=-1e9, le=1e9)]
Posture: TypeAlias = Literal["stand", "supine", "prone"]
Parameters: TypeAlias = dict[str, float | dict[str, float]]  # by name, and then by region or muscle


class Document(Struct, array_like=True, frozen=True):
    KIND: ClassVar[str]
    VERSION: ClassVar[int] = 1

    name: Name  # its identity among its kind, and what the page shows
    description: Text = ""


class SpeciesDocument(Document, frozen=True):
    """Parameters of the nervous system and organs. Those left out keep the human's value."""

    KIND = "species"

    parameters: Parameters = {}

    def __post_init__(self) -> None:
        self.species()

    def species(self) -> lodur.Species:
        return lodur.Species(self.name, self.parameters)

    @staticmethod
    def of(species: lodur.Species, description: str = "") -> "SpeciesDocument":
        return SpeciesDocument(species.name, description, differences(species, lodur.Species.named("human")))


class PuppetDocument(Document, frozen=True):
    """A sort of puppet: a species, a build and traits."""

    KIND = "puppet"

    species: Name = "human"  # a species document
    resolve: Share = 0.5
    frozen: bool = False  # its drive does not change
    tempo: Annotated[float, Meta(ge=0.01, le=100)] = 1.0  # how much faster than life it bleeds and tires
    height: Annotated[float, Meta(ge=0.9, le=2.5)] = 1.75  # metres
    weight: Annotated[float, Meta(ge=6, le=500)] | None = None  # kilograms; None suits the height
    colour: Colour = "#3f8fb0"
    avatar: Name | None = None  # an avatar document; None is the mannequin
    tends: bool = False  # with nothing else to do, it presses on others' wounds, and drags them from fire


class AvatarDocument(Document, frozen=True):
    """A skinned character, as one binary glTF file."""

    KIND = "avatar"

    glb: bytes = b""

    def __post_init__(self) -> None:
        if len(self.glb) > LARGEST_AVATAR_BYTES:
            raise ValueError(f"The avatar {self.name!r} is over {LARGEST_AVATAR_BYTES >> 20} MB. Shrink its textures.")

    def avatar(self) -> "Avatar":
        """Reads the file, which is not checked until now. It can name no other, since its folder is empty."""
        from lodur.motion import read_avatar  # which would slow the start of every command

        with TemporaryDirectory() as folder:
            (file := Path(folder, "avatar.glb")).write_bytes(self.glb)
            try:
                return read_avatar(file)
            except ValueError as error:
                cause = str(error).removeprefix(f"{file}: ")
                raise ValueError(f"The avatar {self.name!r} cannot be used: {cause}") from None

    @staticmethod
    def of(avatar: "Avatar", name: str, description: str = "") -> "AvatarDocument":
        from lodur.motion import write_avatar

        with TemporaryDirectory() as folder:
            file = Path(folder, "avatar.glb")
            try:
                write_avatar(avatar, file)
            except ValueError as error:
                cause = str(error).removeprefix(f"Cannot write {str(file)!r}: ")
                raise ValueError(f"The avatar {name!r} cannot be stored: {cause}") from None
            return AvatarDocument(name, description, file.read_bytes())


class ObjectDocument(Document, frozen=True):
    """A rigid thing, with its origin on the ground under it and its front toward +x."""

    KIND = "object"

    parts: Annotated[tuple[Part, ...], Meta(min_length=1, max_length=MOST_PARTS)] = (Part("box", (0.1, 0.1, 0.1)),)
    kilograms: Annotated[float, Meta(ge=0.05, le=2000)] = 1.0
    behaviours: Annotated[tuple[Behaviour, ...], Meta(max_length=8)] = ()
    group: Name = "Things"  # its heading in the palette
    bounce: Share = 0.0
    friction: Annotated[float, Meta(ge=0, le=2)] = 0.8

    def __post_init__(self) -> None:
        if not any(part.solid for part in self.parts):
            raise ValueError(f"The object {self.name!r} needs a solid part to stand on.")
        if sum(part.solid or part.active for part in self.parts) > MOST_BODILY_PARTS:
            raise ValueError(f"The object {self.name!r} may have at most {MOST_BODILY_PARTS} solid or active parts.")
        if len({type(each) for each in self.behaviours}) < len(self.behaviours):
            raise ValueError(f"The object {self.name!r} may have each behaviour only once.")


_OBJECTIVES = {each.name: each for each in OBJECTIVE_TABLE if not (each.is_steering or each.name_field)}
if TYPE_CHECKING:
    ObjectiveName: TypeAlias = str
else:
    ObjectiveName = Literal[tuple(_OBJECTIVES)]


class Objective(Struct, frozen=True):
    kind: ObjectiveName
    point: Point = (0.0, 0.0, 0.0)  # for go_to and reach
    region: str = "hand_r"  # for reach and hold
    pull: Share = 1.0

    def __post_init__(self) -> None:
        self.wanted()

    def wanted(self) -> lodur.Objective:
        kind = _OBJECTIVES[self.kind]
        return kind.python_class(**{name: getattr(self, name) for name in ("point", "region") if name in kind.fields})


class Pose(Struct, frozen=True):
    pelvis_at: Point
    pelvis_rotation: Rotation
    angles: dict[str, _Radians] = {}  # by muscle

    def __post_init__(self) -> None:
        known("muscle", self.angles, lodur.MUSCLES)


class PlacedPuppet(Struct, frozen=True, omit_defaults=True):
    name: Name  # unique among the level's puppets and objects
    sort: Name  # a puppet document
    at: Point = (0.0, 0.0, 0.0)  # the ground under it
    facing: _Radians = 0.0  # radians from +x
    posture: Posture = "stand"
    pose: Pose | None = None  # an exact pose, which overrides `at`, `facing` and `posture`
    objective: Objective | None = None
    lost_limbs: tuple[str, ...] = ()
    tourniquets: tuple[str, ...] = ()
    resolve: Share | None = None  # this and `parameters` override its sort's
    parameters: Parameters = {}
    condition: dict[str, float] = {}  # from `lodur.debug.condition`. With none, its only wounds are fresh stumps
    cause_of_death: str | None = None
    wet_s: _Seconds = 0.0  # until it is dry
    holding: dict[str, Name] = {}  # by hand, an object of the level that fits one

    def __post_init__(self) -> None:
        known("hand", self.holding, ("hand_l", "hand_r"))
        known("limb", self.lost_limbs + self.tourniquets, lodur.LIMBS)
        lodur.Species(self.name, self.parameters)
        check_condition(self.condition, self.cause_of_death)


class PlacedLimb(Struct, frozen=True, omit_defaults=True):
    """A severed limb. Its place and rotation are those of its top bone, at the cut end."""

    name: Name
    limb: str
    sort: Name  # the puppet document that gives it its size and colour
    at: Point
    rotation: Rotation = UPRIGHT
    angles: tuple[_Radians, _Radians, _Radians] = (0.0, 0.0, 0.0)  # of its hinges, from the top
    owner: Name | None = None  # the puppet that takes it back on being healed

    def __post_init__(self) -> None:
        known("limb", [self.limb], lodur.LIMBS)


class PlacedObject(Struct, frozen=True, omit_defaults=True):
    name: Name
    kind: Name  # an object document
    at: Point = (0.0, 0.0, 0.0)
    rotation: Rotation = UPRIGHT
    on: bool | None = None  # switched on, or lit; None is as its kind starts
    fire: Share | None = None  # 0 none .. 1 ablaze; None follows `on`
    charred: Share = 0.0  # the share that has burnt away
    wet_s: _Seconds = 0.0  # until it is dry
    trip: Share = 0.0  # how far a lift is through its round trip, which has brought it to `at`


class Anchor(Struct, frozen=True, omit_defaults=True):
    """A point in the frame of an object, of a puppet's or a limb's region, of an imported body, or of the world."""

    point: Point = (0.0, 0.0, 0.0)
    name: Name | None = None
    region: str | None = None
    body: Annotated[int, Meta(ge=0)] = 0  # with no name: a body of the level's MJCF, by its id. 0 is the world

    def __post_init__(self) -> None:
        known("region", [self.region] if self.region else [], lodur.REGIONS)


class Link(Struct, frozen=True):
    """A pin holds a point of a thing at a point of the world. A rope keeps two points within its length."""

    kind: Literal["pin", "rope"]
    start: Anchor
    end: Anchor
    length: Annotated[float, Meta(ge=0, le=100)] = 0.0


class Camera(Struct, frozen=True):
    look_at: Point = (0.0, 0.0, 1.0)
    distance: Annotated[float, Meta(ge=0.1, le=1000)] = 6.0
    azimuth: Annotated[float, Meta(ge=-360, le=360)] = 135.0  # degrees; 0 looks along +x, 90 along +y
    elevation: Annotated[float, Meta(ge=-90, le=90)] = -15.0  # degrees; negative looks down


class LevelDocument(Document, frozen=True):
    """A set-up. Its fixed scenery is `scenery` on an endless floor, or else an imported MJCF model."""

    KIND = "level"

    hint: Text = ""  # what a visitor might try
    camera: Camera = Camera()
    scenery: Annotated[tuple[Part, ...], Meta(max_length=MOST_SCENERY)] = ()
    mjcf: str = ""  # it may name no file but those in `assets`
    assets: dict[str, bytes] = {}
    objects: Annotated[tuple[PlacedObject, ...], Meta(max_length=MOST_OBJECTS)] = ()
    puppets: Annotated[tuple[PlacedPuppet, ...], Meta(max_length=MOST_PUPPETS)] = ()
    links: Annotated[tuple[Link, ...], Meta(max_length=MOST_LINKS)] = ()
    sky: Colour = "#cfdde6"
    ground: Colour = "#b9b7ae"
    limbs: Annotated[tuple[PlacedLimb, ...], Meta(max_length=MOST_LIMBS)] = ()
    joints: dict[str, tuple[_Coordinate, ...]] = {}  # `qpos` of the MJCF's joints that have moved, by name or "#id"
    paused: bool = False  # whether it opens paused

    def __post_init__(self) -> None:
        if len(self.mjcf) + sum(map(len, self.assets.values())) > LARGEST_MJCF_BYTES:
            raise ValueError(f"The level {self.name!r} has over {LARGEST_MJCF_BYTES >> 20} MB of MJCF and assets.")
        names = [each.name for each in self.objects + self.puppets + self.limbs]
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(f"The level {self.name!r} has two things named {twice[0]!r}.")
        known("thing to link", [end.name for each in self.links for end in (each.start, each.end) if end.name], names)
        held = [name for each in self.puppets for name in each.holding.values()]
        known("object to hold", held, [each.name for each in self.objects])
        lost = {(each.name, limb) for each in self.puppets for limb in each.lost_limbs}
        for each in self.limbs:
            if each.owner and (each.owner, each.limb) not in lost:
                raise ValueError(f"The level {self.name!r} has a loose {each.limb} that {each.owner!r} has not lost.")
            lost.discard((each.owner or "", each.limb))


KINDS: dict[str, type[Document]] = {
    each.KIND: each for each in (SpeciesDocument, PuppetDocument, ObjectDocument, LevelDocument, AvatarDocument)
}
D = TypeVar("D", bound=Document)


def differences(species: lodur.Species, base: lodur.Species) -> Parameters:
    """The parameters that turn `base` into `species`."""
    found: Parameters = {}
    for parameter in chain(*lodur.Species.parameters().values()):
        value, before = species.values[parameter.name], base.values[parameter.name]
        if value != before and parameter.labels:
            rows = zip(parameter.labels, value, before, strict=True)
            found[parameter.name] = {label: new for label, new, old in rows if new != old}
        elif value != before:
            found[parameter.name] = value
    return found


def checked(document: D) -> D:
    """The document as it would be read back, or a `ValueError` that says which limit it breaks."""
    try:
        plain: Any = msgspec.msgpack.encode(document)
        return msgspec.msgpack.decode(plain, type=type(document))
    except (msgspec.MsgspecError, TypeError, UnicodeError) as error:
        raise ValueError(f"The {document.KIND} {document.name!r} is not valid: {error}") from None
