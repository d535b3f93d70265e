"""What a player can do in the sandbox. Every point is in the world's frame."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

from lodur.content.documents import Camera, Objective, Posture
from lodur.content.values import Name, Point, Share
from lodur_harness.server.protocol.inspector import Gesture
from lodur_harness.server.protocol.scene import ContentKind
from lodur_harness.server.protocol.shared import Wire

_StickSpeed: TypeAlias = Annotated[float, Meta(ge=-10, le=10)]  # m/s


class Spot(Struct, forbid_unknown_fields=True):
    """What the pointer is on: a puppet's region, an object, a `Mover` or a loose limb. With no name, the scenery."""

    point: Point
    name: Name | None = None
    region: Name | None = None


class Place(Wire):
    """Put a new thing on the surface at `at`, or at the nearest free spot. The tab is told `Placed`.

    An object that treats, placed `on` a puppet, is used up on it at once and is never in the world.
    One that fits a hand is put in one.
    """

    what: Literal["puppet", "object"]
    kind: Name  # from the catalogue
    at: Point
    facing: Annotated[float, Meta(ge=-7, le=7)] = 0.0  # radians from +x
    posture: Posture = "stand"
    name: Name | None = None
    on: Spot | None = None  # what the pointer is on


class Grab(Wire):
    """Start a drag. Each tab has one mouse joint, which pulls with a bounded force.

    Unless it is `firm`, a grab leads a standing puppet's arm gently, and a withdrawal pulls a limb out of it.
    """

    spot: Spot
    firm: bool = False


class Drag(Wire):
    """Pull the held point toward `to`. In a paused world, move the whole thing there at once."""

    to: Point


class Release(Wire):
    """Let go. The thing keeps its speed, so a flick throws it; `velocity` throws it outright, at up to 25 m/s."""

    velocity: Point | None = None


class Pin(Wire):
    """Hold that point of a thing where it now is."""

    spot: Spot


class Rope(Wire):
    """Tie two spots together at their present distance. One may be on the scenery."""

    start: Spot
    end: Spot


class Delete(Wire):
    """Remove a puppet, an object, a loose limb, a pin or a rope."""

    name: Name


class Undo(Wire):
    """Go back to just before the last edit that any tab made."""


class Redo(Wire):
    """Go back to just before the last `Undo`, or to the present that was left by resuming from a scrub."""


class Use(Wire):
    """Switch an object on or off, or light it."""

    name: Name


class Strike(Wire):
    """Sever takes the limb that the region belongs to. Cut, shoot, sever and burn also part a rope."""

    tool: Literal["poke", "shove", "cut", "shoot", "sever", "burn"]
    spot: Spot
    direction: Point  # in which the blow travels, such as the pointer's ray; any length but zero
    strength: Share = 0.5


class Want(Wire):
    """Give a puppet an objective, or clear it."""

    who: Name
    objective: Objective | None


class Fetch(Wire):
    """Have a puppet pick up an object, or drag another puppet back to where it now stands."""

    who: Name
    name: Name
    pull: Share = 1.0


class SetPull(Wire):
    who: Name
    pull: Share
    gesture: Gesture = 0


class Steer(Wire):
    """Set this tab's stick, which steers one puppet as `lodur.Move` does. With no `who`, let go.

    It is not an edit. A stick that has not been sent for 120 frames of play comes to rest.
    """

    who: Name | None
    velocity: tuple[_StickSpeed, _StickSpeed] = (0.0, 0.0)
    facing: Annotated[float, Meta(ge=-7, le=7)] | None = None  # radians from +x; None is the way that it goes
    crouch: Share = 0.0


class SaveSort(Wire):
    """Keep a puppet's present tuning as a new sort."""

    who: Name
    name: Name


class SaveLevel(Wire):
    """Save the world as it stands, as a level, which becomes the current one."""

    name: Name
    camera: Camera | None = None


class LoadLevel(Wire):
    """Load a level. Loading the current one restarts it."""

    name: Name


class Restart(Wire):
    """Load the current level again, or launch the current scenario with the same settings."""


class Launch(Wire):
    """Play a scenario. Every tool works in it, but no puppet can be placed and it cannot be saved."""

    scenario: Name
    settings: Annotated[dict[str, float | str], Meta(max_length=32)] = field(default_factory=dict)
    seed: Annotated[int, Meta(ge=0, le=2**31)] = 1


class SaveRecording(Wire):
    """Ask for the run so far, since its level or scenario was loaded. The tab is sent a `Download`."""


class SavePerformance(Wire):
    """Ask for the last 40 s of every puppet's motion, as binary glTF. The tab is sent a `Download`."""


class FetchAvatar(Wire):
    """Ask for the model of a `SortEntry` or a `Skin`. The tab is sent an `AvatarModel`."""

    avatar: Name


class RenameContent(Wire):
    """Rename one of the user's levels or sorts, and every reference to it."""

    kind: ContentKind
    name: Name
    to: Name


class DeleteContent(Wire):
    """Move one of the user's levels or sorts to the trash. A shipped one that it overrode is in use again."""

    kind: ContentKind
    name: Name


class RestoreContent(Wire):
    """Bring back one of `Catalogue.trash`. Whatever now has its name goes to the trash."""

    number: int


class Upload(Wire):
    """Send the next piece of a dropped file. `first` starts a drop, and discards the tab's earlier files."""

    file: Annotated[str, Meta(min_length=1, max_length=255)]
    content: bytes
    first: bool = False


class Import(Wire):
    """Import the level or the character in the files that the tab has uploaded."""


# The tab is sent `Done` for each of these that succeeds.
ContentCommand: TypeAlias = SaveSort | SaveLevel | RenameContent | DeleteContent | RestoreContent | Upload | Import
ToolCommand: TypeAlias = (
    Place | Grab | Drag | Release | Pin | Rope | Delete | Undo | Redo | Use | Strike | Want | Fetch | SetPull | Steer
    | ContentCommand | LoadLevel | Restart | Launch | SaveRecording | SavePerformance | FetchAvatar
)  # fmt: skip
