"""Builds the messages that describe the being and its land to the page."""

from pathlib import Path
from statistics import fmean

import msgspec

import lodur.debug
from lodur_harness.being.land import HEIGHT, WIDTH, Cell, Land
from lodur_harness.being.land.folder import FolderContents
from lodur_harness.being.playback.time_series import SERIES, UNITS
from lodur_harness.being.simulation.body import TICKS_PER_SECOND
from lodur_harness.being.simulation.life import Life
from lodur_harness.being.simulation.trials import TRIALS
from lodur_harness.being.sprites import BODY_HEIGHT, BODY_WIDTH, Frame, Sprites
from lodur_harness.being.storage.lineage import Lineage
from lodur_harness.server.protocol import being as wire
from lodur_harness.server.protocol.inspector import Inspection
from lodur_harness.trace.captions import cause_in_words

_SPRITE_STATES = {"unconscious": "asleep"}


def habitat(folder: Path) -> wire.Habitat:
    trials = [wire.TrialInfo(name, each.title, each.description) for name, each in TRIALS.items()]
    place = str(folder).encode(errors="replace").decode()  # a path need not be valid text
    return wire.Habitat(place, trials, [wire.SeriesInfo(name, UNITS.get(name, "")) for name in SERIES])


def landscape(land: Land) -> wire.Landscape:
    far, background, foreground = (land.pictures[layer] for layer in ("far", "background", "foreground"))
    cells = (land.background.tobytes(), land.foreground.tobytes())
    names = {str(each.value): each.label for each in Cell}
    return wire.Landscape(WIDTH, HEIGHT, far, background, foreground, *cells, names)


def sprite_sheet(sprites: Sprites) -> wire.SpriteSheet:
    frames = msgspec.convert(sprites.frames, list[wire.SpriteFrame], from_attributes=True)
    return wire.SpriteSheet(sprites.picture, frames)


def folder_problems(contents: FolderContents) -> wire.FolderProblems:
    return wire.FolderProblems(list(contents.problems), list(contents.land.notes))


def life_record(asked: wire.OpenLife, lineage: Lineage) -> wire.LifeRecord:
    try:
        record = lineage.earlier_record(asked.number)
    except ValueError as fault:
        return wire.LifeRecord(asked.number, [], {}, [], [], str(fault))
    times, series = record.history.time_series.window(asked.seconds, record.time)
    return wire.LifeRecord(asked.number, times, series, list(record.history.log_entries), record.conversation)


def being(life: Life, sprites: Sprites, what_if: float | None) -> wire.Being:
    status = life.status
    body = status.body
    character = life.character
    state_s = (status.tick - status.state_tick) / TICKS_PER_SECOND
    organs = character.organs
    is_hungry = character.hungry and character.alive
    pose = _SPRITE_STATES.get(status.state, status.state)
    frame = sprites.frame_at(pose, state_s, hungry=is_hungry, breathless=status.airway != "clear")
    return wire.Being(
        name=character.name,
        age_s=life.age_s,
        x=body.x,
        y=body.y,
        width=BODY_WIDTH,
        height=BODY_HEIGHT,
        facing=body.facing,
        state=status.state,
        state_s=state_s,
        reason=status.reason,
        frame=_index(sprites, frame) or 0,
        effect_frame=_index(sprites, sprites.frame_at("hungry", life.time))
        if is_hungry and character.conscious
        else None,
        goal_x=body.goal_x,
        alive=character.alive,
        cause_of_death=character.cause_of_death,
        died_of=character.cause_of_death and cause_in_words(character.cause_of_death),
        hungry=is_hungry,
        airway=status.airway,
        heart_bpm=character.heart_bpm,
        breaths_per_minute=character.breaths_per_minute,
        beat_phase=character.beat_phase,
        breath_phase=character.breath_phase,
        wave_phase=lodur.debug.variables(character)["wave_phase"].value,
        track=list(organs.stomach.track),
        food_waiting=organs.stomach.waiting,
        glucose=fmean(organ.glucose for organ in organs),
        oxygen=fmean(organ.oxygen for organ in organs),
        fruit=[wire.Fruit(each.x, each.y, each.ripeness(life.time)) for each in status.fruit],
        autonomy=status.autonomy,
        trial=status.trial,
        what_if=what_if,
    )


def beat_stages(time: float, stages: list[lodur.debug.Stage]) -> wire.BeatStages:
    changes = [[wire.Change(name, *values) for name, values in stage.changes.items()] for stage in stages]
    return wire.BeatStages(
        time, [wire.StageChanges(stage.name, its) for stage, its in zip(stages, changes, strict=True)]
    )


def with_state(inspection: Inspection, life: Life) -> Inspection:
    """Replaces the first sentence of the inspector's summary with the sprite's state and its reason."""
    if not inspection.alive:
        return inspection
    rest = inspection.summary.removeprefix(life.character.name).partition(".")[2]
    state = "in the air" if life.status.state == "falling" else life.status.state
    return msgspec.structs.replace(inspection, summary=f"{life.character.name} is {state}: {life.status.reason}.{rest}")


def _index(sprites: Sprites, frame: Frame) -> int | None:
    return sprites.frames.index(frame) if frame in sprites.frames else None
