"""One character, as a game sees it."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lodur.core import checks, doors, objectives, request_doors
from lodur.core.anatomy import LIMB_ROOT, LIMBS, MUSCLES, REFERENCE_HEIGHT_M, REGIONS
from lodur.core.care import Care
from lodur.core.clock import LONGEST_RUN_S
from lodur.core.feeling import stimulus_row
from lodur.core.handle import Ongoing, Reading
from lodur.core.objectives import Objective
from lodur.core.species import Species
from lodur.core.stimulus_kinds import Stimulus
from lodur.core.vitals import Vitals
from lodur.core.vocabulary import BEHAVIOURS
from lodur.core.why import Why, explain


def _by_region(values: NDArray[np.float64]) -> dict[str, float]:
    return dict(zip(REGIONS, values.tolist(), strict=True))


def _copied(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values.copy()


def _lost_limbs(missing: NDArray[np.int64]) -> tuple[str, ...]:
    return tuple(limb for limb, root in zip(LIMBS, LIMB_ROOT, strict=True) if missing[root])


class Character(Vitals, Care):
    """A handle from `Crowd.spawn`. Once the character is removed, using it raises `ValueError`."""

    __slots__ = ()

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
        tables.last_serial = request_doors.take_objective(
            tables.characters, tables.species, slot, tables.last_serial, *wish
        )

    def animate(self, pose: ArrayLike | None) -> None:
        """Give it a pose of the game's own in place of standing at ease, or take that back with None.

        Call this each frame to play an animation. Its reflexes, its drive and its objective stay on top.
        """
        if pose is None:
            self._me["is_animated"] = 0
            return
        poses = checks.array("pose", pose, (len(MUSCLES),))[None]
        if doors.take_animation(self._tables.characters, self._tables.species, np.array([self.slot]), poses) >= 0:
            raise ValueError("A pose must hold only finite angles.")

    def feel(self, stimulus: Stimulus, seconds: float | None = None) -> Ongoing:
        """Feel something. With no `seconds`, heat lasts until it is cancelled and the rest for an instant."""
        slot = self.slot
        span = request_doors.UNTIMED if seconds is None else checks.number("seconds", seconds, 0, LONGEST_RUN_S)
        row = stimulus_row(self._tables, stimulus)
        request_doors.give_stimulus(self._tables.characters, slot, row, span)
        return Ongoing(partial(self._cancel_stimulus, int(row["serial"][0])))

    def _cancel_stimulus(self, serial: int) -> None:
        request_doors.cancel_stimulus(self._tables.characters, self._slot, serial)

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

    def __repr__(self) -> str:
        return f"<Character {self.name!r}: {self.behaviour if self._is_current() else 'removed'}>"


def as_species(species: str | Species) -> Species:
    return species if isinstance(species, Species) else Species.named(species)
