"""The pixel world's own commands and messages.

Addresses: the one page is served at `/being/` and at `/sandbox/`, and shows the pixel world when its path starts
with `/being/`. Each has its socket beside it, at the relative address `ws`, and its world starts on the first
visit. `/` is the world that the command line asked for: under `lodur being` it redirects to `/being/`.

Places are whole pixels from the top left, with y down. Times are the being's age in seconds.

The pixel world also speaks all of `shared`, `inspector` and `chat`, with `who` as `Being.name`:
- `Watch` brings `Inspection` (organs, track, heart drivers, variables), `Plots` (the last half minute) and `Tuning`.
- `SetVariable` sets any variable. `Inject` gives a stimulus. `Treat` cannot revive a dead being.
- `SetSpeed` takes 0.05 to 1000. `Step` is one frame, and `StepBeat` one beat.
- `Timeline` is the log of transitions. A change of sprite state has the kind "state", the new state as its
  `cause`, and the reason in its `caption`. What the player did has the kind "player".
- `Scrub` only looks. Playing on from there, or changing anything, starts a what-if: see `Being.what_if`.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from lodur.content.values import Name
from lodur_harness.server.protocol.chat import ChatLine
from lodur_harness.server.protocol.shared import LogEntry, Wire

State: TypeAlias = Literal["standing", "sitting", "walking", "running", "eating", "falling", "unconscious", "dead"]
TrialName: TypeAlias = Literal["starve", "overfeed", "sprint", "hold_breath", "think_hard"]
Span: TypeAlias = Annotated[float, Meta(ge=1, le=1e9)]  # seconds, back from now
LifeNumber: TypeAlias = Annotated[int, Meta(ge=1)]  # of `Ancestors.lives`, counted from 1


class Feed(Wire):
    """Feed the being one helping of 1.0. If it is full, unconscious or dead, it refuses with a `Notice`."""


class SendTo(Wire):
    """Walk or run along the ground to this column, or as near as walls allow. None stops the being."""

    x: Annotated[int, Meta(ge=0, le=1023)] | None
    run: bool = False


class SetAutonomy(Wire):
    on: bool


class StartTrial(Wire):
    """Start one of `Habitat.trials`, in place of any that is running. None ends it."""

    name: TrialName | None


class StepBeat(Wire):
    """Pause, and run one beat. Every tab is sent `BeatStages`."""


class WatchHistory(Wire):
    """Send this tab `History` over the last `seconds`, or stop."""

    seconds: Span | None


class ExportHistory(Wire):
    """Ask for a `HistoryFile` of what `History` plots over the last `seconds`. None is every sample that is kept."""

    seconds: Span | None = None
    life: LifeNumber | None = None  # None is the present one


class OpenLife(Wire):
    """Ask for the `LifeRecord` of an earlier life, with the samples of its last `seconds`."""

    number: LifeNumber
    seconds: Span


class EndWhatIf(Wire):
    """Make the what-if the saved life, or discard it and go back to where the saved life had got to."""

    keep: bool


class NewBeing(Wire):
    """Start another life. The old one, dead or alive, joins `Ancestors`: ask first if it is alive."""

    name: Name | None = None  # None picks one


class TrialInfo(Struct):
    name: TrialName
    title: str
    description: str


class SeriesInfo(Struct):
    name: str  # heart_bpm, breaths_per_minute, brain.oxygen, muscle.activity, food, pain...
    unit: str  # empty for 0..1


class Habitat(Wire):
    """News, once, in the greeting: the world's folder, its scenarios and its series."""

    folder: str  # where the layers are, to tell the player
    trials: list[TrialInfo]  # the scenarios
    series: list[SeriesInfo]  # all that `History` and the CSV file hold
    is_replay: bool = False  # a program lives this life, and every command that would change it is refused


class Landscape(Wire):
    """News, in the greeting and whenever a layer's file changes: the land's pictures and cells.

    The pictures are plain 8-bit RGBA PNGs with no colour profile, to be drawn in this order. The being goes
    behind the foreground.
    The cells are a byte a pixel, row by row, after picture and cell map have been reconciled.
    """

    width: int
    height: int
    far: bytes
    background: bytes
    foreground: bytes
    background_cells: bytes
    foreground_cells: bytes
    cell_names: dict[str, str]  # by value: "0" is "None", "1" is "Soil"...


