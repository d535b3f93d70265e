"""Commands and messages for inspecting, tuning and stimulating one character. Every world has these."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from lodur.content.behaviours import Treatment
from lodur.content.documents import ObjectiveName
from lodur.content.values import Name, Point, Share
from lodur_harness.server.protocol.shared import Wire

Number: TypeAlias = Annotated[float, Meta(ge=-1e6, le=1e6)]
ParameterValue: TypeAlias = Annotated[float, Meta(ge=-1e12, le=1e12)]
# Identifies one drag of a slider, whose many commands are undone as one. With 0, those within a second are.
Gesture: TypeAlias = Annotated[int, Meta(ge=0, le=2**53)]


class Watch(Wire):
    """Send this tab `Inspection`, `Plots` and `Tuning` for a character, or for nobody."""

    who: Name | None


class Tune(Wire):
    """Set "resolve" or a species parameter for this character alone. With no `label`, every region or muscle."""

    who: Name
    parameter: Name
    value: ParameterValue | Annotated[list[ParameterValue], Meta(max_length=256)]  # a list has one for each label
    label: Name | None = None
    gesture: Gesture = 0


class SetVariable(Wire):
    """Set one of `Inspection.variables`."""

    who: Name
    variable: Name
    value: Number
    gesture: Gesture = 0


class Inject(Wire):
    """Give a stimulus. `amount` is the number that its `StimulusInfo` describes, such as °C for heat."""

    who: Name
    stimulus: Name  # one of `Vocabulary.stimulus_kinds`
    region: Name = "chest"
    amount: Number = 1.0
    seconds: Annotated[float, Meta(gt=0, le=600)] | None = None  # None is an instant, or a second of one that lasts
    name: Name = "gunshot"  # for named: one of `Vocabulary.stimuli`
    direction: Point | None = None  # toward where it comes from


class Treat(Wire):
    """Give a treatment. A tourniquet goes on the limb of `region`, or else on every limb that bleeds."""

    who: Name
    treatment: Treatment
    amount: Share = 1.0
    region: Name | None = None


class ParameterInfo(Struct):
    name: str
    layer: str
    meaning: str
    low: float
    high: float
    labels: list[str]  # the regions or muscles that each have a value; empty for a single number


class AmountInfo(Struct):
    """The slider for `Inject.amount`."""

    label: str
    low: float
    high: float
    usual: float


class StimulusInfo(Struct):
    name: str
    takes_name: bool  # one of `Vocabulary.stimuli`
    amount: AmountInfo | None


class ObjectiveInfo(Struct):
    name: ObjectiveName
    label: str
    has_point: bool
    regions: list[str]  # those that it accepts; empty if it takes none


class EventInfo(Struct):
    name: str
    layer: str
    importance: int  # a caption gives way to a more important one
    minor: bool
    outcome: Literal["bad", "good"] | None


class VitalInfo(Struct):
    """A reading that is shown as a meter, and plotted."""

    name: str
    unit: str  # empty for 0..1


class Vocabulary(Wire):
    """News, once, in the greeting: the names that the library declares."""

    regions: list[str]  # the order of everything that is by region
    limbs: list[str]
    stimuli: list[str]  # the named ones
    parameters: list[ParameterInfo]
    stimulus_kinds: list[StimulusInfo]
    objectives: list[ObjectiveInfo]
    events: list[EventInfo]
    vitals: list[VitalInfo]


class Tuning(Wire):
    """News, whenever they change: a watched character's resolve and parameters, with one value for each label."""

    who: str
    values: dict[str, list[float]]
    changed: list[str]  # the parameters that differ from the sort's
    usual: dict[str, list[float]]  # the sort's values


class RegionState(Struct):
    """One region of a character. All values are 0..1, except the temperature and the bleeding."""

    region: str
    missing: bool
    pain: float
    celsius: float
    strength: float  # what its muscles have left
    bruise: float
    cut: float
    burn: float
    stump: float  # where a lost limb hung
    ml_per_s: float  # before tempo


class OrganState(Struct):
    name: str
    oxygen: float
    glucose: float
    activity: float


class Signal(Struct):
    name: str
    level: float  # 0..1, for a bar
    text: str  # the level as text, with its unit


class Layer(Struct):
    name: str  # perception, reflex, drive, behaviour, body
    activity: float  # 0..1: how much is passing through
    signals: list[Signal]


class VariableState(Struct):
    name: str
    value: float
    low: float
    high: float


class Inspection(Wire):
    """A view of a watched character, about ten times a second."""

    who: str
    sort: str
    summary: str  # what it is doing and why, in a sentence or two
    alive: bool
    conscious: bool
    airway_blocked: bool
    behaviour: str
    objective: str | None  # in words
    pull: float
    vitals: dict[str, float]  # every reading that is one number
    regions: list[RegionState]
    organs: list[OrganState]
    stomach_track: list[float]
    heart_drivers: dict[str, float]  # beats a minute, by cause
    layers: list[Layer]
    scores: dict[str, float]  # by behaviour
    weights: dict[str, float]
    gains: dict[str, float]  # of withdrawal by region, then "startle" and "brace": 0 held down .. 1 free
    variables: list[VariableState]


class Plots(Wire):
    """A view of a watched character's recent readings, a few times a second."""

    who: str
    times: list[float]
    series: dict[str, list[float]]  # each of `Vocabulary.vitals`, and brain_oxygen


InspectorCommand: TypeAlias = Watch | Tune | SetVariable | Inject | Treat
InspectorMessage: TypeAlias = Vocabulary | Tuning | Inspection | Plots
