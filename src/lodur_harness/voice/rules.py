"""The built-in voice: keywords choose which facts to say, and it says nothing else."""

import re
from collections.abc import Sequence

import lodur
from lodur_harness.voice import facts
from lodur_harness.voice.grammar import is_question, parse
from lodur_harness.voice.host import Situation, Verb
from lodur_harness.voice.requests import Outcome, offers

MAX_TOPICS = 3  # in one answer
MAX_MEMORIES = 3


def answer(
    text: str, character: lodur.Character, situation: Situation, outcome: Outcome | None, verbs: Sequence[Verb]
) -> str:
    memories = "; ".join(facts.memories(character, situation, MAX_MEMORIES))
    advice = f" You can also say: {offers(verbs)}." if verbs else ""
    guide = f"Ask how I feel, what happened, or about my hunger, heart, breath or pain.{advice}"
    topics = {
        r"hung(er|ry)|starv\w+|food|fed|eat\w*|ate|stomach|digest\w*|glucose|sugar|full": facts.hunger(character),
        r"heart\w*|pulse|bpm|beat\w*": facts.heart(character),
        r"breath\w*|air|oxygen|lungs?|drown\w*|suffocat\w+|chok\w+": facts.breath(character),
        r"pain\w*|hurt\w*|ach(e|es|ing)|sore|wound\w*|injur\w+|cuts?|burn\w*|bruise\w*|(arm|leg|limb|hand)s?": (
            f"{facts.pain(character)} {facts.wounds(character)}"
        ),
        r"(can|could|cant|able to)( you)?( still| even)? (move|walk|run|crawl|stand|get up)|stuck": (
            facts.mobility(character, situation)
        ),
        r"bleed\w*|blood": facts.blood(character),
        r"tired|sleepy|exhausted|fatigue\w*|energy|vigou?r|weak|strong|strength|muscles?": facts.energy(character),
        r"afraid|scared|frightened|fear|calm|nervous|adrenaline": facts.alarm(character),
        r"hot|cold|warm|temperature|skin": facts.warmth(character),
        r"brain|thinking|thoughts?": facts.brain(character),
        r"where are you|(what are|whatre|why are) you (doing|up to|\w+ing$)|why did you (stop|sit)": facts.whereabouts(
            situation
        ),
        r"who are you|what are you$|your (name|age)|how old|alive|yourself": facts.identity(character, situation),
        r"happen\w*|remember|recent\w*|news": f"From my log, {memories}." if memories else "Nothing of note so far.",
        r"an? (ai|llm|model|bot|robot)|language model|real|rule\w*": "My words come from simple rules, not a model.",
        r"help|what can (you|i)": guide,
    }
    # Small talk uses common words, so it counts only when no topic matched.
    small_talk = {
        r"how (are|do) you|hows it going|feel\w*|you (ok|okay|all right|alright|well|happy|dying)|wrong|need": (
            facts.overall(character)
        ),
        r"hello|hi|hey|good (morning|afternoon|evening)": f"Hello. {facts.overall(character)}",
        r"thanks|thank you": "You are welcome.",
        r"bye|goodbye|good night": "Goodbye.",
    }
    talk = parse(text, character.name).talk
    heard = " ".join(talk)
    if outcome:
        return " ".join([outcome.words, *_matching(topics, " ".join(filter(is_question, talk)))[:MAX_TOPICS]])
    found = _matching(topics, heard)[:MAX_TOPICS] or _matching(small_talk, heard)[:1]
    return " ".join(found) or f"I only know a few words, and did not follow that. {guide}"


def _matching(answers: dict[str, str], heard: str) -> list[str]:
    return [words for pattern, words in answers.items() if re.search(rf"\b({pattern})\b", heard)]