class SpriteFrame(Struct):
    """A rectangle of the sheet, and where its top left goes from the being's place when it faces right.

    Facing left, mirror the whole about the being's x: the top left is then at `x - left - width`.
    """

    x: int
    y: int
    width: int
    height: int
    left: int
    top: int


class SpriteSheet(Wire):
    """News, in the greeting and whenever its files change: the being's sprite sheet."""

    picture: bytes  # a PNG, as above
    frames: list[SpriteFrame]


class FolderProblems(Wire):
    """News, in the greeting and on each change: the folder's wrong files. The last good world stays meanwhile."""

    problems: list[str]
    disagreements: list[str]  # between a layer and its cell map, in the world that is shown. They are not errors


class Fruit(Struct):
    """Food in the world: it ripens on a leaf point, falls and lies until it is eaten or rots."""

    x: int
    y: int  # the row just under it
    ripeness: float  # 0..1 on the tree, and 1 once it has fallen


class Being(Wire):
    """A view of the being. The server picks the sprite's frames from state and time in state; the page draws them."""

    name: str
    age_s: float
    x: int  # between its feet
    y: int  # the row just under its feet
    width: int  # of the box that collides, centred on x
    height: int
    facing: Literal[-1, 1]  # 1 is right
    state: State
    state_s: float  # time in this state
    reason: str  # the reason for the state, in words
    frame: int  # of `SpriteSheet.frames`
    effect_frame: int | None  # the hungry effect, drawn over it from the same place
    goal_x: int | None
    alive: bool
    cause_of_death: str | None
    died_of: str | None  # the cause of death, in words
    hungry: bool
    airway: Literal["clear", "water", "soil", "held"]  # anything but clear stops its breath
    heart_bpm: float
    breaths_per_minute: float
    beat_phase: float  # 0..1; the heart beats as it wraps
    breath_phase: float  # 0..1; likewise a breath
    wave_phase: float  # 0..1; as it wraps, the food moves one slot along `track`
    track: list[float]  # 8 slots, each 0..1
    food_waiting: float  # yet to stream onto the track
    glucose: float  # the mean of the five organs; it is hungry under about 0.35
    oxygen: float
    fruit: list[Fruit]
    autonomy: bool
    trial: TrialName | None
    what_if: float | None  # the age at which this what-if left the saved life. Label it, and offer `EndWhatIf`


class Change(Struct):
    variable: str
    before: float
    after: float


class StageChanges(Struct):
    name: str  # terminal, consume, stomach, lung, heart, deficit, rate
    changes: list[Change]


class BeatStages(Wire):
    """News: what each of the seven stages changed in the beat that was stepped."""

    time: float
    stages: list[StageChanges]


class History(Wire):
    """A view, twice a second, of about 720 samples at most. Each is a mean since the last, and the newest a reading."""

    seconds: float  # as asked
    times: list[float]
    series: dict[str, list[float]]  # by the names in `Habitat.series`


class HistoryFile(Wire):
    """News for the tab that sent `ExportHistory`: a CSV file, to be offered as a download."""

    file_name: str
    csv: str


class Ancestor(Struct):
    name: str
    age_s: float
    fate: str  # "died of starvation", or "was replaced while alive"
    born: str  # the date and time, in ISO 8601
    ended: str


class Ancestors(Wire):
    """News, in the greeting and with each new being: the earlier lives in this folder, oldest first."""

    lives: list[Ancestor]


class LifeRecord(Wire):
    """News for the tab that sent `OpenLife`. `times` and `series` are as in `History`."""

    number: int
    times: list[float]
    series: dict[str, list[float]]
    log: list[LogEntry]
    conversation: list[ChatLine]
    fault: str | None = None  # why the record cannot be opened. The rest is then empty


BeingCommand: TypeAlias = (
    Feed | SendTo | SetAutonomy | StartTrial | StepBeat | WatchHistory | ExportHistory | EndWhatIf | NewBeing | OpenLife
)
BeingMessage: TypeAlias = (
    Habitat
    | Landscape
    | SpriteSheet
    | FolderProblems
    | Being
    | BeatStages
    | History
    | HistoryFile
    | Ancestors
    | LifeRecord
)
