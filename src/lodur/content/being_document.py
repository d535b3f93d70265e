"""The document of a saved being. Like every document, it only ever gains fields, each with a default."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from lodur.content.documents import Document, Parameters
from lodur.content.values import Name, Share

Seconds: TypeAlias = Annotated[float, Meta(ge=0, le=1e12)]
Pixel: TypeAlias = Annotated[int, Meta(ge=0, le=65535)]


class SavedBody(Struct, frozen=True):
    variables: dict[str, float]  # by their names in `lodur.debug`
    tuning: Parameters = {}  # how it differs from the species `being`
    resolve: Share = 0.5
    conscious: bool = True
    cause_of_death: str | None = None


class SavedFruit(Struct, frozen=True):
    x: Pixel
    y: Pixel
    budded_s: float


class SavedSamples(Struct, frozen=True):
    """History at one coarseness. Both arrays are little-endian."""

    period_s: Annotated[int, Meta(ge=1)]
    series: list[str]
    times: bytes  # 64-bit integers
    values: bytes  # 32-bit floats: for each time, one for each series


class SavedHappening(Struct, frozen=True):
    time: Seconds
    who: str
    kind: str
    region: str | None
    cause: str | None
    source: str | None
    caption: str
    notable: bool


class SavedLine(Struct, frozen=True):
    number: int
    time: Seconds
    speaker: Literal["player", "rules", "model", "note"]
    text: str
    model: str = ""
    tokens: int = 0
    is_estimate: bool = False


class EarlierLife(Struct, frozen=True):
    name: Name
    age_s: Seconds
    fate: str
    born: str  # ISO 8601
    ended: str  # ISO 8601


class BeingDocument(Document, frozen=True):
    """The one being of a pixel world. Times are from its birth, and places are pixels from the top left."""

    KIND = "being"

    born: str = ""
    time_s: Seconds = 0.0
    died_s: Seconds | None = None
    body: SavedBody = SavedBody({})
    x: Pixel = 0
    y: Pixel = 0
    facing: Literal[-1, 1] = 1
    is_sitting: bool = False
    autonomy: bool = False
    fruit: list[SavedFruit] = []  # noqa: RUF012 (msgspec copies an empty default)
    history: list[SavedSamples] = []  # noqa: RUF012
    log: list[SavedHappening] = []  # noqa: RUF012
    conversation: list[SavedLine] = []  # noqa: RUF012
    ancestors: list[EarlierLife] = []  # noqa: RUF012
    paused: bool = False
