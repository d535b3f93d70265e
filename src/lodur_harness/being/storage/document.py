"""A life to and from its document. The body goes by named variables, so a save outlives the core's layout."""

from typing import TypeVar

import msgspec

import lodur
import lodur.debug
from lodur.content.being import BeingDocument, SavedBody, SavedFruit, SavedHappening, SavedLine
from lodur.content.documents import differences
from lodur_harness.being.land import HEIGHT, WIDTH
from lodur_harness.being.playback.history import Record
from lodur_harness.being.playback.time_series import History
from lodur_harness.being.simulation.body import TICKS_A_SECOND, Body
from lodur_harness.being.simulation.life import Life
from lodur_harness.being.simulation.orchard import Fruit
from lodur_harness.being.simulation.status import Status
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.server.protocol.chat import ChatLine
from lodur_harness.server.protocol.shared import Happening

SPECIES = lodur.Species.named("being")
CARRYING_ON = "it is as it was when the server stopped"
_NOT_DYING = {"oxygen_out_s": 0.0, "glucose_out_s": 0.0}

T = TypeVar("T")


def as_document(identity: BeingDocument, life: Life, record: Record, lines: list[ChatLine]) -> BeingDocument:
    """`identity` gives what never changes: its name, its birthday and its ancestors."""
    status, who = life.status, life.who
    variables = {name: each.value for name, each in lodur.debug.variables(who).items() if each.settable}
    return msgspec.structs.replace(
        identity,
        time_s=life.time,
        died_s=None if who.alive else life.age_s,
        body=SavedBody(variables, differences(who.species, SPECIES), who.resolve, who.conscious, who.cause_of_death),
        x=status.body.x,
        y=status.body.y,
        facing=status.body.facing,
        is_sitting=status.rest is not None,
        autonomy=status.autonomy,
        fruit=_as(list[SavedFruit], status.fruit),
        history=record.history.saved(),
        log=_as(list[SavedHappening], list(record.happenings)),
        conversation=_as(list[SavedLine], lines),
    )


def from_document(saved: BeingDocument, terrain: Terrain) -> tuple[Life, Record, list[ChatLine]]:
    life = Life(saved.name, terrain)
    _restore_body(life, saved.body)
    body = Body(min(saved.x, WIDTH - 1), min(saved.y, HEIGHT), saved.facing)
    fruit = [each for each in _as(list[Fruit], saved.fruit) if each.x < WIDTH and each.y <= HEIGHT]
    status = life.status = Status(body, fruit, round(saved.time_s * TICKS_A_SECOND), motive=CARRYING_ON)
    status.autonomy, status.was_hungry = saved.autonomy, life.who.hungry
    status.rest = ("tired" if saved.autonomy else "asked") if saved.is_sitting else None
    if saved.body.cause_of_death:
        status.died_tick = round((saved.died_s or saved.time_s) * TICKS_A_SECOND)
        status.laid_low = ("dead", f"it died of {saved.body.cause_of_death.replace('_', ' ')}")
    elif not life.who.conscious:
        status.laid_low = ("unconscious", CARRYING_ON)
    life.take_in(terrain)
    life.sense([])
    status.state_tick = status.died_tick or status.tick  # so that it is not seen to die again
    life.happenings.clear()

    record = Record(History.loaded(saved.history))
    record.happenings += _as(list[Happening], saved.log)
    return life, record, _as(list[ChatLine], saved.conversation)


def _restore_body(life: Life, saved: SavedBody) -> None:
    """Waking and living cannot be set, since they follow from the rest. So the core is led to them."""
    who = life.who
    known = {name: value for name, value in saved.tuning.items() if name in SPECIES.values}
    who.tune(SPECIES.derive(SPECIES.name, **known), resolve=saved.resolve)
    _set(who, saved.variables | _NOT_DYING)
    lodur.debug.step_beat(who)  # works out hunger, activity and what drives the heart
    _set(who, saved.variables | _NOT_DYING)
    if saved.cause_of_death:
        _set(who, {"glucose_out_s" if saved.cause_of_death == "starvation" else "oxygen_out_s": float("inf")})
        lodur.debug.step_beat(who)
    elif not saved.conscious:
        _set(who, {"daze": 2.0})
    life.crowd.tick(1 / TICKS_A_SECOND)
    life.crowd.events()
    _set(who, saved.variables)


def _set(who: lodur.Character, values: dict[str, float]) -> None:
    """A variable that this release no longer has is passed over, and the rest are held to its limits."""
    for name, variable in lodur.debug.variables(who).items():
        if variable.settable and values.get(name, variable.value) != variable.value:
            lodur.debug.set_variable(who, name, min(max(values[name], variable.low), variable.high))


def _as(kind: type[T], value: object) -> T:
    return msgspec.convert(value, kind, from_attributes=True)
