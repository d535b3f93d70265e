"""A character's organs and their ledger, to read."""

from typing import TYPE_CHECKING, NamedTuple

from lodur.core.drive.names import BRAIN, GLUCOSE, HEART, LUNG, MUSCLE, OXYGEN, STOMACH

if TYPE_CHECKING:
    from lodur.api.character import Character


class Organ:
    """A live view. Levels are 0..1, with a baseline of 0.5."""

    __slots__ = ("_index", "_owner")

    def __init__(self, owner: "Character", index: int) -> None:
        self._owner, self._index = owner, index

    @property
    def oxygen(self) -> float:
        return float(self._owner._me["oxygen"][self._index])

    @property
    def glucose(self) -> float:
        return float(self._owner._me["glucose"][self._index])

    @property
    def activity(self) -> float:
        """0.25 at rest, 1 at most, and 0 in the dead."""
        return float(self._owner._me["activity"][self._index])

    def __repr__(self) -> str:
        return f"<oxygen {self.oxygen:.3f}, glucose {self.glucose:.3f}, activity {self.activity:.2f}>"


class Stomach(Organ):
    __slots__ = ()

    @property
    def track(self) -> tuple[float, ...]:
        """The food in each of the 8 slots, 0..1, from the mouth on."""
        return tuple(self._owner._me["track"].tolist())

    @property
    def waiting(self) -> float:
        """Food that has been given and is not yet on the track."""
        return float(self._owner._me["food_waiting"])


class Organs(NamedTuple):
    brain: Organ
    heart: Organ
    lung: Organ
    stomach: Stomach
    muscle: Organ


class Account(NamedTuple):
    """Totals since spawn. `stored` always equals `intake + injection - burn - spill`."""

    stored: float  # in the organs; for glucose, also the food that is not yet digested
    intake: float  # breathed or fed
    burn: float
    spill: float  # food that left the track undigested
    injection: float  # put there by spawning, healing, tuning or a debugger
    thought: float  # the part of `burn` that paid for tokens


class Ledger(NamedTuple):
    oxygen: Account
    glucose: Account


def organs_of(owner: "Character") -> Organs:
    brain, heart, lung, muscle = (Organ(owner, index) for index in (BRAIN, HEART, LUNG, MUSCLE))
    return Organs(brain, heart, lung, Stomach(owner, STOMACH), muscle)


def ledger_of(owner: "Character") -> Ledger:
    me = owner._me
    oxygen = float(me["oxygen"] @ me["oxygen_store"])
    glucose = float(me["glucose"].sum() + me["track"].sum() + me["food_waiting"])
    return Ledger(Account(oxygen, *me["ledger"][OXYGEN].tolist()), Account(glucose, *me["ledger"][GLUCOSE].tolist()))
