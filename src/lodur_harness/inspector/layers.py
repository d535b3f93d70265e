"""Summarises a character's five layers as signals for the inspector, and explains its behaviour in words."""

import lodur
from lodur_harness.server.protocol.inspector import Layer, Signal
from lodur_harness.trace.captions import cause_in_words, declared, part_in_words

SKIN_CELSIUS = (33.0, 70.0)  # the range of the skin's meter
FLAT_OUT_EFFORT = 0.25
NOTICEABLE = 0.1


def layers(character: lodur.Character, why: lodur.Why, effort: float) -> list[Layer]:
    hottest, celsius = _most(character.skin_celsius)
    warmth = (celsius - SKIN_CELSIUS[0]) / (SKIN_CELSIUS[1] - SKIN_CELSIUS[0])
    withdrawals = {part: level for part, level in why.reflexes.items() if part not in ("startle", "brace")}
    perception = [
        _signal("skin", warmth, f"{celsius:.0f} °C" + (f", {_plain(hottest)}" if warmth > 0.02 else "")),
        _strongest("hurt", why.urges),
        _signal("threat", why.threat),
    ]
    reflexes = [
        _strongest("withdrawal", withdrawals),
        *(_signal(each, why.reflexes[each]) for each in ("startle", "brace")),
    ]
    feelings = [_signal(name, getattr(character, name)) for name in ("pain", "strain", "adrenaline", "fear", "shock")]
    will = [_signal("will", why.will), _signal("will spent", why.will_spent)]
    ranked = sorted(why.weights, key=lambda name: (-why.weights[name], -why.scores[name]))[:3]
    busy = sum(why.weights[name] for name, each in declared().behaviours.items() if not (each.resting or each.slack))
    exertion = _signal("effort", effort / FLAT_OUT_EFFORT)
    return [
        Layer("perception", _peak(perception), perception),
        Layer("reflex", _peak(reflexes), [*reflexes, _signal("habituation", why.habituation)]),
        Layer("drive", _peak(feelings), [*feelings, *will]),
        Layer("behaviour", min(busy, 1.0), [_signal(_plain(name), why.weights[name]) for name in ranked]),
        Layer(
            "body",
            exertion.level,
            [_signal("tension", float(character.strengths.mean())), exertion, _signal("vigour", character.vigour)],
        ),
    ]


def summary(character: lodur.Character, why: lodur.Why) -> str:
    if not character.alive:
        return f"{character.name} has died of {cause_in_words(character.cause_of_death or 'unknown causes')}."
    doing = declared().behaviours[why.behaviour].caption
    sentences = [f"{character.name} {doing}." if character.conscious else f"{character.name} is unconscious."]
    if character.airway_blocked:
        sentences.append("Its airway is blocked, so it gets no air.")
    if character.conscious and character.objective:
        sentences.append(f"It wants to {words_for(character.objective)}.")
    if character.strain > NOTICEABLE:
        part = part_in_words(_most(why.urges)[0])
        sentences.append(
            f"It is fighting the urge to pull {part} back: its will is {character.strain:.0%} of the way to breaking."
        )
    elif character.pain > NOTICEABLE:
        sentences.append(f"It hurts most in {part_in_words(_most(character.pain_by_region)[0])}.")
    if (ml_per_s := character.bleeding * character.tempo) > 0.5:
        tempo = "" if character.tempo == 1 else f" at {character.tempo:.3g}× tempo"
        sentences.append(f"It is losing {ml_per_s:.0f} ml of blood a second{tempo}, with {character.blood:.0%} left.")
    if character.hungry:
        sentences.append("It is hungry.")
    if character.frozen:
        sentences.append("Its drive is frozen, so only its reflexes work.")
    return " ".join(sentences)


def words_for(objective: lodur.Objective | None) -> str | None:
    if objective is None:
        return None
    x, y, _ = getattr(objective, "point", getattr(objective, "to", (0.0, 0.0, 0.0)))
    part = part_in_words(getattr(objective, "region", None))
    kind = declared().objectives[objective_name(objective)]
    name = (
        "something" if isinstance(objective, lodur.Take) else getattr(objective, "who", "")
    )  # a body's name is no word
    return kind.wish.format(part=part, x=x, y=y, name=name)


def objective_name(objective: lodur.Objective) -> str:
    return next(name for name, kind in declared().objectives.items() if isinstance(objective, kind.python_class))


def _signal(name: str, level: float, text: str | None = None) -> Signal:
    level = min(max(level, 0.0), 1.0)
    return Signal(name, level, text or f"{level:.0%}")


def _strongest(name: str, levels: dict[str, float]) -> Signal:
    part, level = _most(levels)
    return _signal(name, level, f"{level:.0%}, {_plain(part)}" if level > 0.005 else None)


def _most(levels: dict[str, float]) -> tuple[str, float]:
    return max(levels.items(), key=lambda item: item[1])


def _peak(signals: list[Signal]) -> float:
    return max(signal.level for signal in signals)


def _plain(name: str) -> str:
    return part_in_words(name).removeprefix("the ").replace("_", " ")
