"""Describes a character's state in the first person, for the built-in voice to say and for a model's prompt."""

from statistics import fmean

import lodur
from lodur_harness.server.protocol.shared import LogEntry
from lodur_harness.trace.captions import INJURIES, bursts, describe, is_bad, part_in_words
from lodur_harness.voice.host import Situation

NOTICEABLE = 0.1  # of a feeling that runs from 0 to 1
STRONG = 0.5
STARVING_GLUCOSE = 0.15
TRACE_OF_FOOD = 0.01
TRICKLE_ML_S = 0.1
RESTING_ACTIVITY = 0.25


def identity(character: lodur.Character, situation: Situation) -> str:
    age = "" if situation.age_s is None else f" I have been alive for {duration(situation.age_s)}."
    return f"I am {character.name}, a simulated {character.species.name.lower()}.{age}"


def whereabouts(situation: Situation) -> str:
    return f"I am {situation.doing}, {situation.place}."


def overall(character: lodur.Character) -> str:
    troubles = {
        "unable to breathe": character.airway_blocked,
        "bleeding": character.bleeding > TRICKLE_ML_S,
        "in pain": character.pain > NOTICEABLE,
        "injured": bool(character.wounds or character.lost_limbs),
        "short of blood": character.blood < 1 - NOTICEABLE,
        "in shock": character.shock > NOTICEABLE,
        "dazed": character.daze > NOTICEABLE,
        "hungry": character.hungry,
        "out of breath": _is_breathless(character) and not character.airway_blocked,
        "tired": character.fatigue > NOTICEABLE,
        "weak": character.vigour < STRONG,
        "on edge": character.adrenaline > NOTICEABLE,
    }
    found = [words for words, is_so in troubles.items() if is_so]
    return f"I am {listed(found)}." if found else "I feel well."


def hunger(character: lodur.Character) -> str:
    glucose = fmean(organ.glucose for organ in character.organs)
    stomach = character.organs.stomach
    state = "not hungry" if not character.hungry else "starving" if glucose < STARVING_GLUCOSE else "hungry"
    food = "I am digesting food" if sum(stomach.track) + stomach.waiting > TRACE_OF_FOOD else "My stomach is empty"
    return f"I am {state}. {food}, and my glucose is {glucose:.2f}, where 0.50 is normal."


def heart(character: lodur.Character) -> str:
    drivers = character.heart_drivers
    # Muscle and brain activity also make up the resting rate, so only their excess is a reason.
    resting = {
        name: RESTING_ACTIVITY / max(getattr(character.organs, name).activity, 1e-9) for name in ("muscle", "brain")
    }
    causes = {
        "my muscles are working": drivers["muscle"] * (1 - resting["muscle"]),
        "my brain is busy": drivers["brain"] * (1 - resting["brain"]),
        "I am short of oxygen": drivers["oxygen"],
        "I am short of glucose": drivers["glucose"],
        "I have lost blood": drivers["blood_loss"],
        "I am hurt or alarmed": drivers["arousal"],
    }
    cause = max(causes, key=lambda words: causes[words])
    reason = f"It is driven faster because {cause}." if causes[cause] >= 1 else "Nothing much is driving it faster."
    return f"My heart beats {character.heart_bpm:.0f} times a minute. {reason}"


def breath(character: lodur.Character) -> str:
    if character.airway_blocked:
        air = "I am getting no air"
    else:
        air = f"I am {'out of breath' if _is_breathless(character) else 'breathing easily'}"
        air += f", at {character.breaths_per_minute:.0f} breaths a minute"
    return f"{air}. My brain's oxygen is {character.organs.brain.oxygen:.2f}, where 0.50 is normal."


def pain(character: lodur.Character) -> str:
    if character.pain <= NOTICEABLE / 10:
        return "Nothing hurts."
    by_region = character.pain_by_region
    worst = max(by_region, key=lambda region: by_region[region])
    degree = "badly" if character.pain > STRONG else "a fair bit" if character.pain > 2 * NOTICEABLE else "a little"
    return f"{_my(worst).capitalize()} hurts {degree}." if by_region[worst] > 0 else f"I hurt {degree}."


