"""One character, as a game sees it: a checked reference to one record of a crowd."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lodur.api import objectives
from lodur.api.feeling import stimulus_row
from lodur.api.objectives import Objective
from lodur.api.organs import Ledger, Organs, ledger_of, organs_of
from lodur.api.species import Species
from lodur.api.stimuli import Named, Stimulus
from lodur.api.tables import Tables
from lodur.api.why import Why, explain
from lodur.common import checks
from lodur.common.errors import StomachFullError
from lodur.core.drive.names import MOST_BLEEDS, RATE_TERMS
from lodur.core.entries import care, commands, reports
from lodur.core.entries.commands import STAB_S, give_stimulus
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import LIMB_ROOT, LIMBS, MUSCLES, NOWHERE, REFERENCE_HEIGHT_M, REGIONS
from lodur.core.model.clock import LONGEST_RUN_S
from lodur.core.model.vocabulary import BEHAVIOURS, WORDS
from lodur.core.state.records import CHARACTER
from lodur.jit import Array, Record

T = TypeVar("T")
_PLAIN_ROW = np.dtype(CHARACTER.descr)


class Reading(Generic[T]):
    """A read-only attribute that comes from one field of the record."""

    def __init__(self, field: str, convert: Callable[[Any], T], doc: str) -> None:
        self._field, self._convert, self.__doc__ = field, convert, doc

    def __get__(self, character: "Character | None", owner: type) -> T:
        return self if character is None else self._convert(character._me[self._field])  # type: ignore[return-value]

    def __set__(self, character: "Character", value: object) -> None:
        raise AttributeError("A character's state is read-only: only its own layers write it.")


class Ongoing:
    """A stimulus or a wound that can be ended early."""

    def __init__(self, end: Callable[[], None]) -> None:
        self._end = end

    def cancel(self) -> None:
        """End it now. This does nothing if it is already over."""
        self._end()


class Wound(NamedTuple):
    """The state of one region. All but the bleeding are 0..1."""

    bruise: float
    cut: float  # by blade or bullet
    burn: float  # 0.5 is second-degree, and 1 is through the skin
    stump: float  # 1 where a lost limb hung
    damage: float  # what they add up to, which weakens its muscles
    ml_per_s: float


def _a_minute(rate: float) -> float:
    return float(60.0 * rate)


def _rate_terms(terms: NDArray[np.float64]) -> dict[str, float]:
    return dict(zip(RATE_TERMS, map(_a_minute, terms), strict=True))


def _region_name(region: int) -> str | None:
    return None if region == NOWHERE else REGIONS[region]


def _tied_limbs(tied: NDArray[np.int64]) -> tuple[str, ...]:
    return tuple(limb for limb, is_tied in zip(LIMBS, tied, strict=True) if is_tied)


def _by_region(values: NDArray[np.float64]) -> dict[str, float]:
    return dict(zip(REGIONS, values.tolist(), strict=True))


def _copied(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values.copy()


def _lost_limbs(missing: NDArray[np.int64]) -> tuple[str, ...]:
    return tuple(limb for limb, root in zip(LIMBS, LIMB_ROOT, strict=True) if missing[root])


class Character:
    """A handle from `Crowd.spawn`. Once the character is removed, using it raises `ValueError`.

    The dead take wounds but no food or medicine. The frozen take neither, though they can lose limbs.
    """

    __slots__ = ("_label", "_name", "_record", "_serial", "_slot", "_tables")

    resolve = Reading("resolve", float, "Strength of will, 0..1.")
    frozen = Reading("frozen", bool, "Whether its drive stands still. Its reflexes work either way.")
    tempo = Reading("tempo", float, "How much faster than life its slow physiology runs.")
    height = Reading("size", lambda size: float(size * REFERENCE_HEIGHT_M), "In metres.")
    weight = Reading("mass_kg", float, "In kilograms, with all its limbs.")
    pull = Reading("pull", float, "How badly it wants its objective, 0..1.")
    pain = Reading("pain", float, "As felt, 0..1.")
    adrenaline = Reading("adrenaline", float, "0..1.")
    strain = Reading("strain", float, "The effort of holding a reflex down: 0 none .. 1 the breaking point.")
    upright = Reading("upright", bool, "Whether it senses that it is on its feet.")
    lost_limbs = Reading("missing", _lost_limbs, "The limbs that have been severed.")
    behaviour = Reading("heaviest", BEHAVIOURS.__getitem__, "The name of the heaviest behaviour.")
    skin_celsius = Reading("skin_celsius", _by_region, "By region.")
    pain_by_region = Reading("region_pain", _by_region, "0..1, before anything masks it.")
    targets = Reading("target_rad", _copied, "An angle for each of `lodur.MUSCLES`, from the rest pose.")
    strengths = Reading("strength", _copied, "For each muscle, 0 limp .. 1 the human limit.")
    conscious = Reading("conscious", bool, "Whether it senses and moves.")
    alive = Reading("alive", bool, "Death is a state: the character stays in its crowd.")
    cause_of_death = Reading("death_cause", lambda cause: WORDS[cause] or None, "None while it lives.")
    vigour = Reading("vigour", float, "What the whole body has left, 0..1. It sets the pace of a crawl.")
    daze = Reading("daze", lambda daze: min(float(daze), 1.0), "From blows to the head: 0 clear .. 1 knocked out.")
    shock = Reading("shock", float, "0..1.")
    blood = Reading("blood", float, "As a share of the full volume.")
    blood_pressure = Reading("blood_pressure", float, "As a share of the normal.")
    bleeding = Reading("bleeding_ml_s", float, "From all its wounds, in ml a second before tempo.")
    worst_region = Reading("worst_region", _region_name, "The one most worth clutching, by pain and bleeding.")
    tourniquets = Reading("tourniquet", _tied_limbs, "The limbs that are tied off.")
    heart_bpm = Reading("beat_rate", _a_minute, "Beats a minute. Tempo never scales it.")
    heart_drivers = Reading("rate_terms", _rate_terms, "Beats a minute by cause. The rate eases toward their sum.")
    breaths_per_minute = Reading("breath_rate", _a_minute, "Tempo never scales it.")
    beat_phase = Reading("beat_phase", float, "Runs from 0 to 1 between beats, for animation.")
    breath_phase = Reading("breath_phase", float, "Runs from 0 to 1 between breaths, for animation.")
    airway_blocked = Reading("airway_blocked", bool, "Whether its breaths bring nothing.")
    hungry = Reading("hungry", bool, "Whether its organs are low on glucose.")
    fatigue = Reading("fatigue", float, "0 fresh .. 1 spent.")
    breathlessness = Reading("breathlessness", float, "0 at ease .. 1 gasping.")

    def __init__(self, tables: Tables, slot: int) -> None:
        self._tables, self._slot = tables, slot
        # A plain row looks its fields up in C, many times faster than a NumPy record does.
        self._record: Record = tables.characters.view(_PLAIN_ROW)[slot]
        self._serial, self._label = int(self._record["serial"]), int(self._record["label"])
        self._name = str(tables.labels.texts[self._label])

    def __getstate__(self) -> tuple[Tables, int, int, int, str]:
        return self._tables, self._slot, self._serial, self._label, self._name

    def __setstate__(self, state: tuple[Tables, int, int, int, str]) -> None:
        """A copied record would be cut off from its table."""
        self._tables, self._slot, self._serial, self._label, self._name = state
        self._record = self._tables.characters.view(_PLAIN_ROW)[self._slot]

    @property
    def name(self) -> str:
        return self._name

    @property
    def slot(self) -> int:
        """Its row in the crowd's arrays."""
        self._me  # noqa: B018 (raises for a removed character)
        return self._slot

    def _is_current(self) -> bool:
        # After a rewind a serial can be given out again, so the name must match too.
        me = self._record
        return bool(me["serial"] == self._serial and self._tables.labels.texts[me["label"]] == self._name)

    @property
    def _me(self) -> Record:
        if not self._is_current():
            raise ValueError(f"The character {self._name!r} has been removed from its crowd.")
        return self._record

    @property
    def organs(self) -> Organs:
        """Live views of the brain, heart, lung, stomach and muscle."""
        self._me  # noqa: B018 (raises for a removed character)
        return organs_of(self)

    @property
    def ledger(self) -> Ledger:
        """Where all its oxygen and glucose came from and went."""
        return ledger_of(self)

    @property
    def wounds(self) -> dict[str, Wound]:
        """By region, for each that is wounded or bleeding."""
        me = self._me
        rows = np.vstack([me["wound"], me["damage"], me["region_ml_s"]]).T.tolist()
        return {region: Wound(*row) for region, row in zip(REGIONS, rows, strict=True) if any(row)}

    @property
    def species(self) -> Species:
        return self._tables.species_by_row[self._me["species"]]  # type: ignore[no-any-return]

    @property
    def objective(self) -> Objective | None:
        """What it wants. A withdrawal of the part that an objective uses ends the objective."""
        me = self._me
        if me["abandoned_serial"] == me["objective_serial"]:
            return None
        point, crawling = me["objective_world"].tolist(), bool(me["objective_crawling"])
        return objectives.decode(me["objective"], me["objective_region"], point, crawling)

    def want(self, objective: Objective | None, pull: float = 1.0) -> None:
        """Set the one objective, or clear it with None. Setting the same one again changes only the pull."""
        slot, tables = self.slot, self._tables
        kind, region, point = objectives.encode(objective)
        crawling = int(isinstance(objective, objectives.GoTo) and objective.crawling)
        wish = kind, region, *point, crawling, checks.number("pull", pull, 0, 1)
        tables.last_serial = commands.take_objective(tables.characters, tables.species, slot, tables.last_serial, *wish)

    def animate(self, pose: ArrayLike | None) -> None:
        """Give it a pose of the game's own in place of standing at ease, or take that back with None.

        Call this each frame to play an animation. Its reflexes, its drive and its objective stay on top.
        """
        if pose is None:
            self._me["is_animated"] = 0
            return
        poses = checks.array("pose", pose, (len(MUSCLES),))[None]
        if reports.take_animation(self._tables.characters, self._tables.species, np.array([self.slot]), poses) >= 0:
            raise ValueError("A pose must hold only finite angles.")

    def feel(self, stimulus: Stimulus, seconds: float | None = None) -> Ongoing:
        """Feel something. With no `seconds`, heat lasts until it is cancelled and the rest for an instant."""
        slot = self.slot
        span = commands.UNTIMED if seconds is None else checks.number("seconds", seconds, 0, LONGEST_RUN_S)
        row = stimulus_row(self._tables, stimulus)
        commands.give_stimulus(self._tables.characters, slot, row, span)
        return Ongoing(partial(self._cancel_stimulus, int(row["serial"][0])))

    def _cancel_stimulus(self, serial: int) -> None:
        commands.cancel_stimulus(self._tables.characters, self._slot, serial)

    def tune(self, species: str | Species | None = None, *, resolve: float | None = None, **changes: Any) -> None:
        """Change its species, its resolve or single parameters in mid-run. No one else is affected."""
        me = self._me
        new_resolve = self.resolve if resolve is None else checks.number("resolve", resolve, 0, 1)
        base = as_species(self.species if species is None else species)
        me["species"] = self._tables.species_row(base.derive(base.name, **changes) if changes else base)
        me["resolve"] = new_resolve

    def why(self) -> Why:
        """Behaviour scores and weights, and reflex gains. It prints as a table."""
        return explain(self._me)

    def feed(self, amount: float = 1.0) -> None:
        """Stream food onto the stomach's track. It is refused if too much is already waiting its turn."""
        if not care.feed(*self._where(), checks.number("amount", amount, 0)):
            waiting, limit = self._me["food_waiting"], self._tables.species[self._me["species"]]["food_waiting_limit"]
            raise StomachFullError(
                f"{self.name!r} cannot take {amount:g} more food: {waiting:.2f} is waiting, and the limit is {limit:g}."
            )

    def think(self, tokens: float) -> None:
        """Charge the brain for tokens that a language model generated. It pays over the following beats."""
        care.think(*self._where(), checks.number("tokens", tokens, 0, 1e12))

    def block_airway(self, blocked: bool = True) -> None:
        """Stop its breaths from bringing oxygen, as under water, until this is called with False."""
        care.block_airway(self._tables.characters, self.slot, _switch("blocked", blocked))

    def bleed(self, region: str, ml_per_s: float) -> Ongoing:
        """Bleed at this rate while pressure is normal, with no other harm. A lost limb bleeds from its stump."""
        where, tables = self._where(), self._tables
        place, rate = checks.index_of("region", region, REGIONS), checks.number("ml_per_s", ml_per_s, 0)
        if not care.start_bleed(*where, place, rate, tables.last_serial + 1):
            raise ValueError(f"{self.name!r} already has {MOST_BLEEDS} bleeds, which is the most. Cancel one first.")
        return Ongoing(partial(self._cancel_bleed, tables.next_serial()))

    def _cancel_bleed(self, serial: int) -> None:
        care.cancel_bleed(self._tables.characters, self._tables.species, self._slot, serial)

    def cut(
        self, region: str, severity: float = 0.5, *, direction: Vector | None = None, source: str | None = None
    ) -> None:
        """A wound from a blade: 0 a scratch .. 1 to the bone. It is felt, aches, bleeds and weakens."""
        self._pierce("cut", region, severity, direction, source)

    def shoot(
        self, region: str, severity: float = 0.7, *, direction: Vector | None = None, source: str | None = None
    ) -> None:
        """Like a cut, but deeper: 0 a graze .. 1 right through. Any push is the host's to apply."""
        self._pierce("shot", region, severity, direction, source)

    def sever(self, limb: str, *, source: str | None = None) -> None:
        """Take off a limb and leave a bleeding stump. This does nothing if the limb is already gone."""
        characters, species, slot = self._where()
        tables, index = self._tables, checks.index_of("limb", limb, LIMBS)
        text = "" if source is None else checks.name("source", source)
        tables.labels.sweep_if_due()
        care.sever(characters, species, tables.logs, slot, tables.steps, index, tables.labels.number(text))

    def tourniquet(self, limb: str, on: bool = True) -> None:
        """Stop all bleeding from a limb or its stump, or with False let it start again."""
        care.tie_tourniquet(*self._where(), checks.index_of("limb", limb, LIMBS), _switch("on", on))

    def transfuse(self, ml: float = 1000.0) -> None:
        """Give blood at once, up to the full volume."""
        care.transfuse(*self._where(), checks.number("ml", ml, 0))

    def painkiller(self, dose: float = 1.0) -> None:
        """Mask pain, starting within seconds. Doses add up to at most 1."""
        care.inject(self._tables.characters, self.slot, checks.number("dose", dose, 0, 1), 0.0)

    def adrenaline_shot(self, dose: float = 1.0) -> None:
        """Add to its adrenaline, up to 1."""
        care.inject(self._tables.characters, self.slot, 0.0, checks.number("dose", dose, 0, 1))

    def heal(self) -> None:
        """Make it whole, rested and awake, with all its limbs and blood. This alone revives the dead."""
        characters, species, slot = self._where()
        care.heal(characters, species, self._tables.logs, slot, self._tables.steps)

    def _pierce(self, kind: str, region: str, severity: float, direction: Vector | None, source: str | None) -> None:
        characters, species, slot = self._where()
        place, depth = checks.index_of("region", region, REGIONS), checks.number("severity", severity, 0, 1)
        # Even a scratch is noticed at once.
        stab = Named(kind, region=region, intensity=depth**0.5, direction=direction, source=source)
        give_stimulus(characters, slot, stimulus_row(self._tables, stab), STAB_S)
        care.pierce(characters, species, slot, place, depth, int(kind == "shot"))

    def _where(self) -> tuple[Array, Array, int]:
        return self._tables.characters, self._tables.species, self.slot

    def __repr__(self) -> str:
        return f"<Character {self.name!r}: {self.behaviour if self._is_current() else 'removed'}>"


def as_species(species: str | Species) -> Species:
    return species if isinstance(species, Species) else Species.named(species)


def _switch(what: str, value: object) -> int:
    if value not in (True, False):
        raise ValueError(f"{what} must be True or False, not {value!r}.")
    return 1 if value else 0
