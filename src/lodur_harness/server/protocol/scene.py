"""The messages that draw the sandbox. A pose is seven little-endian float32: x y z, then the quaternion w x y z."""

from typing import Literal, TypeAlias

from msgspec import Struct

from lodur.content.documents import Camera
from lodur.content.values import Finish
from lodur_harness.server.protocol.shared import Wire

Vector: TypeAlias = tuple[float, float, float]
ContentKind: TypeAlias = Literal["level", "puppet"]
TrashReason: TypeAlias = Literal["deleted", "replaced", "unsaved"]
EffectKind: TypeAlias = Literal[
    "blast", "shot", "spark", "sound", "splash", "steam", "blood", "treat", "launch", "poke", "ash"
]


class Shape(Struct):
    """Sizes are as in `lodur.content.values.Part`. A plane faces +z, and a size of 0 makes it endless."""

    shape: Literal["box", "sphere", "cylinder", "capsule", "ellipsoid", "plane", "mesh"]
    size: Vector
    at: Vector  # in its owner's frame
    rotation: tuple[float, float, float, float]
    colour: str  # "#rrggbb", sRGB
    finish: Finish
    opacity: float = 1.0
    active: bool = False  # lights up while its object is on
    mesh: int | None = None  # in `Scene.meshes`


class Mesh(Struct):
    vertices: bytes  # float32 x y z
    triangles: bytes  # uint32, three a triangle


class Entry(Struct):
    name: str
    description: str


class ContentEntry(Entry):
    origin: Literal["shipped", "changed", "own"]


class TrashEntry(Struct):
    number: int
    kind: ContentKind
    name: str
    reason: TrashReason
    time: float  # seconds since 1970


class SortEntry(ContentEntry):
    colour: str
    height: float
    avatar: str | None = None  # a key for `FetchAvatar`


class ObjectEntry(Entry):
    group: str
    shapes: list[Shape]
    behaviours: list[str]  # "heats", "burns", "douses"...
    usable: bool  # whether `Use` does anything
    reach: float  # of its water, or else 0


class Setting(Struct):
    name: str
    default: float | str
    low: float
    high: float
    options: list[str]  # empty for a number
    may_be_never: bool  # a time, which is `low` for never


class ScenarioEntry(Entry):
    settings: list[Setting]


class Catalogue(Wire):
    """News, in the greeting and after any program's save: all that can be placed, loaded or launched."""

    sorts: list[SortEntry]
    objects: list[ObjectEntry]
    levels: list[ContentEntry]
    scenarios: list[ScenarioEntry]
    trash: list[TrashEntry]  # newest first


class Mover(Struct):
    """A part of an imported level or of a scenario that can move or change its looks."""

    name: str
    shapes: list[Shape]


class Segment(Struct):
    """The solid shape of one region on a 1.75 m puppet of girth 1, in the frame of the region's pose."""

    region: str
    parent: str | None
    joint_in_parent: Vector  # at rest every frame is aligned with the world, and the puppet faces +x
    shape: Shape


class Scene(Wire):
    """News, in the greeting and on each load: the static geometry. A change of colour resends the same `serial`."""

    serial: int
    name: str
    kind: Literal["level", "scenario"]
    description: str
    hint: str
    camera: Camera
    sky: str
    ground: str
    scenery: list[Shape]
    movers: list[Mover]
    meshes: list[Mesh]
    rig: list[Segment]
    has_physics: bool = True  # without it, puppets are still figures


class Skin(Struct):
    """How a puppet or a limb is drawn on an avatar."""

    avatar: str  # a key for `FetchAvatar`, which changes whenever the model does
    # float32, for each node that is not at rest: its index, then its local translation, quaternion and scale
    nodes: bytes


class AvatarModel(Wire):
    """News for the tab that fetched an avatar. Its file is in glTF's axes, where (x, y, z) is the world's (y, z, x)."""

    avatar: str
    glb: (
        bytes  # empty if it cannot be used. The node at which a region starts has that name as its extra `lodur_region`
    )
    metres_per_unit: float = 1.0
    standing: bytes = b""  # as `Skin.nodes`, for a 1.75 m puppet that stands on the origin in the rest pose


class PuppetState(Struct):
    name: str
    sort: str
    colour: str
    height: float  # every length scales by height / 1.75
    girth: float  # and the radii of trunk and limbs by this as well
    poses: bytes  # one for each region, at its joint
    missing: list[str]  # regions that are not to be drawn
    marks: bytes  # five bytes a region, 0..255: pain, bruise, cut, burn, bleeding (255 is 30 ml/s)
    behaviour: str
    alive: bool
    conscious: bool
    pain: float
    strain: float
    adrenaline: float
    pallor: float  # 0 flushed with health .. 1 bloodless
    heart_bpm: float
    beat_phase: float  # 0..1
    breath_phase: float  # 0..1
    breath_depth: float  # 0 none .. 1 gasping
    tourniquets: list[str]  # limbs
    goal: Vector | None  # where it wants to go or reach
    wet: bool
    flames: dict[str, float]  # 0..1, for each region that is on fire
    skin: Skin | None = None


class LimbState(Struct):
    """A severed limb."""

    name: str
    regions: list[str]  # three, from the cut end
    colour: str
    height: float
    girth: float
    poses: bytes
    skin: Skin | None = None


class ObjectState(Struct):
    name: str
    kind: str  # in the catalogue
    pose: bytes
    on: bool  # switched on, or its fuse is lit
    fire: float  # 0 none .. 1 ablaze
    charred: float  # 0..1
    wet: bool


class LinkState(Struct):
    name: str
    kind: Literal["pin", "rope", "hand"]  # "hand" is a mouse joint, from a body to the pointer
    start: Vector
    end: Vector
    length: float  # a rope sags when this is more than the distance


class Frame(Wire):
    """A view of all that moves. It is complete: whatever it leaves out is gone."""

    scene: int  # the serial of the scene that it belongs to
    time: float
    puppets: list[PuppetState]
    limbs: list[LimbState]
    objects: list[ObjectState]
    movers: bytes  # a pose for each of the scene's
    links: list[LinkState]
    undo: str | None  # what `Undo` would take back
    redo: str | None = None  # what `Redo` would bring back
    unsaved: bool = False  # whether a level has been edited since it was loaded or saved


class Effect(Wire):
    """News of a brief visual effect."""

    kind: EffectKind
    at: Vector
    size: float  # metres
    direction: Vector | None = None


class Placed(Wire):
    """News for the tab that placed something."""

    what: Literal["puppet", "object"]
    name: str


class Download(Wire):
    """News for the tab that asked for a file."""

    name: str
    content: bytes


class Done(Wire):
    """News for the tab whose `ContentCommand` succeeded. One that fails brings a `Notice` instead."""

    level: str | None = None  # the name of the level that was imported
    sort: str | None = None  # or of the sort that an imported character became


SceneMessage: TypeAlias = Done | Catalogue | Scene | Frame | Effect | Placed | Download | AvatarModel
