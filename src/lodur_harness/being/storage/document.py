"""Converts a life to and from its document. Variables are stored by name, so a save outlives the core's layout."""

from typing import TypeVar

import msgspec

import lodur
import lodur.debug
from lodur.content.being import BeingDocument, SavedBody, SavedFruit, SavedHappening, SavedLine
from lodur.content.documents import differences
from lodur_harness.being.land import HEIGHT, WIDTH
from lodur_harness.being.playback.history import LifeHistory
from lodur_harness.being.playback.time_series import TimeSeries
from lodur_harness.being.simulation.body import TICKS_PER_SECOND, Body
from lodur_harness.being.simulation.life import Life, Status
from lodur_harness.being.simulation.orchard import Fruit
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.server.protocol.chat import ChatLine
from lodur_harness.server.protocol.shared import LogEntry
from lodur_harness.trace.captions import cause_in_words

SPECIES = lodur.Species.named("being")
RESUMED_REASON = "it is as it was when the server stopped"
_NOT_DYING = {"oxygen_out_s": 0.0, "glucose_out_s": 0.0}

T = TypeVar("T")


def as_document(identity: BeingDocument, life: Life, history: LifeHistory, lines: list[ChatLine]) -> BeingDocument:
    """Returns the life's document. `identity` supplies the name, the birth date and the ancestors."""
    status = life.status
    character = life.character
    variables = {name: each.value for name, each in lodur.debug.variables(character).items() if each.settable}
    return msgspec.structs.replace(
        identity,
        time_s=life.time,
        died_s=None if character.alive else life.age_s,
        body=SavedBody(
            variables,
            differences(character.species, SPECIES),
            character.resolve,
            character.conscious,
            character.cause_of_death,
        ),
        x=status.body.x,
        y=status.body.y,
        facing=status.body.facing,
        is_sitting=status.rest is not None,
        autonomy=status.autonomy,
        fruit=_as(list[SavedFruit], status.fruit),
        history=history.time_series.saved(),
        log=_as(list[SavedHappening], list(history.log_entries)),
        conversation=_as(list[SavedLine], lines),
    )


def from_document(saved: BeingDocument, terrain: Terrain) -> tuple[Life, LifeHistory, list[ChatLine]]:
    life = Life(saved.name, terrain)
    _restore_body(life, saved.body)
    body = Body(min(saved.x, WIDTH - 1), min(saved.y, HEIGHT), saved.facing)
    fruit = [each for each in _as(list[Fruit], saved.fruit) if each.x < WIDTH and each.y <= HEIGHT]
    status = life.status = Status(body, fruit, round(saved.time_s * TICKS_PER_SECOND), goal_reason=RESUMED_REASON)
    status.autonomy = saved.autonomy
    status.was_hungry = life.character.hungry
    status.rest = ("tired" if saved.autonomy else "asked") if saved.is_sitting else None
    if saved.body.cause_of_death:
        status.died_tick = round((saved.died_s or saved.time_s) * TICKS_PER_SECOND)
        status.forced_state = ("dead", f"it died of {cause_in_words(saved.body.cause_of_death)}")
    elif not life.character.conscious:
        status.forced_state = ("unconscious", RESUMED_REASON)
    life.set_terrain(terrain)
    life.sync_with_core([])
    status.state_tick = status.died_tick or status.tick  # so that the death animation does not play again
    life.log_entries.clear()

    return life, *read_past(saved)


def read_past(saved: BeingDocument) -> tuple[LifeHistory, list[ChatLine]]:
    history = LifeHistory(TimeSeries.loaded(saved.history))
    history.restore_log(_as(list[LogEntry], saved.log))
    return history, _as(list[ChatLine], saved.conversation)


def _restore_body(life: Life, saved: SavedBody) -> None:
    """Restores the core's variables. Consciousness and death cannot be set, so the core is stepped into them."""
    character = life.character
    known = {name: value for name, value in saved.tuning.items() if name in SPECIES.values}
    character.tune(SPECIES.derive(SPECIES.name, **known), resolve=saved.resolve)
    _set(character, saved.variables | _NOT_DYING)
    lodur.debug.step_beat(character)  # works out hunger, activity and what drives the heart
    _set(character, saved.variables | _NOT_DYING)
    if saved.cause_of_death:
        _set(character, {"glucose_out_s" if saved.cause_of_death == "starvation" else "oxygen_out_s": float("inf")})
        lodur.debug.step_beat(character)
    elif not saved.conscious:
        _set(character, {"daze": 2.0})
    life.crowd.tick(1 / TICKS_PER_SECOND)
    life.crowd.events()
    _set(character, saved.variables)


def _set(character: lodur.Character, values: dict[str, float]) -> None:
    """Sets variables by name, clamped to their limits. A name that this release lacks is skipped."""
    for name, variable in lodur.debug.variables(character).items():
        if variable.settable and values.get(name, variable.value) != variable.value:
            lodur.debug.set_variable(character, name, min(max(values[name], variable.low), variable.high))


def _as(kind: type[T], value: object) -> T:
    return msgspec.convert(value, kind, from_attributes=True)
