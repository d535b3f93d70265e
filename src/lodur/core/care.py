"""What a game can do to a character's body: feed it, wound it and treat it."""

from functools import partial

from lodur.core import checks
from lodur.core.anatomy import LIMBS, REGIONS
from lodur.core.drive import calls
from lodur.core.drive.names import MOST_BLEEDS
from lodur.core.feeling import stimulus_row
from lodur.core.handle import Handle, Ongoing
from lodur.core.maths import Vector
from lodur.core.request_doors import STAB_S, give_stimulus
from lodur.core.stimulus_kinds import Named
from lodur.jit import Array


class Care(Handle):
    """The dead take wounds but no food or medicine. The frozen take neither, though they can lose limbs."""

    __slots__ = ()

    def feed(self, amount: float = 1.0) -> None:
        """Stream food onto the stomach's track. It is refused if too much is already waiting its turn."""
        if not calls.feed(*self._where(), checks.number("amount", amount, 0)):
            waiting, limit = self._me["food_waiting"], self._tables.species[self._me["species"]]["food_waiting_limit"]
            raise ValueError(
                f"{self.name!r} cannot take {amount:g} more food: {waiting:.2f} is waiting, and the limit is {limit:g}."
            )

    def think(self, tokens: float) -> None:
        """Charge the brain for tokens that a language model generated. It pays over the following beats."""
        calls.think(*self._where(), checks.number("tokens", tokens, 0, 1e12))

    def block_airway(self, blocked: bool = True) -> None:
        """Stop its breaths from bringing oxygen, as under water, until this is called with False."""
        calls.block_airway(self._tables.characters, self.slot, _switch("blocked", blocked))

    def bleed(self, region: str, ml_per_s: float) -> Ongoing:
        """Bleed at this rate while pressure is normal, with no other harm. A lost limb bleeds from its stump."""
        where, tables = self._where(), self._tables
        place, rate = checks.index_of("region", region, REGIONS), checks.number("ml_per_s", ml_per_s, 0)
        if not calls.start_bleed(*where, place, rate, tables.last_serial + 1):
            raise ValueError(f"{self.name!r} already has {MOST_BLEEDS} bleeds, which is the most. Cancel one first.")
        return Ongoing(partial(self._cancel_bleed, tables.next_serial()))

    def _cancel_bleed(self, serial: int) -> None:
        calls.cancel_bleed(self._tables.characters, self._tables.species, self._slot, serial)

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
        calls.sever(characters, species, tables.logs, slot, tables.steps, index, tables.labels.number(text))

    def tourniquet(self, limb: str, on: bool = True) -> None:
        """Stop all bleeding from a limb or its stump, or with False let it start again."""
        calls.tie_tourniquet(*self._where(), checks.index_of("limb", limb, LIMBS), _switch("on", on))

    def transfuse(self, ml: float = 1000.0) -> None:
        """Give blood at once, up to the full volume."""
        calls.transfuse(*self._where(), checks.number("ml", ml, 0))

    def painkiller(self, dose: float = 1.0) -> None:
        """Mask pain, starting within seconds. Doses add up to at most 1."""
        calls.inject(self._tables.characters, self.slot, checks.number("dose", dose, 0, 1), 0.0)

    def adrenaline_shot(self, dose: float = 1.0) -> None:
        """Add to its adrenaline, up to 1."""
        calls.inject(self._tables.characters, self.slot, 0.0, checks.number("dose", dose, 0, 1))

    def heal(self) -> None:
        """Make it whole, rested and awake, with all its limbs and blood. This alone revives the dead."""
        characters, species, slot = self._where()
        calls.heal(characters, species, self._tables.logs, slot, self._tables.steps)

    def _pierce(self, kind: str, region: str, severity: float, direction: Vector | None, source: str | None) -> None:
        characters, species, slot = self._where()
        place, depth = checks.index_of("region", region, REGIONS), checks.number("severity", severity, 0, 1)
        # Even a scratch is noticed at once.
        stab = Named(kind, region=region, intensity=depth**0.5, direction=direction, source=source)
        give_stimulus(characters, slot, stimulus_row(self._tables, stab), STAB_S)
        calls.pierce(characters, species, slot, place, depth, int(kind == "shot"))

    def _where(self) -> tuple[Array, Array, int]:
        return self._tables.characters, self._tables.species, self.slot


def _switch(what: str, value: object) -> int:
    if value not in (True, False):
        raise ValueError(f"{what} must be True or False, not {value!r}.")
    return 1 if value else 0