def wounds(character: lodur.Character) -> str:
    sentences = [losses(character)] if character.lost_limbs else []
    for kind, words in (("cut", "cut"), ("burn", "burnt"), ("bruise", "bruised")):
        if parts := [_my(region) for region, wound in character.wounds.items() if getattr(wound, kind) > 0]:
            sentences.append(f"I am {words} on {listed(parts)}.")
    return " ".join(sentences) or "I have no cut, burn or bruise."


def losses(character: lodur.Character) -> str:
    return f"I have lost {listed([_my(limb) for limb in character.lost_limbs])}."


def mobility(character: lodur.Character, situation: Situation) -> str:
    hindrances = {
        "My drive is frozen, so only my reflexes work.": character.frozen,
        losses(character) if character.lost_limbs else "": bool(character.lost_limbs),
        pain(character): character.pain > 2 * NOTICEABLE,
        "I am in shock.": character.shock > STRONG,
        "I am weak.": character.vigour < STRONG,
    }
    found = " ".join(words for words, is_so in hindrances.items() if is_so)
    verdict = f"Not as I should. {found}" if found else "My body is fit to move."
    return f"{verdict} {whereabouts(situation)}"


def blood(character: lodur.Character) -> str:
    flow = (
        f"losing {character.bleeding * character.tempo:.1f} ml a second"
        if character.bleeding > TRICKLE_ML_S
        else "not bleeding"
    )
    return f"I am {flow}, and have {character.blood:.0%} of my blood."


def energy(character: lodur.Character) -> str:
    state = "worn out" if character.fatigue > STRONG else "tired" if character.fatigue > NOTICEABLE else "not tired"
    return f"I am {state}, and have {character.vigour:.0%} of my vigour."


def alarm(character: lodur.Character) -> str:
    state = (
        "badly frightened"
        if character.adrenaline > STRONG
        else "on edge"
        if character.adrenaline > NOTICEABLE
        else "calm"
    )
    return f"I am {state}: my adrenaline is at {character.adrenaline:.0%}."


def warmth(character: lodur.Character) -> str:
    skin = character.skin_celsius
    warmest, coldest = max(skin, key=lambda region: skin[region]), min(skin, key=lambda region: skin[region])
    if skin[warmest] - skin[coldest] < 1:
        return f"My skin is at {skin[warmest]:.0f} °C all over."
    usual = sorted(skin.values())[len(skin) // 2]
    odd = max(warmest, coldest, key=lambda region: abs(skin[region] - usual))
    return f"My skin is at {skin[odd]:.0f} °C on {_my(odd)}, and about {usual:.0f} °C elsewhere."


def brain(character: lodur.Character) -> str:
    organ = character.organs.brain
    return f"My brain is {organ.activity:.0%} active, where 25% is rest, and its glucose is {organ.glucose:.2f}."


def memories(character: lodur.Character, situation: Situation, most: int) -> list[str]:
    """Returns the character's recent log entries, oldest first. Captions name the character, so they are quoted."""
    own = [each for each in situation.happenings if each.who == character.name and each.time <= situation.time]
    # Only the last burst of each sort counts, so that a run of flinches cannot crowd out what caused it.
    latest = {(burst[0].kind, burst[0].cause or burst[0].caption): burst for burst in bursts(own)}
    recent = sorted(latest.values(), key=lambda burst: burst[0].time)
    newest = next((burst for burst in reversed(recent) if burst[0].notable), None)

    def rank(burst: list[LogEntry]) -> tuple[bool, bool, bool, bool, float]:
        first = burst[0]
        is_injury = first.kind in INJURIES and first.cause != "blow"  # most blows come from the fall that follows
        return burst is newest, is_injury, is_bad(first.kind), first.notable, first.time

    kept = sorted(recent, key=rank)[-most:]
    told = [(burst[0].time, describe(*burst) if burst[1:] else burst[0].caption) for burst in recent if burst in kept]
    return [f"{duration(situation.time - time)} ago: {caption.rstrip('.')}" for time, caption in told]


def duration(seconds: float) -> str:
    units = (("day", 86400), ("hour", 3600), ("minute", 60))
    name, size = next((unit for unit in units if seconds >= 2 * unit[1]), ("second", 1))
    count = int(seconds / size)
    return "a moment" if count < 2 else f"{count} {name}s"


def listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if words[1:] else words[0]


def _is_breathless(character: lodur.Character) -> bool:
    return character.breathlessness > 2 * NOTICEABLE


def _my(region: str) -> str:
    return "my " + part_in_words(region).removeprefix("the ")
